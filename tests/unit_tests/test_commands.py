"""Unit tests through the commands."""

import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from judge.cli import main
from judge.sandbox import Level
from tests.conftest import ROOT, write_files

EXAMPLE = ROOT / "examples/unit-tests"
RIGHT, WRONG = EXAMPLE / "solutions/accepted/main.py", EXAMPLE / "solutions/wrong_answer/replaces_balance.py"


@pytest.mark.parametrize("level", [(), ("--sandbox", "none")])
def test_run_shows_a_failure(cli, tmp_path, level):
    done = cli("run", EXAMPLE, WRONG, "--html", "run.html", *level)
    assert done.returncode == 1 and "80/100" in done.stdout
    for text in (done.stdout, (tmp_path / "run.html").read_text()):
        assert "Account(100).balance gave 30, expected 70" in text
        assert "Account(100).withdraw(30) gave None" in text


def test_one_test_can_be_chosen(cli):
    tests = cli("run", EXAMPLE, WRONG, "--test", "*deposit", "--json").json["tests"]
    assert [(test["name"], test["verdict"]) for test in tests] == [("TestAccount.test_deposit", "AC")]


def test_the_example_and_the_template_verify(cli):
    assert cli("new", "median", "--unit-tests").returncode == 0
    for problem in (EXAMPLE, "median"):
        done = cli("verify", problem)
        assert done.returncode == 0 and "4 tests for unittest: 3 visible, 1 after_due_date" in done.stdout


def test_verify_names_a_test_that_checks_nothing(cli, tmp_path):
    files = {
        "problem.yaml": "unit_tests: {file: test_it.py, module: it}",
        "test_it.py": "import unittest\nclass T(unittest.TestCase):\n def test_idle(self): pass",
    }
    assert (
        "an empty submission earns the points of T.test_idle"
        in cli("verify", write_files(tmp_path / "p", files)).stdout
    )


def test_a_class_is_graded_and_its_pages_keep_a_hidden_test_secret(cli, tmp_path):
    careless = RIGHT.read_text().replace("amount > self.balance", "False")
    write_files(tmp_path / "class", {"ada/bank.py": RIGHT.read_text(), "bo/bank.py": careless})
    shutil.copytree(EXAMPLE, tmp_path / "problems/bank")
    tests = tmp_path / "problems/bank/test_bank.py"
    tests.write_text(tests.read_text().replace("after_due_date", "hidden"))
    done = cli("grade", "class", "--problems", "problems", "--out", "results", "--hand-back")
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "results/hand-back/bo.html").read_text()
    assert "TestAccount.test_deposit" in page and "test_overdraft" not in page and "withdraw(101)" not in page


@pytest.mark.parametrize(
    "words", [("export", "--out", "out"), ("stress", RIGHT), ("run", RIGHT, "--input", RIGHT)]
)
def test_what_needs_inputs_refuses_unit_tests_by_name(cli, words):
    done = cli(words[0], EXAMPLE, *words[1:])
    assert done.returncode == 2 and "unit tests" in done.stderr


@pytest.mark.slow
def test_an_ordinary_run_imports_none_of_this():
    command = [sys.executable, "-X", "importtime", "-m", "judge", "run", "--no-record", "examples/files"]
    solution = next((ROOT / "examples/files/solutions/accepted").glob("*.py"))
    done = subprocess.run([*command, solution], cwd=ROOT, capture_output=True, text=True)
    imported = [line.split()[-1] for line in done.stderr.splitlines() if "unit_tests" in line]
    assert done.returncode == 0 and imported == ["judge.model.unit_tests"]


def test_a_command_that_judges_nothing_runs_no_test_file_without_isolation(tmp_path, monkeypatch):
    mark = tmp_path / "ran"
    tests = f"open({str(mark)!r}, 'w')\nimport unittest\nclass T(unittest.TestCase):\n def test(self): pass"
    settings = "unit_tests: {file: test_bank.py, module: bank}"
    write_files(tmp_path / "problems/bank", {"problem.yaml": settings, "test_bank.py": tests})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("judge.sandbox.sandbox._strongest_level", lambda: Level.NONE)

    def output(*args):
        return CliRunner().invoke(main, args).output

    assert "cannot isolate" in output("list", "--json") and "cannot isolate" in output("show", "bank")
    assert not mark.exists()
    write_files(tmp_path, {"bank.py": ""})
    assert "100/100" in output("run", "bank", "bank.py", "--no-record") and mark.exists()
    assert "Tests: 1" in output("show", "bank")


@pytest.mark.parametrize("level", ["landlock", "none"])
def test_a_pytest_file_works_at_the_weaker_levels(cli, tmp_path, level):
    tests = """
        import pytest, bank
        @pytest.mark.parametrize("n", [1, 2])
        def test_save(n, tmp_path, capsys):
            bank.save(tmp_path / "n", n)
            assert ((tmp_path / "n").read_text(), capsys.readouterr().out) == ("1", "saved\\n")
    """
    files = {"p/problem.yaml": "unit_tests: {file: test_bank.py, module: bank}", "p/test_bank.py": tests}
    write_files(tmp_path, files | {"a.py": "def save(path, n): path.write_text(str(n)); print('saved')"})
    result = cli("run", "p", "a.py", "--sandbox", level, "--json").json
    assert [test["verdict"] for test in result["tests"]] == ["AC", "WA"]
