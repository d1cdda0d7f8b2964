"""FPS files, in which HUSTOJ exports many problems at once."""

import random
import re
import shutil
from pathlib import Path

import pytest

from judge.config import load_config
from judge.errors import PackageError
from judge.model import read_content
from judge.packages import load_problem, problems_at
from judge.reports.statements.view import statement_view
from tests.conftest import write_files
from tests.formats.test_damaged import JUNK

CONFIG = load_config()
SUM = """<title>Sum</title><time_limit unit="ms">1500</time_limit><memory_limit unit="kb">65536</memory_limit>
<description><![CDATA[Add. <img src="http://example.org/a.png">]]></description>
<img><src>http://example.org/a.png</src><base64>YWJj</base64></img>
<sample_input>1 2</sample_input><sample_output>3</sample_output>
<test_input name="a">2 2</test_input><test_input name="b">3 3</test_input>
<test_output name="b">6</test_output><test_output name="a">4</test_output>
<solution language="Python">print(sum(map(int, input().split())))</solution>"""
TWO = "<title>둘</title><test_input/><test_output>2</test_output>"


def fps(*items):
    body = "".join(f"<item>{item}</item>" for item in items)
    return f'<?xml version="1.0"?>\n<!DOCTYPE fps PUBLIC "x" "y">\n<fps version="1.2">{body}</fps>'


def test_a_problem_is_named_by_number_or_title(tmp_path):
    file = write_files(tmp_path / "p", {"set.xml": fps(SUM, TWO)}) / "set.xml"
    for path in (file, file.parent, Path(shutil.make_archive(tmp_path / "set", "zip", file.parent))):
        assert [load_problem(each, CONFIG).title() for each in problems_at(path)] == ["Sum", "둘"]
    second = load_problem(f"{file}#둘", CONFIG)
    assert second.name == load_problem(second.folder, CONFIG).name == "set-2"
    assert second.warnings[0] == f"{file}#둘: there is no <time_limit>, so it is 2 s"
    for ending in ("", "#3", "#Sun"):
        with pytest.raises(PackageError, match=r"as in .*set.xml#1 \(#1 Sum, #2 둘\)"):
            load_problem(f"{file}{ending}", CONFIG)


def test_limits_tests_and_pictures(tmp_path):
    large = "7 " * 600_000
    item = f"{SUM}<test_input>{large}</test_input><test_output>1</test_output>"
    problem = load_problem(write_files(tmp_path, {"a.xml": fps(item)}) / "a.xml", CONFIG)
    assert (problem.limits.time_s, problem.limits.memory_mib) == (1.5, 64)
    data = [(read_content(test.input), read_content(test.answer)) for test in problem.tests()]
    assert data == [(b"1 2", b"3"), (b"2 2", b"4"), (b"3 3", b"6"), (large.encode(), b"1")]
    assert isinstance(problem.tests()[-1].input, Path)
    assert "data:image/png;base64,YWJj" in statement_view(problem).parts[0].html


def test_a_checker_and_the_code_around_a_submission(engine, grade, tmp_path):
    more = """<spj language="Python">import sys\nanswer, output = (int(open(f).read()) for f in sys.argv[2:])
sys.exit(answer > output)</spj>
    <prepend language="Python">a, b = map(int, input().split())</prepend>
    <append language="Python">print(c)</append>"""
    file = write_files(tmp_path, {"a.xml": fps(SUM + more)}) / "a.xml"
    assert [grade(file, {"a.py": f"c = a + b {sign} 1"}).verdict for sign in "+-"] == ["AC", "WA"]
    problem = load_problem(file, CONFIG)
    assert engine.run(problem, problem.main_solution).verdict == "AC"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE fps [<!ENTITY a "b">]><fps></fps>', "entities"),
        (fps("<a>" * 40), "nest more than 32"),
        (fps(f'<a b="{"c" * (3 << 20)}"/>'), "longer than 1 MiB"),
        (fps(SUM)[:-3], "not valid XML"),
        (fps(), "holds no problem"),
        (fps("<title>A</title>"), "no tests"),
        (fps(TWO + '<spj language="Text">a</spj>'), "Text, is not supported"),
    ],
    ids=range(7),
)
def test_refusals(tmp_path, text, cause):
    with pytest.raises(PackageError, match=cause):
        load_problem(write_files(tmp_path, {"a.xml": text}) / "a.xml", CONFIG)


def test_a_damaged_file_loads_or_gives_a_package_error(tmp_path):
    name = "a.xml"
    assert load_problem(write_files(tmp_path, {name: fps(SUM)}), CONFIG).tests()
    rng, text, refused = random.Random(1), (tmp_path / name).read_text(), 0
    for _ in range(150):
        start, end = rng.choice([word.span() for word in re.finditer(r"[\w./%-]+", text)])
        (tmp_path / name).write_text(text[:start] + rng.choice(JUNK) + text[end:])
        try:
            load_problem(tmp_path, CONFIG)
        except PackageError:
            refused += 1
    assert 0 < refused < 150


def test_a_language_may_be_named_by_its_extension_and_python_2_is_told_apart(tmp_path):
    more = '<prepend language="cc">int a;</prepend>'
    more += '<solution language="Python">#!/bin/python2\nprint 1</solution>'
    problem = load_problem(write_files(tmp_path, {"a.xml": fps(SUM + more)}), CONFIG)
    assert (list(problem.wrappers), len(problem.solutions)) == (["cpp"], 1)
    assert "Python 2 is left out" in problem.warnings[0]


def test_verify_takes_every_problem_of_a_file(cli, tmp_path):
    write_files(tmp_path, {"set.xml": fps(SUM, TWO)})
    assert {"set-1", "set-2"} <= set(re.findall(r"set-\d", cli("verify", "set.xml").stdout))
