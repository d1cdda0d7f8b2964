import json

import pytest

from judge.config import load_config
from judge.errors import PackageError
from judge.model import Program
from judge.packages import load_problem
from tests.formats.olympiad import CHECKER, FIFO_STUB, FUNCTION, MANAGER, STREAM_STUB, TALKS, off_by, tps
from tests.formats.packages import DOUBLE, write, wrong_on
from tests.formats.test_cms import groups

CONFIG = load_config()


def test_tests_are_generated_named_and_shared_as_tps_does(bench):
    declared = {
        "small.py": {"verdict": "incorrect", "except": {"small": "correct"}},
        "half.py": {"verdict": "partially_correct"},
        "boasts.py": {"verdict": "correct", "except": {"full": "incorrect"}},
    }
    sources = {"small.py": wrong_on(7), "half.py": off_by(1, 3), "boasts.py": wrong_on(2)}
    files = tps(declared) | {f"solution/{name}": text for name, text in sources.items()}
    problem = bench.load(
        files | {"statement/index.md": "# Double", "statement/notes.md": "", "editorial/index.md": "Add."}
    )
    assert groups(problem) == [
        ("samples", 0, ["0-01"]),
        ("small", 30, ["0-01", "1-01"]),
        ("full", 70, ["0-01", "1-01", "2-01", "extra-01"]),
    ]
    assert (problem.format, len(problem.statements), [each.name for each in problem.samples]) == (
        "TPS",
        1,
        ["0-01"],
    )
    assert problem.editorial().content == b"Add."
    assert list(bench.misses()) == ["boasts.py"]
    assert bench.outcome(sources["half.py"]) == ("WA", 65)


def test_each_test_passes_the_validators_of_all_its_subtasks(bench):
    subtasks = json.loads(tps()["subtasks.json"]) | {"subtask_sensitive_validators": ["v.py {subtask}"]}
    validator = "import sys\nif int(input()) > dict(small=MOST).get(sys.argv[1], 7): exit('large')"
    bench.load(
        tps() | {"subtasks.json": json.dumps(subtasks), "validator/v.py": validator.replace("MOST", "2")}
    )
    assert bench.run(DOUBLE).verdict == "AC"
    bench.load({"validator/v.py": validator.replace("MOST", "1")})
    assert "1-01 (2): the input is invalid: large" in bench.run(DOUBLE).cause


def test_a_grader_s_secret_wraps_every_input_and_is_never_shown(bench):
    files = tps(has_grader=None, has_checker=False) | {
        "gen/input.header": "secret\r\n",
        "gen/input.footer": "end\n",
        "grader/py/grader.py": "import sys, double\nfirst, n, last = sys.stdin.read().split()\n"
        "print(first, double.f(int(n)), last)",
        "solution/main.py": FUNCTION,
        "public/examples/01.in": "1\n",
        "public/examples/01.out": "2\n",
        "public/files": "",
    }
    problem = bench.load(files)
    store = bench.engine.generate(problem)
    assert [store.data(test).answer.read_text() for test in problem.tests()[:2]] == [
        "secret 2 end\n",
        "secret 4 end\n",
    ]
    assert not any(test.sample for test in problem.tests())
    assert [each.output.read_text() for each in problem.samples] == ["2\n"]
    assert list(problem.attachments) == ["examples/01.in", "examples/01.out"]


def test_committed_tests_need_no_generator(tmp_path):
    tests = {f"tests/{name}.{suffix}": "" for name in "ab" for suffix in ("in", "out")}
    mapping = {"tests/mapping": "samples a\nsmall a\nfull b\nfull a\n", "gen/data": None}
    problem = load_problem(write(tmp_path, tps() | tests | mapping), CONFIG)
    assert groups(problem)[2] == ("full", 70, ["b", "a"])


@pytest.mark.parametrize(
    ("stub", "manager", "settings"),
    [
        (FIFO_STUB, MANAGER, {"num_processes": 2}),
        (STREAM_STUB, MANAGER, {"has_checker": False}),
        (FIFO_STUB, TALKS + "print(*replies)", {"has_checker": True}),
        (FIFO_STUB, TALKS + "print(*replies)", {}),
    ],
    ids=["an unused checker", "standard streams", "a checker", "a checker that is not declared"],
)
def test_a_communication_task(bench, stub, manager, settings):
    files = tps(type="Communication", has_grader=None, grader_name="stub", **settings)
    bench.load(
        files | {"grader/py/stub.py": stub, "grader/manager.py": manager, "solution/main.py": FUNCTION}
    )
    assert bench.misses() == {}
    assert bench.outcome("def f(n): return 2 * n + 5 * (n == 7)") == ("WA", 30)


def test_the_second_step_gets_only_the_file_of_the_first(bench):
    source = """import os, sys
if sys.argv[1] == "0":
    open("smuggled", "w"), print(input(), file=open(sys.argv[2], "w"))
else:
    assert not sys.stdin.read() and not os.path.exists("smuggled")
    print(2 * int(open(sys.argv[2]).read()))
"""
    bench.load(tps(type="TwoSteps") | {"solution/main.py": source})
    sources = (source, source.replace("2 * ", "3 * "), source.replace("input()", "1 / 0"))
    assert [bench.run(each).verdict for each in sources] == ["AC", "WA", "RTE"]


def test_an_output_only_task_numbers_its_tests(bench):
    data = "@subtask samples\n@subtask small\ngen 2\n@subtask full\ngen 3\n"
    problem = bench.load(tps(type="OutputOnly") | {"gen/data": data})
    assert bench.engine.run(problem, Program("out", {"01.out": b"5", "02.out": b"6"})).score == 85


def test_an_export_for_cms(bench):
    parameters = json.dumps({"task_type_parameters_Communication_num_processes": 2})
    settings = {"code": "double", "name": "Double it", "time_limit": 4, "memory_limit": 1 << 27}
    files = {
        "problem.json": json.dumps(settings | {"task_type": "Communication", "task_type_params": parameters}),
        "subtasks/00-small.json": '{"score": 25, "testcases": ["a"]}',
        "subtasks/01-full.json": '{"score": 75, "testcases": ["a", "b"]}',
        "tests/a.in": "1\n",
        "tests/b.in": "2\n",
        "graders/stub.py": STREAM_STUB,
        "graders/manager.py": MANAGER,
        "checker/checker.py": CHECKER,
        "solutions/model_solution/a.py": FUNCTION,
        "solutions/incorrect/a.py": "def f(n): return 2",
        "statements/ko_KR.pdf": "%PDF",
    }
    problem = bench.load(files)
    assert (problem.title(), problem.limits.memory_mib, problem.statement().language) == (
        "Double it",
        128,
        "ko",
    )
    assert (problem.interactor.communication.processes, bench.misses()) == (2, {})
    assert bench.outcome("def f(n): return 2") == ("WA", 25)
    unstated = {"problem.json": json.dumps(settings | {"task_type": "Communication"})}
    problem = bench.load(unstated | {"graders/manager.cpp": "open(argv[5], argv[6]); // argv[8]"})
    assert problem.interactor.communication.processes == 3


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (tps(type="BatchAndOutput"), "BatchAndOutput are not supported"),
        (tps(has_manager=True), "has_manager"),
        (tps(has_grader=True), r"grader: has no grader\.\*"),
        (tps(type="Communication"), "has no manager"),
        (tps() | {"checker/checker.py": None}, "has no checker"),
        (tps() | {"solutions.json": "{}"}, "no model_solution"),
        (tps() | {"gen/data": "gen 1"}, "data:1: `@subtask NAME`"),
        (tps() | {"gen/data": "@subtask full\n@include x"}, "data:2: no earlier subtask"),
        (tps() | {"gen/data": "@subtask full\nother 1"}, "data:2: gen/ has no generator named other"),
        (tps() | {"gen/data": "@subtask full\ngen 'x"}, "data:2: a quotation mark"),
        (tps() | {"gen/data": "@subtask full\ncopy ../../x"}, "data:2: ../../x leads out"),
        (tps() | {"gen/data": "@subtask other\ngen 1"}, "lacks the subtask other"),
        (tps() | {"solutions.json": "[" * 33}, "at most 32 levels"),
        (tps() | {"solutions.json": " " * (5 << 20)}, "at most 4 MiB"),
        (tps(time_limit="soon"), "problem.json: .*time_limit"),
    ],
)
def test_what_cannot_be_judged_is_refused_by_name(tmp_path, files, cause):
    with pytest.raises(PackageError, match=cause):
        load_problem(write(tmp_path / "double", files), CONFIG)


def test_a_statement_does_not_repeat_the_title(bench):
    problem = bench.load(tps() | {"statement/index.md": "# Double\r\n# Story\nTwice."})
    assert problem.statement().content == b"# Story\nTwice."


def test_a_header_that_the_grader_lacks_is_the_contestants_copy(bench):
    problem = bench.load(
        tps(has_grader=True)
        | {"grader/cpp/grader.cpp": '#include "a.h"\n#include "b.h"', "grader/py/grader.py": ""}
        | dict.fromkeys(("grader/cpp/a.h", "public/cpp/a.h", "public/cpp/b.h", "public/cpp/c.h"), "")
    )
    headers = problem.included["cpp"].support
    assert {name: path.parts[-3] for name, path in headers.items()} == {"a.h": "grader", "b.h": "public"}
