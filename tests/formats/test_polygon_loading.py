import json

import pytest

from judge.config import load_config
from judge.errors import PackageError
from judge.model import Limits, Markup
from judge.packages import polygon as loader
from tests.formats.packages import polygon, write

CONFIG = load_config()
GENERATOR = (
    '<executables><executable><source path="files/gen.py" type="python.3"/></executable></executables>'
)


@pytest.fixture
def load(tmp_path):
    return lambda files: loader.load(write(tmp_path / "double-3$linux", files), CONFIG)


def edited(old, new):
    package = polygon()
    assert old in package["problem.xml"]
    return package | {"problem.xml": package["problem.xml"].replace(old, new)}


def depending(name, other):
    return f'<group name="{name}"><dependencies><dependency group="{other}"/></dependencies></group>'


def test_limits_names_and_the_order_of_tests(load):
    problem = load(polygon('<test method="manual"/>' * 101))
    assert (problem.name, problem.title("ru"), problem.limits) == ("double", "Удвоение", Limits(4.5, 128, 64))
    assert [test.name for test in problem.tests()][-3:] == ["99", "100", "101"]


def test_a_generated_input_never_meets_a_stored_answer(load):
    tests = '<test cmd="gen 5 &quot;a b&quot;"/>' * 3
    problem = load(polygon(tests, files=GENERATOR) | {"files/gen.py": "", "tests/02": None, "tests/03": None})
    stored, generated, _ = problem.tests()
    assert (stored.answer.name, generated.answer, generated.input.args) == ("01.a", None, ("5", "a b"))
    assert "tests 2 and 3 have the same generator line" in problem.warnings[0]


def test_a_group_comes_after_those_that_it_needs_even_through_an_empty_one(load):
    tests = '<test group="a" points="1"/><test group="b" points="2"/>'
    problem = load(polygon(tests, groups=depending("a", "empty") + depending("empty", "b")))
    assert [(group.name, group.depends_on) for group in problem.root.groups()] == [("b", ()), ("a", ("b",))]


def test_the_statement_is_assembled_with_its_own_samples(load):
    properties = {"legend": "Double $n$.", "notes": "Easy.", "sampleTests": [{"input": "7", "output": "14"}]}
    files = {
        "statements/english/problem-properties.json": json.dumps(properties),
        "statement-sections/russian/input.tex": "$n$\r\n",
    }
    problem = load(polygon('<test sample="true"/>') | files)
    assert problem.statement().markup is Markup.LATEX
    assert (
        problem.statement().content.split() == rb"Double $n$. \remainingsamples \section*{Note} Easy.".split()
    )
    assert "{Входные данные}\n$n$\n" in problem.statement("ru").content.decode()
    assert [(sample.name, sample.input, sample.output) for sample in problem.samples] == [("01", b"7", b"14")]


def test_an_html_statement_is_read_in_its_charset(load):
    listed = '<statement language="russian" charset="windows-1251" path=".html/p.html" type="text/html"/>'
    package = edited("<names>", f"<statements>{listed}</statements><names>")
    problem = load(package | {".html/p.html": "Число".encode("cp1251")})
    assert problem.statement().content.decode() == "Число"


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (edited("<problem ", '<!DOCTYPE p [<!ENTITY a "b">]><problem '), "DOCTYPE"),
        (edited("<names>", "<a>" * 100), "nest"),
        (edited("</problem>", ""), "not valid XML"),
        (edited("utf-8", "klingon"), "save it as UTF-8"),
        (edited("4500", "soon"), "<time-limit>: expected a number"),
        (edited("<test-count>1", "<test-count>2"), "1 tests are listed"),
        (edited(">tests/%02d<", ">../%02d<"), "leads out"),
        (edited(">tests/%02d<", ">%999999999d<"), "one number"),
        (edited("files/check.py", "../check.py"), "leads out"),
        (
            edited('check.py" type="python.3', 'c.hs" type="haskell.ghc') | {"files/c.hs": ""},
            "haskell is not a supported",
        ),
        (edited('type="testlib"', 'type="ejudge"'), "ejudge"),
        (polygon() | {"tests/01": None}, "tests/01: is missing"),
        (polygon() | {"tests/01.a": None, "solutions/main.py": None}, "answers are missing"),
        (polygon('<test cmd="gen 1"/>') | {"tests/01": None}, "generator gen"),
        (polygon(judging='run-count="2"'), "run-twice"),
        (polygon(judging='input-file="../in"'), "must be a file's name"),
        (
            polygon('<test group="a"/>', groups='<group name="a" points-policy="best"/>'),
            "best is not supported",
        ),
        (polygon('<test group="a" points="10"/>', groups='<group name="a" points="100"/>'), "add up to 10"),
        (polygon('<test group="a"/>', groups=depending("a", "b")), "not a group"),
        (polygon('<test group="a"/>', groups=depending("a", "b") + depending("b", "a")), "on each other"),
    ],
)
def test_faults_are_named(load, files, fault):
    with pytest.raises(PackageError, match=fault):
        load(files)


def test_all_faults_come_at_once(load):
    with pytest.raises(PackageError) as error:
        load(polygon(judging='run-count="2"') | {"tests/01": None, "files/check.py": None})
    assert len(error.value.faults) == 3
