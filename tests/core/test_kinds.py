"""The examples of each kind of problem, and the interactive rules."""

import pytest

from judge.grading import Options, unmet_expectations
from judge.packages import load_problem
from tests.conftest import ROOT

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("folder", sorted(EXAMPLES.iterdir()), ids=lambda folder: folder.name)
def test_each_example_s_solutions_get_their_verdicts(engine, folder):
    problem = load_problem(folder, engine.config)
    assert len(problem.solutions) >= 2
    for solution in problem.solutions:
        result = engine.run(problem, solution.program, Options(run_all=True))
        assert unmet_expectations(solution, result) == [], solution.program.name


def test_a_failure_shows_the_dialogue(grade):
    result = grade(EXAMPLES / "interactive", {"a.py": "print(500); input(); print('big')"})
    assert result.failure.message == 'expected a guess, an integer from 1 to 1000, found "big"'
    assert result.failure.evidence.dialogue.lines == (">500", "<higher", ">big")


def test_outputs_are_matched_to_tests_by_number(grade):
    result = grade(EXAMPLES / "output-only", {"Output02.TXT": "101 103\r\n", "notes.md": ""})
    assert [test.verdict for test in result.tests] == ["WA", "AC"]
    assert result.score == 50


def test_outputs_handed_in_with_their_code_are_judged_as_outputs(grade):
    files = {"1.out": "7 13", "2.out": "101 103", "solve2.py": "print('usage: solve FILE')"}
    results = [grade(EXAMPLES / "output-only", files, language) for language in (None, "outputs", "python")]
    assert [(each.language, each.score) for each in results] == [("outputs", 100)] * 2 + [("python", 0)]
    assert grade(EXAMPLES / "output-only", {"a.py": "", "README.md": ""}).language == "python"


def test_nothing_passes_from_one_pass_to_the_next(grade):
    source = """
        import os
        task, value = input().split()
        if task == "encode":
            open("note", "w").write(value)
        print(open("note").read() if task == "decode" and os.path.exists("note") else 0)
        """
    assert grade(EXAMPLES / "multi-pass", {"a.py": source}).verdict == "WA"


def c_program(body):
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "unistd"))
    return f"{headers}int main(void) {{ {body} }}"


def interactive(body, tests=1, time_limit=1):
    return {
        "problem.yaml": f"time_limit: {time_limit}\nscoring: each\n"
        "interactor: {path: i.c, convention: icpc}",
        "i.c": c_program(body),
        **{f"{number}.in": "" for number in range(tests)},
    }


WANTS_SEVEN = 'int n; return scanf("%d", &n) == 1 && n == 7 ? 42 : 43;'


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        ('puts("1"); fflush(stdout); if (getchar() == EOF) abort();', "WA"),
        ('puts("1"); fflush(stdout); abort();', "WA"),
        ("abort();", "RTE"),
        ('puts("7"); fflush(stdout); abort();', "RTE"),
    ],
)
def test_no_race_decides_the_verdict(grade, solution, verdict):
    tests = 200 if "EOF" in solution else 30
    result = grade(interactive(WANTS_SEVEN, tests), {"s.c": c_program(solution)})
    assert [test.verdict for test in result.tests] == [verdict] * tests


@pytest.mark.parametrize(
    ("interactor", "solution", "verdict"),
    [
        ("for (int i = 0; i < 1 << 20; i++) putchar('x'); fflush(stdout);" + WANTS_SEVEN, "return 0;", "WA"),
        (WANTS_SEVEN, "getchar();", "TLE"),
        ('int n; while (scanf("%d", &n) == 1) puts("no"); return 43;', 'for (;;) puts("1");', "TLE"),
        (WANTS_SEVEN, 'puts("1"); fflush(stdout); for (;;);', "WA"),
        (WANTS_SEVEN, 'puts("7"); fflush(stdout); for (;;);', "TLE"),
        ("abort();", "getchar();", "JE"),
        ("fclose(stdout);" + WANTS_SEVEN, 'while (getchar() != EOF); puts("7");', "AC"),
    ],
    ids=[
        "unread greeting",
        "both wait",
        "flood",
        "wrong then endless",
        "right then endless",
        "crash",
        "reads to the end",
    ],
)
def test_stalls_and_floods_end_in_a_verdict(grade, interactor, solution, verdict):
    assert grade(interactive(interactor, time_limit=0.1), {"s.c": c_program(solution)}).verdict == verdict


def test_a_slow_interactor_is_not_held_against_the_solution(grade):
    slow = 'while (clock() < 1.5 * CLOCKS_PER_SEC); puts("go"); fflush(stdout);' + WANTS_SEVEN
    problem = interactive(slow, time_limit=0.1)
    problem["i.c"] = "#include <time.h>\n" + problem["i.c"]
    assert grade(problem, {"s.c": c_program('getchar(); puts("7");')}).verdict == "AC"


def test_a_syntax_error_is_a_compile_error_even_if_the_interactor_rejects_at_once(grade):
    assert grade(interactive("return 43;"), {"s.py": "def"}).verdict == "CE"


def test_a_wrong_query_sent_after_the_time_limit_is_too_late_with_several_jobs_too(grade):
    source = "#include <time.h>\n" + c_program('while (clock() < CLOCKS_PER_SEC * 0.42); puts("1");')
    assert grade(interactive(WANTS_SEVEN, time_limit=0.3), {"s.c": source}).verdict == "TLE"


@pytest.mark.parametrize(
    ("read", "printed"), [("word", "xx"), ("line", "1 "), ("word", " \\n"), ("peek", "  ")]
)
def test_endless_output_that_never_ends_what_is_being_read_is_no_judge_error(grade, read, printed):
    interactor = f"def interact(input, solution, answer):\n    solution.{read}()\n"
    problem = {"problem.yaml": "time_limit: 5", "interactor.py": interactor, "1.in": ""}
    result = grade(problem, {"a.py": f"while True: print('{printed}' * 30000, end='')"})
    assert (result.verdict, result.failure.message) == ("WA", "the solution printed a line of over 64 MiB")


def test_an_output_saved_as_utf_16_is_told_so(grade):
    result = grade(EXAMPLES / "output-only", {"1.out": "3 5".encode("utf-16"), "2.out": "101 103"})
    assert "save it as UTF-8" in result.failure.message


@pytest.mark.parametrize(
    ("driver", "verdict"), [("int f(void); int main() { return f(); }", "CE"), ("int main(", "JE")]
)
def test_a_driver_that_does_not_compile_is_not_the_contestant_s_fault(grade, driver, verdict):
    problem = {
        "problem.yaml": "include: {c: driver.c}",
        "driver.c": driver,
        "solutions/accepted/f.c": "int f(void) { return 0; }",
        "1.in": "",
        "1.ans": "",
    }
    assert grade(problem, {"s.c": "int g(void) { return 0; }"}).verdict == verdict


@pytest.mark.parametrize(("source", "is_told"), [("input()", True), ("open('cow' + '.in'); 1 / 0", False)])
def test_a_crash_on_standard_input_names_the_input_file(grade, source, is_told):
    result = grade({"problem.yaml": "input_file: cow.in", "1.in": "1", "1.ans": "1"}, {"a.py": source})
    assert result.verdict == "RTE"
    assert result.cause.endswith("The input must be read from the file cow.in.") == is_told
