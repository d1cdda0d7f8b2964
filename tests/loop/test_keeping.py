"""`judge stress` and `judge add` without a package."""

import json
import shlex

import pytest

from judge.authoring.stress.setup import is_seeded_by_clock
from judge.model import Program
from tests.conftest import write_files
from tests.loop.running import RIGHT, task

FILES = {
    "gen.py": "import random\nprint(random.randint(0, 9), random.randint(0, 9))",
    "brute.py": RIGHT,
    "A.py": "a, b = map(int, input().split())\nprint(a + b if a else 99)",
    "A_1.in": "1 2\n",
    "A_1.ans": "3\n",
    "B_1.in": "other\n",
    "B_1.ans": "other\n",
}
SEARCH = ("stress", "A.py", "--gen", "gen.py", "--budget", 2)


def printed_command(done, title):
    return shlex.split(done.stdout.partition(title)[2].splitlines()[1])[1:]


@pytest.mark.parametrize(("input", "answer"), [("A_2.in", "A_2.ans"), ("A_input2.txt", "A_output2.txt")])
def test_what_is_saved_is_a_test(cli, tmp_path, input, answer):
    write_files(tmp_path, FILES)
    assert cli(*SEARCH, "--brute", "brute.py", "--save", input).returncode == 1
    assert int((tmp_path / answer).read_text()) == sum(map(int, (tmp_path / input).read_text().split()))
    assert 'found "99"' in cli("run", "A.py").stdout


def test_the_users_own_answer_is_not_overwritten(cli, tmp_path):
    write_files(tmp_path, FILES | {"x.ans": "mine"})
    done = cli(*SEARCH, "--brute", "brute.py", "--save", "x.in")
    assert (done.returncode, (tmp_path / "x.ans").read_text()) == (2, "mine")


def test_the_printed_command_adds_it_to_the_sources_own_tests(cli, tmp_path):
    write_files(tmp_path, FILES)
    keep = printed_command(cli(*SEARCH, "--brute", "brute.py"), "To keep it")
    assert cli(*keep, "--json").json["test"] == "A_hack-1"
    assert "WA on test A_hack-1" in cli("run", "A.py").stdout
    assert "has this input already" in cli(*keep).stdout


def test_add_takes_a_plain_folder_and_needs_an_answer(cli, tmp_path):
    write_files(
        tmp_path, {"p/tests/1.in": "1 2\n", "p/tests/1.out": "3\n", "p/scratch.in": "", "x.in": "5 5\n"}
    )
    assert "put its .ans file beside it" in cli("add", "p", "x.in").stderr
    write_files(tmp_path, {"x.out": "10\n"})
    assert cli("add", "p", "x.in").returncode == 0
    assert (tmp_path / "p/tests/hack-1.ans").read_text() == "10\n"


def test_without_a_brute_force_only_a_crash_is_found(cli, tmp_path):
    write_files(tmp_path, FILES)
    quiet = cli(*SEARCH)
    assert quiet.returncode == 0 and "only crashes" in quiet.stderr
    write_files(tmp_path, {"A.py": "a, b = map(int, input().split())\nprint(b // a)"})
    found = cli(*SEARCH, "--save", "x.in")
    assert "ZeroDivisionError" in found.stdout and not (tmp_path / "x.ans").exists()
    assert "ZeroDivisionError" in (
        again := cli(*printed_command(found, "To run it again"), "--json").json["stderr"]
    )
    assert 'File "A.py", line 2' in again


def test_a_checker_decides_and_is_in_the_replay(cli, tmp_path):
    write_files(tmp_path, FILES | {"small.py": "import sys\nsys.exit('99' in open(sys.argv[2]).read())"})
    found = cli(*SEARCH, "--checker", "small.py")
    assert "│ 99" in found.stdout and "only crashes" not in found.stderr
    assert "WA on test found" in cli(*printed_command(found, "To run it again")).stdout


def test_cphs_limits_apply_to_the_search_and_the_replay(cli, tmp_path):
    stored = {f".cph/.A.py_{'0' * 32}.prob": json.dumps(task("A", memoryLimit=32))}
    greedy = "a, b = map(int, input().split())\nheld = b'x' * ((a == 0) * 100 << 20)\nprint(a + b)"
    write_files(tmp_path, FILES | stored | {"A.py": greedy})
    found = cli("stress", "A.py", "--gen", "gen.py", "--brute", "brute.py")
    assert found.stdout.startswith("MLE")
    assert cli(*printed_command(found, "To run it again"), "--json").json["verdict"] == "MLE"
    assert cli(*printed_command(found, "To keep it"), "--json").json["added"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("srand(time(0));", True),
        ("mt19937 rng(chrono::steady_clock::now().time_since_epoch().count());", True),
        ("random.seed(int(time.time()))", True),
        ("srand(argc > 1 ? atoi(argv[1]) : time(0));", False),
        ("print(random.randint(1, 9))", False),
    ],
)
def test_a_seed_from_the_clock_is_noticed(source, expected):
    assert is_seeded_by_clock(Program("gen", {"gen": source.encode()})) is expected
