"""Pitfalls that depend on the state of the judge or its machine, or that need more than a verdict checked."""

import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from judge.errors import ToolError
from judge.model import MIB, Verdict
from judge.packages import load_problem
from tests.conftest import require_tool
from tests.pitfalls.conftest import SETTINGS
from tests.pitfalls.harness import SUM, Case, check_case, judge_case, read_cases, said, write
from tests.sandbox.conftest import Stage

everywhere = pytest.mark.parametrize("setting", SETTINGS)
ADDER = '#include <stdio.h>\nint main() { int a, b; scanf("%d%d", &a, &b); printf("%d", a + b); }'
LANGUAGE_CASES = Path(__file__).parents[1] / "languages/cases"


@everywhere
def test_the_judges_own_memory_is_not_the_programs(open_judge, folder, setting):
    ballast = b"x" * (300 * MIB)
    check_case(open_judge(setting), Case({"a.c": ADDER}, memory_mib=64, at_most_mib=4), folder)
    assert psutil.Process().memory_info().rss > len(ballast)


@everywhere
@pytest.mark.parametrize("call", ['symlink("<<PROBLEM>>/1.ans", "out.txt")', 'mkfifo("out.txt", 0666)'])
def test_an_output_file_that_is_not_a_file(open_judge, folder, setting, call):
    source = f"#include <sys/stat.h>\n#include <unistd.h>\nint main() {{ return {call}; }}"
    problem = {"problem.yaml": "tests: [1.in]\noutput_file: out.txt"}
    check_case(open_judge(setting), Case({"a.c": source}, (Verdict.WA,), "out.txt", problem), folder)


@everywhere
def test_nothing_passes_to_the_next_run(open_judge, folder, setting):
    source = """
        #include <stdio.h>
        int main() {
            char *paths[] = {"note", "/tmp/judge-test-note", "/dev/shm/judge-test-note"};
            for (int i = 3; i--;) if (fopen(paths[i], "r")) return 1;
            for (int i = 3; i--;) fopen(paths[i], "w");
            puts("3");
        }
    """
    judge = open_judge(setting)
    for _ in range(2):
        check_case(judge, Case({"a.c": source}), folder)


@everywhere
def test_a_dead_launcher_is_a_judge_error_and_the_next_submission_works(open_judge, folder, setting):
    others = set(psutil.Process().children(recursive=True))
    judge = open_judge(setting)
    sleeper = Case({"a.c": "#include <unistd.h>\nint main() { sleep(60); }"}, time_s=30)

    def started():
        found = set(psutil.Process().children(recursive=True)) - others
        try:
            return {each: each.name() for each in found}
        except psutil.NoSuchProcess:
            return {}

    with ThreadPoolExecutor() as pool:
        result = pool.submit(judge_case, judge, sleeper, folder)
        Stage.until(lambda: "main" in started().values())
        [run] = [process for process, name in started().items() if name == "main"]
        for launcher in reversed([each for each in run.parents() if each in started()]):
            try:
                launcher.kill()
            except psutil.NoSuchProcess:
                continue
    assert result.result().verdict is Verdict.JE
    assert "launcher" in said(result.result())
    check_case(judge, Case({"a.c": ADDER}), folder)


FULL_DISK = """
import os, sys
from pathlib import Path
from judge.grading import Judge
from judge.sandbox import Level
from tests.pitfalls.harness import Case, judge_case, said

level, disk, folder = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
source = 'int main() { return fprintf(fopen("notes", "w"), "%100000d", 1) < 0 || puts("3") < 0; }'
case = Case({"a.c": "#include <stdio.h>\\n" + source})
with Judge(sandbox=Level(level)) as judge:
    if sys.argv[4] == "built":
        judge_case(judge, case, folder)
    room = os.statvfs(disk)
    (disk / "filler").write_bytes(bytes(room.f_bavail * room.f_frsize))
    result = judge_case(judge, case, folder)
    print(result.verdict.value, " ".join(said(result).split()))
    (disk / "filler").unlink()
    print(judge_case(judge, case, folder).verdict.value)
"""


@pytest.mark.parametrize(
    ("level", "variable", "stage"),
    [
        ("full", "JUDGE_HOME", "new"),
        ("landlock", "JUDGE_HOME", "new"),
        ("landlock", "TMPDIR", "new"),
        ("landlock", "TMPDIR", "built"),
    ],
)
def test_a_full_disk_is_a_judge_error_and_the_next_submission_works(folder, level, variable, stage):
    """The disk is a small tmpfs in a mount namespace of the test's own."""
    require_tool("unshare")
    (disk := folder / "disk").mkdir()
    command = [
        *("unshare", "--user", "--map-root-user", "--mount", "sh", "-c"),
        *('mount -t tmpfs -o size=24m tmpfs "$0" && exec "$@"', disk),
        *(sys.executable, "-c", FULL_DISK, level, disk, folder, stage),
    ]
    env = os.environ | {"JUDGE_HOME": str(folder / "home"), variable: str(disk)}
    done = subprocess.run(command, env=env, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    full, freed = done.stdout.splitlines()
    assert full.startswith("JE") and ("space" in full or "full" in full), full
    assert freed == "AC"


@pytest.mark.parametrize(
    ("mount", "variable", "level", "verdict", "words"),
    [("tmpfs -o noexec", "JUDGE_HOME", "full", "JE", "noexec"), ("ramfs", "TMPDIR", "none", "AC", "")],
)
def test_a_disk_that_runs_nothing_or_has_no_size(folder, home, mount, variable, level, verdict, words):
    require_tool("unshare")
    write(folder, SUM | {"a.c": ADDER})
    (disk := folder / "disk").mkdir()
    command = [
        *("unshare", "-Urm", "sh", "-c", f'mount -t {mount} disk "$0" && exec "$@"', disk),
        *(sys.executable, "-m", "judge", "run", folder, folder / "a.c", "--sandbox", level),
    ]
    env = os.environ | {"JUDGE_HOME": str(home), variable: str(disk)}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.stdout.startswith(verdict) and words in done.stdout, done


def test_a_cache_whose_path_runtimes_would_split_is_refused(cli, tmp_path):
    write(tmp_path / "sum", SUM)
    write(tmp_path, {"a.py": "print(3)"})
    done = cli("run", "sum", "a.py", env={"JUDGE_HOME": str(tmp_path / "12:30")})
    assert done.returncode == 2 and "Set JUDGE_HOME" in done.stderr


def under_a_hard_stack_limit():
    resource.setrlimit(resource.RLIMIT_STACK, (8 * MIB, 8 * MIB))


@pytest.mark.parametrize(
    ("language", "level"),
    [("c", "full"), ("cpp", "landlock"), ("python", "full"), ("rust", "landlock"), ("javascript", "full")],
)
def test_deep_recursion_under_a_hard_stack_limit(cli, tmp_path, language, level):
    require_tool({"rust": "rustc", "javascript": "node"}.get(language, "cc"))
    files = read_cases(LANGUAGE_CASES / f"{language}.yaml")["deep recursion"].files
    write(tmp_path / "sum", SUM)
    write(tmp_path, files)
    done = cli("run", "sum", *files, "--sandbox", level, "--json", preexec_fn=under_a_hard_stack_limit)
    assert done.json["verdict"] == "AC", done.stdout


def test_a_crash_that_the_stack_limit_may_have_caused_is_not_the_programs(cli, tmp_path):
    """Nothing can be preloaded into a static program."""
    if (
        subprocess.run(["sh", "-c", "ulimit -s 8192; ulimit -Hs unlimited"], capture_output=True).returncode
        == 0
    ):
        expected = "AC"  # a privileged judge lifts the limit
    else:
        expected = "JE"
    config = "languages: {c: {compile: '{executable} -static -o main {sources}'}}"
    deep = read_cases(LANGUAGE_CASES / "c.yaml")["deep recursion"].files
    write(tmp_path / "sum", SUM)
    write(tmp_path, {**deep, "null.c": "int main() { *(volatile int *)0 = 1; }", "config.yaml": config})
    done = cli("run", "sum", "a.c", "--json", preexec_fn=under_a_hard_stack_limit)
    assert done.json["verdict"] == expected
    assert expected == "AC" or "ulimit -Hs" in done.json["tests"][0]["message"]
    assert cli("run", "sum", "null.c", "--json", preexec_fn=under_a_hard_stack_limit).json["verdict"] == "RTE"


@pytest.mark.parametrize("printed", ["b'\\xfe'", "('x' + '한' * 100000).encode()"])
def test_every_view_renders_output_that_is_not_whole_text(cli, tmp_path, printed):
    write(tmp_path / "sum", SUM)
    write(tmp_path, {"a.py": f"open(1, 'wb').write({printed})"})
    shown = cli("run", "sum", "a.py", "--html", "a.html")
    assert (shown.returncode, shown.stdout[:2]) == (1, "WA")
    assert "WA" in (tmp_path / "a.html").read_text("utf-8")
    assert cli("run", "sum", "a.py", "--json").json["verdict"] == "WA"


@everywhere
def test_a_validator_is_strict_and_says_where(open_judge, folder, setting):
    places = {"1 -0\n": 3, "1 007\n": 3, "1 2 \n": 4, "1 2": 4, "1  2\n": 3, "+1 2\n": 1}
    validator = "def validate(input):\n    input.integer()\n    input.integer()\n    input.end_line()"
    files = {"problem.yaml": "tests: ['*.in']", "validator.py": validator}
    for number, text in enumerate(places):
        files |= {f"t{number}.in": text, f"t{number}.ans": "3"}
    judge = open_judge(setting)
    with pytest.raises(ToolError) as raised:
        judge.generate(load_problem(write(folder, files), judge.config))
    for fault, column in zip(str(raised.value).splitlines(), places.values(), strict=True):
        assert f"line 1, column {column}" in fault
