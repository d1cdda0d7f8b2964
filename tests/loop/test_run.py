"""What `judge run` shows, and its flags for checking without a package."""

import re
from pathlib import Path

import pytest

import judge
from tests.conftest import write_files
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
