import shlex
from itertools import islice

import pytest

from judge.api import read_submission
from judge.authoring.stress import Inputs, Jury, Search, Trial, stress
from judge.errors import ToolError
from judge.grading import Options
from judge.packages import load_problem
from tests.conftest import ROOT, write_files

LONG = ("--budget", 200)  # never reached: these searches end when they find something

LARGEST = {
    "problem.yaml": "tests: [stress 1]",
    "generator.py": """
        def stress(rng, size):
            n = rng.integer(1, size)
            yield n
            yield rng.integers(n, -99, 99)
    """,
    "validator.py": """
        def validate(input):
            n = input.integer("N", 1)
            input.end_line()
            input.integers(n, "a", -99, 99)
    """,
    "solutions/accepted/main.py": "input(); print(max(map(int, input().split())))",
}
PROGRAMS = {
    "wrong.py": "input(); print(max(0, *map(int, input().split())))",
    "right.py": LARGEST["solutions/accepted/main.py"],
    "gen.py": """
        import random, sys
        random.seed(int(sys.argv[1]))
        n = random.randint(1, 1000)
        print(n)
        print(*(random.randint(-99, 99) for _ in range(n)))
    """,
}


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "largest", LARGEST)
    return write_files(tmp_path, PROGRAMS)


def replay(cli, found):
    program, *words = shlex.split(found["replay"])
    assert program == "judge"
    return cli(*words, "--json").json


@pytest.mark.parametrize(
    ("solution", "smallest_bytes"),
    [
        ("beautiful-square/wrong_answer/odd_rows_only.py", 8),
        ("logo/wrong_answer/ignores_conflicts.py", 18),
        ("make-white/wrong_answer/gives_up.py", 6),
        ("matrix-flip/wrong_answer/misses_last_block.py", 28),
    ],
)
def test_finds_small_inputs_on_the_bundled_problems(engine, solution, smallest_bytes):
    problem = load_problem(ROOT / "problems" / solution.partition("/")[0], engine.config)
    program = read_submission(ROOT / "reference" / solution)
    found = stress(engine, problem, program, Options(), budget_s=200).counterexample
    assert len(found.input) <= 2 * smallest_bytes
    assert engine.run(problem, program, Options(input=found.input)).verdict == "WA"


def test_shows_the_input_both_outputs_and_a_replay_that_works(cli, folder):
    before = sorted(folder.rglob("*"))
    done = cli("stress", "largest", "wrong.py", *LONG)
    assert done.returncode == 1
    for part in ('expected "-1", found "0"', "Input\n  1 │ 1\n  2 │ -1\n", "Output\n  1 │ 0", "Expected\n"):
        assert part in done.stdout
    assert replay(cli, {"replay": done.stdout.splitlines()[-1]})["verdict"] == "WA"
    assert sorted(folder.rglob("*")) == before


def test_works_without_a_package(cli, folder):
    done = cli("stress", "wrong.py", "--gen", "gen.py", "--brute", "right.py", "--json", "--save", "x", *LONG)
    assert (done.returncode, done.json["found"], done.json["verdict"]) == (1, True, "WA")
    count, *values = map(int, done.json["input"].split())
    assert count == len(values) <= 2
    assert (folder / "x").read_text() == done.json["input"]
    assert replay(cli, done.json)["message"] == done.json["message"]


def test_takes_a_compiled_generator_and_a_stand_alone_validator(cli, folder):
    files = {
        "gen.c": '#include <stdio.h>\nint main(int c, char **v) { printf("3\\n-7 -%s -9", v[2]); }',
        "valid.py": "n = int(input()); a = input().split(); assert len(a) == n > 0 and list(map(int, a))",
    }
    write_files(folder, files)
    options = (
        "--gen",
        "gen.c",
        "--gen-args",
        "{seed} {size}",
        "--brute",
        "right.py",
        "--validator",
        "valid.py",
    )
    assert cli("stress", "wrong.py", *options, "--json", *LONG).json["input"] == "1\n-1\n"


def test_never_says_that_a_solution_is_right(cli, folder):
    done = cli("stress", "largest", "right.py", "--budget", 0.5, "--json")
    assert (done.returncode, done.json["found"], done.json["input"]) == (0, False, None)
    assert "does not prove" in done.json["message"]


def test_says_that_a_problem_has_no_input(cli):
    for solution, exit_code in (("accepted/main.py", 0), ("wrong_answer/sample.txt", 1)):
        done = cli("stress", "rectangle-sums", ROOT / "reference/rectangle-sums" / solution)
        assert done.returncode == exit_code
        assert "has no input" in done.stdout


def test_a_syntax_error_is_a_compile_error(cli, folder):
    write_files(folder, {"broken.py": "print("})
    done = cli("stress", "largest", "broken.py", "--json", *LONG)
    assert (done.returncode, done.json["found"], done.json["verdict"]) == (1, False, "CE")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"generator.py": "def stress(rng, size): return '2\\n1\\n'"}, "the generator made an invalid input"),
        ({"solutions/accepted/main.py": "1 / 0"}, "accepted/main.py stopped with ZeroDivisionError"),
    ],
)
def test_a_fault_of_the_package_is_not_charged_to_the_submission(cli, folder, changes, message):
    write_files(folder / "largest", changes)
    done = cli("stress", "largest", "wrong.py", *LONG)
    assert done.returncode == 3
    assert message in done.stderr
    assert "The input was:" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["wrong.py", "--brute", "wrong.py"], "prints inputs with --gen"),
        (("plain", "wrong.py"), "--gen"),
        (("plain", "wrong.py", "--brute", "right.py"), "--gen"),
        (("largest", "wrong.py", "--budget", "nan"), "--budget"),
        (("largest", "wrong.py", "--gen-args", "{size}"), "give --gen too"),
    ],
)
def test_says_what_is_missing(cli, folder, arguments, advice):
    write_files(folder / "plain", {"1.in": "1\n5\n", "1.ans": "5\n"})
    done = cli("stress", *arguments)
    assert done.returncode == 2
    assert advice in done.stderr


def test_varies_the_tests_of_a_package_that_has_no_generator(cli, folder):
    files = {
        "problem.yaml": "name: Largest",
        "data/secret/1.in": "2\n5 3\n",
        "data/secret/1.ans": "5\n",
        "input_validators/v.py": """
            n, a = int(input()), list(map(int, input().split()))
            raise SystemExit(42 if len(a) == n > 0 else 43)
        """,
        "submissions/accepted/a.py": PROGRAMS["right.py"],
    }
    write_files(folder / "icpc", files)
    assert cli("stress", "icpc", "wrong.py", "--json", *LONG).json["input"] == "1\n-1\n"


def test_falls_back_on_a_large_test_and_shrinks_it(engine, folder):
    files = {
        "problem.yaml": "tests: [large.in]",
        "large.in": "900\n" + " ".join(["12"] * 900) + "\n",
        "generator.py": "def stress(rng, size): return '1\\n5\\n'",
        "../capped.py": "n = int(input()); print(max(map(int, input().split())) + (n > 5))",
    }
    problem = load_problem(write_files(folder / "largest", files), engine.config)
    result = stress(engine, problem, read_submission(folder / "capped.py"), Options(), budget_s=200)
    assert result.counterexample.input == b"6\n0 0 0 0 0 0\n"


def test_stresses_an_interactive_problem(cli, tmp_path):
    files = {
        "double/problem.yaml": "tests: [stress 1]",
        "double/generator.py": "def stress(rng, size): yield rng.integer(1, 10 * size)",
        "double/validator.py": "def validate(input): input.integer('n', 1)",
        "double/interactor.py": """
            def interact(input, solution, answer):
                n = input.integer()
                solution.send(n)
                solution.require(solution.integer() == 2 * n, "not the double")
        """,
        "sol.py": "print(2 * min(3, int(input())))",
    }
    write_files(tmp_path, files)
    found = cli("stress", "double", "sol.py", "--json", *LONG).json
    assert (found["input"], found["message"]) == ("4\n", "not the double")


@pytest.mark.parametrize(
    "source",
    [
        "import sys; print(max(map(int, sys.stdin.buffer.read().split()[1:]))); exit()",
        "out = open(1, 'w'); out.write(str(max(map(int, open(0).read().split()[1:]))))",
        "import threading\ninput()\n"
        "threading.Thread(target=lambda: print(max(map(int, input().split())))).start()",
        "import sys\ninput(); print(max(map(int, input().split())) + hasattr(sys, 'ran')); sys.ran = 1",
        # Only the warm interpreter makes this one fail, so a real run must overrule it.
        "import sys\ninput(); print(max(map(int, input().split())) + ('program' in sys.modules))",
    ],
)
def test_the_warm_interpreter_raises_no_false_alarm(engine, folder, source):
    problem = load_problem(folder / "largest", engine.config)
    trial = Trial(
        Jury(engine, problem), read_submission(write_files(folder, {"s.py": source}) / "s.py"), problem.limits
    )
    assert [trial.failure(input) for input in (b"1\n4\n", b"2\n-3 -8\n")] == [None, None]


@pytest.mark.parametrize(
    "quirk", ["import sys; sys.runs = getattr(sys, 'runs', -1) + 1; best += sys.runs", "import os, atexit"]
)
def test_a_main_solution_that_leaves_traces_still_gives_right_answers(engine, folder, quirk):
    main = f"input(); best = max(map(int, input().split()))\n{quirk}\nprint(best, flush=True)\n"
    ending = "atexit.register(os._exit, 0)" if "atexit" in quirk else ""
    write_files(folder / "largest", {"solutions/accepted/main.py": main + ending})
    problem = load_problem(folder / "largest", engine.config)
    trial = Trial(Jury(engine, problem), read_submission(folder / "wrong.py"), problem.limits)
    assert [bool(trial.failure(b"1\n%d\n" % value)) for value in (1, 2, 3, -1)] == [False, False, False, True]


def test_an_invalid_input_is_never_reported_however_late_it_comes(engine, folder):
    problem = load_problem(folder / "largest", engine.config)
    jury = Jury(engine, problem)
    search = Search(Trial(jury, read_submission(folder / "wrong.py"), problem.limits), Inputs(jury), 1)
    search.tried = 10_000
    with pytest.raises(ToolError, match="the generator made an invalid input"):
        search.find([lambda: (b"1\n-100\n", 1)], 200)


def test_passes_over_inputs_that_the_brute_force_cannot_answer(engine, folder):
    slow = "n = int(input())\nwhile n == 2: pass\nprint(max(map(int, input().split())))"
    write_files(folder / "largest", {"solutions/accepted/main.py": slow})
    problem = load_problem(folder / "largest", engine.config)
    jury = Jury(engine, problem)
    inputs = Inputs(jury)
    search = Search(Trial(jury, read_submission(folder / "wrong.py"), problem.limits), inputs, 1)
    found = search.find([lambda: (b"1\n1\n", 1), lambda: (b"2\n1 1\n", 9), lambda: (b"1\n-5\n", 1)], 200)
    assert (found.input, search.unanswered) == (b"1\n-5\n", 1)
    assert inputs.largest_size < 9


@pytest.mark.parametrize(("points", "verdict"), [(100, None), (25, "WA")])
def test_a_checker_s_points_are_out_of_a_test_s_worth(engine, folder, points, verdict):
    checker = f"""
        import sys
        output, answer = (open(name).read().split() for name in sys.argv[2:])
        print("points {points}" if output == answer else "wrong answer", file=sys.stderr)
        sys.exit(7 if output == answer else 1)
    """
    files = {
        "problem.yaml": "tests: [stress 1]\nchecker: {path: check.py, convention: testlib}",
        "check.py": checker,
        "../spaced.py": "input(); print(max(map(int, input().split())), '')",
    }
    problem = load_problem(write_files(folder / "largest", files), engine.config)
    trial = Trial(Jury(engine, problem), read_submission(folder / "spaced.py"), problem.limits)
    failure = trial.failure(b"1\n4\n")
    assert (failure and failure.verdict) == verdict


def test_both_solutions_get_the_arguments_of_a_secret_test(engine, folder):
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Echo\nlimits: {time_limit: 5}",
        "data/secret/test_group.yaml": "args: ['7']",
        "data/secret/1.in": "",
        "data/secret/1.ans": "7",
        "submissions/accepted/a.py": "import sys; print(*sys.argv[1:])",
    }
    problem = load_problem(write_files(folder / "echo", files), engine.config)
    jury = Jury(engine, problem)
    assert jury.answer(b"1") == b"7\n"
    assert Trial(jury, problem.main_solution, problem.limits).failure(b"2") is None


def test_sizes_that_give_nothing_new_are_seldom_asked_for(engine, folder):
    generator = "def stress(rng, size): yield rng.integer(1, 1 if size < 4 else 10**9)"
    problem = load_problem(write_files(folder / "largest", {"generator.py": generator}), engine.config)
    made = [make()[0] for make in islice(Inputs(Jury(engine, problem)).fresh(), 400)]
    assert 0 < made[200:].count(b"1\n") < 30


def test_an_input_that_cannot_be_saved_is_still_shown(cli, folder):
    done = cli("stress", "largest", "wrong.py", "--save", "right.py/x", *LONG)
    assert "Input\n  1 │ 1\n  2 │ -1\n" in done.stdout
    assert (done.returncode, "right.py/x: cannot be written" in done.stderr) == (2, True)
