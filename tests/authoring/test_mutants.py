import re
import shlex
from pathlib import Path

from msgspec.structs import replace

from judge.authoring.mutants import measure_strength
from judge.authoring.mutants.mutations import mutants_of
from judge.cli.mutants import print_mutants
from judge.packages import load_problem
from tests.conftest import write_files

PASS_MARK = {
    "problem.yaml": "tests: [cases/*.in]",
    "cases/low.in": "4\n",
    "cases/high.in": "6\n",
    "generator.py": "def stress(rng, size): yield rng.integer(1, 9)",
    "validator.py": "def validate(input): input.integer('n', 1, 9)",
    "solutions/accepted/main.py": "print('pass' if abs(int(input())) >= 5 else 'fail')",
}


def measure(engine, folder):
    # The generator has only nine inputs, so each search ends long before this.
    return measure_strength(engine, load_problem(folder, engine.config), stress_s=200)


def test_makes_one_small_mistake_at_a_time():
    source = b'''"""Doc."""
def f(a: list[1], n):  # note
    for i in range(n - 1):
        if a[i] < n and not i:
            n += max(i, n) * n
    assert n > 0
    return f"{n + 1}"
if __name__ == "__main__": pass
'''
    mutants = mutants_of(source)
    changes = {mutant.after for mutant in mutants}
    assert changes >= {
        "for i in range(n - 2):",
        "for i in range(1, n - 1):",
        "if a[i] <= n and not i:",
        "if a[i] > n and not i:",
        "if a[i] < n or not i:",
        "if a[i] < n and i:",
        "if False:",
        "n += min(i, n) * n",
        "pass",
    }
    assert {mutant.line for mutant in mutants} == {3, 4, 5}
    assert len({mutant.source for mutant in mutants}) == len(mutants) == len(changes)


def test_reads_source_as_python_does():
    for source in (b"\xef\xbb\xbfx = '\xc3\xa9', True\r\n", b"# coding: latin-1\nx = '\xe9', True\n"):
        [mutant], names = mutants_of(source), {}
        exec(mutant.source, names)
        assert names["x"] == ("é", False)


def test_finds_a_hole_and_the_offered_command_fills_it(engine, cli, tmp_path, capsys):
    folder = write_files(tmp_path / "p", PASS_MARK)
    report = measure(engine, folder)
    assert {(each.after.split(" else")[0][-4:], each.input) for each in report.exposed} == {
        (" > 5", b"5\n"),
        (">= 6", b"5\n"),
    }
    [harmless] = set(report.survivors) - set(report.exposed)
    assert "abs" not in harmless.after

    print_mutants(report, "p")
    [command] = [line for line in capsys.readouterr().out.splitlines() if "judge add" in line]
    assert cli(*shlex.split(command)[1:]).returncode == 0
    after = measure(engine, folder)
    assert (after.exposed, after.killed) == ((), report.killed + 2)


def test_a_package_that_cannot_be_changed_is_offered_a_file(engine, tmp_path, capsys):
    problem = load_problem(write_files(tmp_path, PASS_MARK), engine.config)
    print_mutants(measure_strength(engine, replace(problem, format="icpc"), stress_s=200), "p")
    shown = capsys.readouterr().out
    assert "judge add" not in shown
    assert Path(re.search(r"this file:\n  (.*)", shown)[1]).read_text() == "5\n"


def test_mutants_that_hang_or_eat_memory_are_killed(engine, tmp_path):
    main = "n, a = int(input()), []\nwhile n > 0:\n  a.append('x' * 99999)\n  n -= 1\nprint(len(a))"
    files = {
        "problem.yaml": "memory_limit: 32\ntests: [1.in]",
        "1.in": "2\n",
        "solutions/accepted/main.py": main,
    }
    report = measure(engine, write_files(tmp_path, files))
    assert {each.line for each in report.survivors} == {3}
    assert "neither a generator" in report.not_stressed


def test_says_why_nothing_was_measured(engine, tmp_path):
    files = {"problem.yaml": "tests: [1.in]", "1.in": "1\n", "1.ans": "2\n"}
    assert "no accepted solution in Python" in measure(engine, write_files(tmp_path, files)).skipped
    write_files(tmp_path, {"solutions/accepted/main.py": "print(3)"})
    assert "itself fails the test main/1" in measure(engine, tmp_path).skipped
