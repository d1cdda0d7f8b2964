"""What `judge run` shows, and its flags for checking without a package."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import judge
from tests.conftest import require_tool, write_files
from tests.loop.running import RIGHT

SUM = {"1.in": "1 2\n", "1.out": "3\n", "2.in": "2 2\n", "2.out": "4\n", "sol.py": RIGHT}
EVEN = "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2)\n"
DOUBLER = """
    import sys
    secret = int(open(sys.argv[1]).read())
    print(secret, flush=True)
    sys.exit(int(input()) != 2 * secret)
"""


@pytest.mark.parametrize("settings", [{}, {"problem.yaml": "scoring: each"}], ids=["plain", "native"])
def test_an_input_with_no_answer_is_run_but_not_judged(cli, tmp_path, settings):
    write_files(tmp_path, SUM | settings | {"mine.in": "50 5\n", "bad.in": "x\n"})
    shown = cli("run", "sol.py")
    assert shown.returncode == 0 and "bad.in, mine.in have no answer" in shown.stderr
    assert "100/100" in shown.stdout and "1 │ 55" in shown.stdout and "ValueError" in shown.stdout
    result = cli("run", ".", "sol.py", "--json").json
    assert len(result["tests"]) == 2
    assert [(each["ok"], each["output"]) for each in result["unanswered"]] == [(False, ""), (True, "55\n")]
    with pytest.warns(UserWarning, match="has no answer"):
        assert len(judge.run(tmp_path, tmp_path / "sol.py").tests) == 2
    refused = cli("verify", ".")
    assert refused.returncode != 0 and "this input has no answer" in refused.stdout + refused.stderr


@pytest.mark.parametrize("flags", [[], ["--input", "mine.in"], ["--test", "mine"]])
def test_unanswered_inputs_alone_are_never_accepted(cli, tmp_path, flags):
    done = cli("run", "sol.py", *flags, cwd=write_files(tmp_path, {"sol.py": RIGHT, "mine.in": "50 5\n"}))
    assert (done.returncode, "1 │ 55" in done.stdout, "AC" in done.stdout) == (2, True, False)
    assert "nothing was judged" in done.stderr


@pytest.mark.parametrize(("input", "answer"), [("x.in", "x.out"), ("in7.txt", "ans7.txt")])
def test_own_input_takes_the_answer_beside_it(cli, tmp_path, input, answer):
    write_files(tmp_path, {"sol.py": RIGHT, f"own/{input}": "5 5\n", f"own/{answer}": "11\n"})
    assert 'expected "11", found "10"' in cli("run", "sol.py", "--input", f"own/{input}").stdout


def test_a_package_with_no_tests_takes_an_input_and_its_first_test(cli, tmp_path):
    files = {"problem.yaml": "time_limit: 1.5", "sol.py": RIGHT}
    folder = write_files(tmp_path / "sum", files)
    write_files(tmp_path, {"x.in": "1 2", "x.ans": "3"})
    assert "sum has no tests. Put 1.in" in cli("run", "sum/sol.py").stderr
    assert "has no tests" in cli("verify", folder).stdout
    assert cli("run", "sum/sol.py", "--input", "x.in", "--json").json["time_limit_s"] == 1.5
    assert cli("add", "sum/sol.py", "x.in").returncode == 0
    assert cli("run", "sum/sol.py").returncode == 0


def test_an_answer_that_may_be_the_programs_own_output_gets_a_warning(cli, tmp_path):
    write_files(tmp_path, {"sol.py": RIGHT, "input.txt": "1 2", "output.txt": "3"})
    assert "rename it to expected.txt" in cli("run", "sol.py").stderr
    (tmp_path / "output.txt").rename(tmp_path / "expected.txt")
    done = cli("run", "sol.py")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(("answer", "output"), [("YES", "Yes"), ("0.3333333", "0.33333333")])
def test_a_near_miss_names_the_option_that_accepts_it(cli, tmp_path, answer, output):
    write_files(tmp_path, {"1.in": "", "1.out": answer, "sol.py": f"print('{output}')"})
    option = re.search(r"add (--.*)\.", cli("run", "sol.py").stdout)[1]
    assert cli("run", "sol.py", *option.split()).returncode == 0


def test_samples_that_are_the_only_tests_are_counted_once(cli, tmp_path):
    write_files(tmp_path, {"problem.yaml": "", "samples/1.in": "1 2", "samples/1.ans": "3", "sol.py": RIGHT})
    assert cli("run", "sol.py").stdout.count("1 of 1 test passed") == 1
    write_files(tmp_path, {"mine.in": "2 2", "mine.ans": "4"})
    assert cli("run", "sol.py").stdout.count("1 of 1 test passed") == 2


def test_a_passing_run_shows_its_tests_warnings_and_standard_error(cli, tmp_path):
    source = """
        #include <stdio.h>
        #warning tidy up
        int main() { int a, b; scanf("%d %d", &a, &b); fprintf(stderr, "a=%d", a); printf("%d", a + b); }
    """
    done = cli("run", "sol.c", cwd=write_files(tmp_path, SUM | {"sol.c": source}))
    assert done.returncode == 0
    assert all(text in done.stdout for text in ("on 1.in, 2.in", "tidy up", "a=1", "2 tests wrote"))


def test_a_failure_shows_the_place_of_the_difference_and_names_the_whole_files(cli, tmp_path):
    answer = "".join(f"{number}\n" for number in range(900))
    source = "for n in range(900): print(n if n != 700 else '70\\u200b0')"
    checker = "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"
    write_files(tmp_path, {"1.in": "", "1.out": answer, "sol.py": source, "same.py": checker})
    for flags in ([], ["--checker", "same.py"]):
        shown = cli("run", "sol.py", *flags).stdout
        assert "700 │ 699\n  701 │ 70<U+200B>0\n" in shown and " 1 │ 0\n" not in shown
        output, expected = re.findall(r"all in (.*)\)", shown)
        assert (tmp_path / output).read_text() == answer.replace("700", "70\u200b0") and expected == "1.out"


def test_verbose_shows_every_dialogue_whole(cli, tmp_path):
    asker = "import sys\nopen(sys.argv[1])\nfor n in range(50): print(f'ask {n}.', flush=True); input()"
    files = {f"{n}.in": "" for n in range(5)} | {
        "i.py": asker,
        "sol.py": "for _ in range(50): input(); print('7' * 2000)",
    }
    shown = cli("run", "sol.py", "-v", "--interactor", "i.py", cwd=write_files(tmp_path, files)).stdout
    assert (shown.count("│ < ask 0."), shown.count("7" * 2000)) == (5, 250)


def test_an_unanswered_input_is_listed_but_never_graded(cli, tmp_path):
    write_files(tmp_path / "problems/sum", SUM | {"mine.in": "1 1"})
    write_files(tmp_path, {"class/ann/sum.py": RIGHT})
    assert [
        each.get("tests") for each in cli("list", "--json").json["problems"] if each["name"] == "sum"
    ] == [2]
    assert cli("report", "problems/sum", "--out", "pages").returncode == 0
    for command in (["grade", "class", "--out", "out"], ["archive", "add", "problems/sum"]):
        refused = cli(*command)
        assert (
            refused.returncode == 2 and "mine.in: this input has no answer" in refused.stdout + refused.stderr
        )


OVERFLOW = (
    '#include <stdio.h>\nint main() { int n, a[3]; scanf("%d", &n);\na[n % 7 ? 0 : 3] = 1; puts("yes"); }'
)
YES = {"brute.py": "print('YES')", "sol.py": "print('yes' if int(input()) % 7 else 'no')"}


@pytest.mark.parametrize(
    ("files", "flags", "verdict"),
    [
        (YES, ["--brute", "brute.py", "--ignore-case"], "WA"),
        (
            {"i.py": DOUBLER, "sol.py": "n = int(input())\nprint(2 * n if n % 7 else 1)"},
            ["--interactor", "i.py"],
            "WA",
        ),
        ({"sol.c": OVERFLOW}, ["--debug"], "RTE"),
    ],
)
def test_stress_takes_the_flags_of_run_and_its_replay_fails_too(cli, tmp_path, files, flags, verdict):
    write_files(
        tmp_path,
        files | {"gen.py": "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(1, 20))"},
    )
    found = cli("stress", list(files)[-1], "--gen", "gen.py", "--json", *flags).json
    assert (found["verdict"], int(found["input"]) % 7) == (verdict, 0)
    assert cli(*shlex.split(found["replay"])[1:]).returncode == 1


def test_verbose_cuts_nothing(cli, tmp_path):
    source = "import sys\nfor n in range(30000): print(f'step {n}.', file=sys.stderr)\nprint(input())"
    long = "7" * 500
    write_files(tmp_path, {"1.in": long, "1.out": "0", "2.in": "8", "2.out": "8", "sol.py": source})
    shown = cli("run", "sol.py", "--verbose").stdout
    assert (shown.count("step 15000."), shown.count(f"│ {long}\n"), "AC on test 2" in shown) == (2, 2, True)
    assert cli("run", "sol.py", "-v", "--json").json["tests"][1]["stderr"].count("\n") == 30000


@pytest.mark.parametrize(
    ("code", "is_hinted"),
    [
        ('freopen("x.in", "r", stdin); puts("0");', True),
        ('int n; fscanf(fopen("x.in", "r"), "%d", &n);', True),
        ('\n#ifndef ONLINE_JUDGE\nfreopen("x.in", "r", stdin);\n#endif\n', False),
        ('if (fopen("x.in", "r")) freopen("x.in", "r", stdin); puts("0");', False),
    ],
)
def test_a_file_is_blamed_only_where_it_is_really_opened(grade, code, is_hinted):
    result = grade(SUM, {"sol.c": f"#include <stdio.h>\nint main() {{ {code} }}"})
    assert result.verdict in ("WA", "RTE") and ("names the file x.in" in result.cause) is is_hinted


def test_empty_output_from_a_program_that_names_a_file_gets_a_hint(grade):
    source = '#include <stdio.h>\nint main() { freopen("cow.out", "w", stdout); puts("3"); }'
    assert "names the file cow.out" in grade(SUM, {"sol.c": source}).cause
    assert "names the file" not in grade(SUM, {"sol.py": '# open("cow.in")'}).cause


@pytest.mark.parametrize(
    ("files", "flags", "verdicts"),
    [
        ({"1.in": "", "1.out": "YES", "sol.py": "print('Yes')"}, ["--ignore-case"], ["AC"]),
        ({"1.in": "", "1.out": "1 2", "sol.py": "print('1\\n2')"}, ["--checker", "lines"], ["WA"]),
        (SUM | {"checker.py": EVEN, "mine.in": "1 1"}, ["--checker", "checker.py"], ["WA", "AC"]),
        ({"1.in": "1 1", "sol.py": RIGHT, "even.py": EVEN}, ["--checker", "even.py"], ["AC"]),
        (
            {"1.in": "2", "2.in": "3", "sol.py": "print(int(input()) ** 2)", "i.py": DOUBLER},
            ["--interactor", "i.py"],
            ["AC", "WA"],
        ),
    ],
)
def test_checking_without_a_package(cli, tmp_path, files, flags, verdicts):
    done = cli("run", "sol.py", "--all", "--json", *flags, cwd=write_files(tmp_path, files))
    assert [test["verdict"] for test in done.json["tests"]] == verdicts
    assert "not used" not in done.stderr


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["lone/a.py"], "found no tests for lone/a.py"),
        (["sol.py", "1.in"], "--input 1.in"),
        (["1.in", "sol.py"], "judge run sol.py --input 1.in"),
        (["sol.py", "lone/a.py"], "--brute lone/a.py"),
        (["nope", "sol.py", "--watch"], "no problem or folder named 'nope'"),
        (["slo.py"], "Did you mean 'sol.py'"),
        (["sol.py", "--checker", "1.in"], "--checker takes a source file"),
        (["sol.py", "--checker", "sol.py", "--ignore-case"], "sol.py decides here"),
        (["sol.py", "--watch", "--input", "-"], "must be a file"),
    ],
)
def test_slips_are_named(cli, tmp_path, args, said):
    done = cli("run", *args, cwd=write_files(tmp_path, SUM | {"lone/a.py": ""}))
    assert done.returncode == 2 and said in done.stderr


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("judge ex", {"plain,exec", "plain,export"}),
        ("judge show lo", {"plain,logo", "plain,long.py"}),
        ("judge run logo lo", {"file,lo"}),
        ("judge exec a --lang pyp", {"plain,pypy"}),
    ],
)
def test_completion(cli, tmp_path, line, expected):
    Path(tmp_path, "long.py").touch()
    env = {"_JUDGE_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert set(cli(env=env).stdout.split()) == expected


# These stand in for the functions that zsh has only while a key is being handled.
ZSH = """
    compdef() { completer=$1 }; _describe() { print -l ${(P)@[3]} }; compadd() { print -l ${(P)@[-1]} }
    eval "$(judge completion zsh)"
    words=(judge exec a --lang pyp) CURRENT=5; $completer; words=(judge show log) CURRENT=3; $completer
"""
FISH = "judge completion fish | source; complete -C 'judge exec a --lang pyp'; complete -C 'judge show log'"


@pytest.mark.slow
@pytest.mark.parametrize(("shell", "script"), [("zsh", ZSH), ("fish", FISH)], ids=["zsh", "fish"])
def test_the_shell_itself_completes(tmp_path, shell, script):
    require_tool(shell)
    write_files(tmp_path, {"bin/judge": f'#!/bin/sh\nexec "{sys.executable}" -m judge "$@"'})
    (tmp_path / "bin/judge").chmod(0o755)
    env = {**os.environ, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "HOME": str(tmp_path)}
    done = subprocess.run([shell, "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert re.findall(r"(?m)^\w+", done.stdout) == ["pypy", "logo"], done.stderr
