"""Which tests `judge run SOURCE` takes."""

import hashlib
import json
from pathlib import Path

import msgspec
import pytest

from judge.config import load_config
from judge.errors import UsageError
from judge.model import read_content
from judge.workflows.choose_problem import choose_problem
from tests.conftest import write_files
from tests.loop.running import task

CONFIG = load_config()


def texts(tests):
    return [
        (read_content(test.input).decode(), test.answer and read_content(test.answer).decode())
        for test in tests
    ]


@pytest.fixture
def choose(tmp_path):
    def run(source, files):
        write_files(tmp_path, {source: "", **files})
        return choose_problem(None, tmp_path / source, CONFIG).problem

    return run


@pytest.mark.parametrize(
    ("source", "mine", "others"),
    [
        ("main.cpp", "samples/1.in samples/1.ans problem.yaml", ""),
        ("solutions/accepted/a.py", "samples/1.in samples/1.ans problem.yaml", ""),
        (
            "main.cpp",
            "test/sample-1.in test/sample-1.out",
            "gen.py test.py b/test/sample-1.in b/test/sample-1.out",
        ),
        ("a.cpp", "in1.txt ans1.txt", "brute.cpp"),
        ("A.cpp", "A_1.in A_1.ans", "B.cpp B_1.in B_1.ans C_1.in C_1.ans 1.in 1.out"),
        ("A.cpp", "A_input10.txt A_output10.txt", "A1.cpp A1_input0.txt A1_output0.txt A2_input0.txt"),
        ("A1.cpp", "A1_1.in A1_1.ans", "A.cpp A_1.in A_1.ans"),
        ("a.cpp", "A1.in A1.out", "b.cpp b1.in b1.out"),
        ("a_slow.py", "a_1.in a_1.ans", "a.cpp b.cpp b_1.in b_1.ans"),
        ("A_Sums_slow.py", "A_Sums_1.in A_Sums_1.ans", "A_Sums.cpp A.cpp A_1.in A_1.ans"),
        ("a.cpp", "t1.in t1.ans", "b_1.in b_1.ans"),
        ("a.cpp", "a.in a.ans", "b.in b.ans"),
        ("C.cpp", "1.in 1.ans", "A.cpp A_1.in A_1.ans"),
        ("sol.cpp", "1.in 1.ans", "big.py big.in"),
        ("1000.py", "1000.in 1000.out", "10001.py 10001.in 10001.out"),
        ("two sums.py", "two?sums_1.in two?sums_1.ans", "two.py two_1.in two_1.ans"),
        ("a.cpp", "tests/a/1.in tests/a/1.out", "b.cpp tests/b/1.in tests/b/1.out"),
        ("a.cpp", "a/1.in a/1.out", "b/1.in b/1.out"),
        ("sol.cpp", "a.in a.out", ""),
    ],
)
def test_a_source_gets_its_own_tests_and_no_others(choose, source, mine, others):
    own = dict(zip(mine.replace("?", "\0").split(), ("in", "answer", "title: x"), strict=False))
    problem = choose(
        source, dict.fromkeys(others.split(), "other") | {k.replace("\0", " "): v for k, v in own.items()}
    )
    assert (texts(problem.tests()), problem.unanswered, problem.warnings) == ([("in", "answer")], (), ())


def test_a_source_with_no_tests_does_not_get_its_neighbours(choose):
    assert (
        choose("C.cpp", {"A.cpp": "", "A_1.in": "", "A_1.ans": "", "B_1.in": "", "B_1.ans": ""}).tests() == []
    )


def test_cph_gives_tests_and_limits_even_after_the_folder_has_moved(choose, tmp_path):
    def stored(source, place, tests):
        name = f".cph/.{source}_{hashlib.md5(f'{place}/{source}'.encode()).hexdigest()}.prob"
        return {name: json.dumps(task(source, tests, srcPath=source, local=True))}

    moved = stored("A.cpp", "/old", [("1", "2"), ("3", ""), ("", "")]) | stored(
        "B.cpp", tmp_path, [("b", "b")]
    )
    problem = choose("A.cpp", moved)
    assert (texts(problem.tests()), texts(problem.unanswered)) == ([("1", "2")], [("3", None)])
    assert (problem.limits.time_s, problem.limits.memory_mib) == (1.5, 128)
    assert texts(choose("A.cpp", stored("A.cpp", tmp_path, [("5", "6")]) | moved).tests()) == [("5", "6")]


@pytest.mark.parametrize("shape", [lambda tests: dict(enumerate(tests)), list], ids=["from-0", "from-1"])
def test_competitests_single_file(choose, shape):
    stored = msgspec.msgpack.encode(shape([{"input": "1", "output": "2"}, {"input": "3"}]))
    problem = choose("A.cpp", {"A.testcases": stored, "B.testcases": b"damaged"})
    assert (texts(problem.tests()), texts(problem.unanswered)) == ([("1", "2")], [("3", None)])
    with pytest.raises(UsageError, match=r"B\.testcases: not a file of CompetiTest"):
        choose("B.cpp", {})


def test_scratch_files_and_a_compiled_program_are_not_tests(choose, tmp_path):
    write_files(tmp_path, {"a.out": b"\x7fELF"})
    (tmp_path / "a.out").chmod(0o755)
    problem = choose("a.cpp", {"in1.txt": "1", "ans1.txt": "2", "in.txt": "3", "a.in": "4"})
    assert (texts(problem.tests()), texts(problem.unanswered)) == ([("1", "2")], [("4", None), ("3", None)])


def test_a_source_may_be_named_after_a_known_problem(choose):
    assert choose("logo.py", {}).name == "logo"
    with pytest.raises(UsageError, match="logo is a problem: give your source"):
        choose_problem(None, Path("logo"), CONFIG)
