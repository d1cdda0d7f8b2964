import json
import os
import pty
import signal
import subprocess
import sys
import time

import psutil
import pytest

import judge
from tests.conftest import ROOT, write_files

SUM = {"tests/1.in": "1 2\n", "tests/1.out": "3\n", "tests/2.in": "2 2\n", "tests/2.out": "4\n"}
RIGHT = "print(sum(map(int, input().split())))\n"
GENERATED = {
    "p/problem.yaml": "constraints: {N: [1, 9]}\ntests: [2 x one 9]",
    "p/generator.py": "def one(rng, most):\n    yield rng.integer(1, most), 1\n",
    "p/validator.py": "def validate(input):\n    input.integers(2, 'N')\n",
    "p/solutions/accepted/main.py": RIGHT,
}


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_files(tmp_path, {**SUM, **GENERATED, "right.py": RIGHT})


def test_json_has_the_promised_fields_and_nothing_is_written_here(cli, tmp_path):
    before = set(tmp_path.rglob("*"))
    done = cli("run", "tests", "right.py", "--json")
    result = done.json
    assert (done.returncode, done.stderr, set(tmp_path.rglob("*"))) == (0, "", before)
    promised = {"format": 1, "problem": "tests", "language": "python", "verdict": "AC", "score": 100}
    assert result.items() >= (promised | {"max_score": 100, "compile_output": ""}).items()
    assert result["groups"][0].keys() >= {"name", "verdict", "score", "max_score"}
    assert result["tests"][0].keys() >= {"name", "verdict", "time_s", "wall_s", "memory_mib", "message"}
    assert result["memory_mib"] == max(test["memory_mib"] for test in result["tests"]) > 0


def test_a_wrong_answer_is_shown_with_its_first_difference(cli, tmp_path):
    write_files(tmp_path, {"내 풀이/a b.py": "print(3)"})
    done = cli("run", "tests", "내 풀이/a b.py")
    assert done.returncode == 1
    assert 'WA on test 2: line 1: expected "4", found "3"' in done.stdout
    assert "Output\n  1 │ 3\n    │ ^\n\nExpected\n  1 │ 4\n" in done.stdout


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("a = 1\nprint(a / 0)", "ZeroDivisionError: division by zero (line 2 of sol.py)"),
        ("print(sum(map(int, input('Numbers: ').split())))", 'The prompt "Numbers: " passed to input()'),
        ("print(3)\nif x", 'File "sol.py", line 2'),
        ("print('\\x1b[2J\\x07')", "␛[2J␇"),
    ],
)
def test_causes_are_in_plain_words(cli, tmp_path, source, said):
    done = cli("run", "tests", write_files(tmp_path, {"sol.py": source}) / "sol.py")
    assert (done.returncode, "\x1b" in done.stdout) == (1, False)
    assert said in done.stdout


def test_blanks_are_made_visible_where_they_matter(cli, tmp_path):
    write_files(tmp_path, {"tests/problem.yaml": "checker: exact", "sol.py": "print('3 ')"})
    assert "1 │ 3·\n" in cli("run", "tests", "sol.py").stdout


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["run", "lgo", "right.py"], "Did you mean 'logo'?"),
        (["run", "tests", "rigth.py"], "Did you mean 'right.py'?"),
        (["run", "right.py", "tests"], "the problem comes before the file"),
        (["run", "tests", "tests/1.in"], "cannot tell the language"),
        (["run", "tests", "right.py", "--lang", "pyhton"], "Did you mean 'python'?"),
        (["run", "tests", "right.py", "--lang", "py"], "Did you mean 'python'?"),
        (["run", "tests", "right.py", "--time-limit", "nan"], "time limit in seconds must be from"),
        (["run", "tests", "right.py", "--test", "7"], "no test of tests matches '7'"),
        (["run", "logo", "right.py", "--tolerance", "1"], "a tolerance is for the token checker"),
        (["run", "p", "right.py", "--input", "tests/1.out"], "is not a valid input for p"),
        (["check", "p", "tests/1.in", "none.txt"], "none.txt: No such file"),
        (["rnu"], "Did you mean 'run'?"),
    ],
)
def test_bad_input_exits_with_2(cli, args, said):
    done = cli(*args)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_own_input_and_check_use_the_main_solution(cli):
    assert "Output\n  1 │ 3\n" in cli("run", "p", "right.py", "--input", "tests/1.in").stdout
    assert cli("check", "p", "tests/1.in", "tests/1.out").returncode == 0
    done = cli("check", "p", "tests/1.in", "tests/2.out", "--json")
    assert (done.returncode, done.json["verdict"]) == (1, "WA")
    assert cli("check", "p", "tests/1.in", "tests/2.out", "tests/2.out").returncode == 0


@pytest.mark.parametrize("name", ["CHECK.PY", "check.py3"])
def test_a_checker_s_function_is_called_whatever_its_python_extension(cli, tmp_path, name):
    write_files(tmp_path, {name: "def check(input, output, answer):\n    output.reject('never right')\n"})
    result = cli("run", "tests", "right.py", "--checker", name, "--json").json
    assert (result["verdict"], result["message"]) == ("WA", "never right")


def test_a_dash_stands_for_standard_input(cli):
    assert "Output\n  1 │ 9\n" in cli("run", "p", "right.py", "--input", "-", input="4 5\n").stdout
    assert [cli("check", "p", "tests/1.in", "-", input=text).returncode for text in "34"] == [0, 1]


def test_gen_writes_tests_and_says_when_a_hash_differs(cli, tmp_path):
    assert cli("gen", "p", "--update-hashes", "--out", "out").returncode == 0
    made = {path.name: path.read_text() for path in (tmp_path / "out/main").iterdir()}
    assert made == {
        "01.in": "5 1\n",
        "01.ans": "6\n",
        "02.in": "4 1\n",
        "02.ans": "5\n",
    }  # seeds never change
    assert "match the recorded hashes" in cli("gen", "p").stdout
    write_files(tmp_path, {"p/generator.py": "def one(rng, most):\n    return '9 9\\n'\n"})
    done = cli("gen", "p")
    assert (done.returncode, "The hash differs: main/01.in" in done.stdout) == (1, True)
    assert "differ from the package's hashes" in cli("run", "p", "right.py").stderr


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        (
            {"p/generator.py": "def one(rng, most):\n    yield 10, 1\n"},
            "(one 9): the input is invalid: expected N",
        ),
        ({"p/generator.py": "def two(): pass"}, "it defines no function one()"),
        (
            {"p/solutions/accepted/main.py": "[][0]"},
            "the main solution accepted/main.py stopped with IndexError",
        ),
    ],
)
def test_a_fault_of_the_package_is_a_judge_error(cli, tmp_path, changed, said):
    write_files(tmp_path, changed)
    generated, judged = cli("gen", "p"), cli("run", "p", "right.py", "--json")
    assert (generated.returncode, judged.returncode, judged.json["verdict"]) == (3, 3, "JE")
    assert said in generated.stderr
    assert said in judged.json["message"]


def test_list_and_show(cli):
    names = [problem["name"] for problem in cli("list", "--json").json["problems"]]
    assert names == ["beautiful-square", "logo", "make-white", "matrix-flip", "rectangle-sums"]
    shown = cli("show", "logo", "--language", "ko").stdout
    assert "로고 마크" in shown
    assert "Time limit 3 s · Memory limit 64 MiB" in shown
    assert "4 3 2" in shown


def test_list_and_show_tell_what_a_problem_is_about(cli):
    tags = ["maths", "combinatorics", "brute force", "matrix"]
    listed = cli("list", "--json").json["problems"]
    assert all(each["summary"] and each["tags"] and each["difficulty"] for each in listed)
    assert (listed[-1]["difficulty"], listed[-1]["tags"]) == (9, tags)
    assert "combinatorics" in cli("list").stdout
    shown = cli("show", "rectangle-sums", "--language", "ko").stdout
    assert "Difficulty: 9 · Tags: " + ", ".join(tags) in shown
    assert "30×30 격자를 채운다" in shown
    assert "57600" not in shown
    assert "57600" in cli("show", "rectangle-sums", "--language", "ko", "--editorial").stdout
    refused = cli("show", "tests", "--editorial")
    assert (refused.returncode, "tests has no editorial" in refused.stderr) == (2, True)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_progress_and_colour(tmp_path, home, no_color, coloured):
    def seen_until(word, *args):
        ours, theirs = pty.openpty()
        environment = {**os.environ, "JUDGE_HOME": str(home), "TERM": "xterm", "NO_COLOR": no_color}
        command = [sys.executable, "-m", "judge", "run", "tests", *args]
        with subprocess.Popen(
            command, cwd=tmp_path, env=environment, stdout=theirs, stderr=theirs
        ) as process:
            os.close(theirs)
            seen = b""
            while word not in seen:
                seen += os.read(ours, 65536)  # this raises if the command ends first
            process.kill()  # nothing reads the terminal any more, so a gentler end could block on it
        os.close(ours)
        return seen

    write_files(tmp_path, {"slow.py": "import time; time.sleep(100)"})
    seen_until(b"Judging", "slow.py", "--time-limit", "60")
    assert (b"\x1b[32m" in seen_until(b"tests passed", "right.py")) == coloured


def test_ctrl_c_leaves_no_process_and_no_half_made_entry(tmp_path):
    write_files(tmp_path, {"p/generator.py": "import time\ndef one(rng, most):\n    time.sleep(50)\n"})
    command = [sys.executable, "-m", "judge", "run", "p", "right.py"]
    environment = {**os.environ, "JUDGE_HOME": str(tmp_path / "home")}
    with psutil.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as process:
        while not any(child.name().startswith("python") for child in process.children(recursive=True)):
            assert process.poll() is None
            time.sleep(0.05)
        children = process.children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=30)[1].strip(), process.returncode) == ("Interrupted.", 130)
    assert psutil.wait_procs(children, timeout=10)[1] == []
    assert list((tmp_path / "home/cache/tests").iterdir()) == []


def test_ctrl_c_is_not_missed_when_another_thread_takes_the_signal(tmp_path):
    write_files(tmp_path, {"slow.py": "import time; time.sleep(100)"})
    command = [sys.executable, "-m", "judge", "run", "tests", "slow.py", "--time-limit", "60"]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.num_threads() < 2 or not process.children():
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.3)  # for the main thread to begin its wait
        os.kill(process.threads()[-1].id, signal.SIGINT)  # Linux offers it to that thread first
        assert (process.communicate(timeout=30)[1].strip(), process.returncode) == ("Interrupted.", 130)


def test_the_python_api_does_what_run_does(cli, tmp_path):
    result = judge.run(tmp_path / "tests", str(tmp_path / "right.py"), jobs=1, time_limit_s=5)
    assert (result.verdict, result.score, result.failure) == (judge.Verdict.AC, 100, None)
    assert (
        json.loads(json.dumps(result.to_json())).keys()
        == cli("run", "tests", "right.py", "--json").json.keys()
    )
    with pytest.raises(judge.UsageError):
        judge.run("no-such-problem", tmp_path / "right.py")


def test_run_imports_only_what_it_uses(cli):
    imported = cli("run", "tests", "right.py", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "judge.grading" in imported
    assert [name for name in ("jinja2", "django", "rich", "psutil") if f" {name}\n" in imported] == []


def test_the_wheel_judges_from_anywhere(tmp_path, home):
    def run(*command, **options):
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist", cwd=ROOT)
    [wheel] = (tmp_path / "dist").iterdir()
    site = tmp_path / "site"
    run(sys.executable, "-m", "zipfile", "-e", wheel, site)
    for launcher in (site / "judge/sandbox/bin").iterdir():
        launcher.chmod(0o755)  # as pip does, and zipfile does not
    assert sorted(path.name for path in site.iterdir() if "dist-info" not in path.name) == ["judge"]
    environment = {**os.environ, "JUDGE_HOME": str(home), "PYTHONPATH": str(site)}
    solution = site / "judge/bundled/reference/rectangle-sums/accepted/main.py"
    judge_command = (sys.executable, "-m", "judge")
    printed = run(
        *judge_command, "run", "rectangle-sums", solution, "--html", "a.html", cwd=tmp_path, env=environment
    )
    assert printed.startswith("AC")
    assert str(site) in run(*judge_command, "list", "--json", cwd=tmp_path, env=environment)


@pytest.mark.parametrize(
    ("source", "verdict"), [(RIGHT, "AC"), ("1 / 0", "RTE"), ("def", "CE"), (RIGHT, "JE")], ids=range(4)
)
def test_file_names_that_are_not_utf_8_are_judged_shown_and_recorded(cli, tmp_path, source, verdict):
    name = os.fsdecode("가".encode("cp949"))
    package = {
        "problem.yaml": "tests: [cases/]",
        f"cases/{name}.in": "1 2\n",
        f"solutions/accepted/{name}.py": "1 / 0" if verdict == "JE" else RIGHT,
    }
    write_files(tmp_path / name, package)
    write_files(tmp_path, {f"{name}.py": source})
    done = cli("run", name, f"{name}.py", "--json", "--html", "page.html")
    assert (done.json["problem"], done.json["verdict"], done.stderr) == (
        r"\xb0\xa1",
        verdict,
        "Wrote page.html\n",
    )


def test_list_takes_a_name_that_is_not_utf_8(cli, tmp_path):
    write_files(tmp_path / "problems" / os.fsdecode(b"\xb0\xa1"), SUM)
    assert cli("list", "--json").json["problems"][0]["name"] == r"\xb0\xa1"


def test_show_has_the_main_solution_answer_samples_that_have_no_output(cli, tmp_path):
    write_files(tmp_path, {"p/samples/1.in": "8 9\n"})
    assert cli("show", "p", "--json").json["samples"][0]["output"] == "17\n"
    assert "17" in cli("show", "p").stdout
    write_files(tmp_path, {"p/solutions/accepted/main.py": "1 / 0"})
    done = cli("show", "p")
    assert (done.returncode, "8 9" in done.stdout, "ZeroDivisionError" in done.stderr) == (0, True, True)


def test_a_submission_that_cannot_be_read_is_bad_input(cli):
    done = cli("run", "tests", "a" * 300)
    assert done.returncode == 2
    assert "File name too long" in done.stderr or "no such file" in done.stderr  # by Python version


def test_a_group_may_have_a_korean_name_in_an_ascii_locale(cli, tmp_path):
    write_files(tmp_path, {"tests/problem.yaml": "groups: [{name: 작은, tests: [1.in]}]"})
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert cli("run", "tests", "right.py", "--json", env=locale).json["tests"][0]["name"] == "작은/1"
