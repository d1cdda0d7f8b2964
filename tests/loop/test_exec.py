import os

import pytest

from tests.conftest import write_files
from tests.loop.running import RIGHT, running

ECHO = """
    #include <stdio.h>
    int main() { for (int n; scanf("%d", &n) == 1;) printf("twice: %d\\033[2J\\n", 2 * n); }
"""


def test_a_file_or_a_pipe_gives_the_same_whole_output(cli, tmp_path):
    source = "import sys\nprint(sys.stdin.buffer.read())\nprint('x' * 200000)\n"
    source += "print('y' * 200000, file=sys.stderr)"
    write_files(tmp_path, {"sol.py": source, "x.in": b"\xef\xbb\xbf1\r\n2\r\n"})
    with (tmp_path / "x.in").open() as file:
        runs = [cli("exec", "sol.py", stdin=file), cli("exec", "sol.py", "--input", "x.in")]
    for done in (*runs, cli("exec", "sol.py", input="\ufeff1\r\n2\r\n")):
        assert (done.returncode, done.stdout) == (0, f"b'1\\n2\\n'\n{'x' * 200000}\n")
        assert done.stderr.startswith(f"{'y' * 200000}\nTime ")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import os; os.abort()", "sol.py was killed by SIGABRT"),
        ("while True: pass", "time limit of 0.3 s"),
        ("import time; time.sleep(60)", "was idle"),
        ("while True: print('x' * 99999)", "output limit of 1 MiB"),
        ("print(", "CE Compile error"),
    ],
)
def test_any_other_ending_exits_with_1(cli, tmp_path, source, said):
    write_files(tmp_path, {"sol.py": source, "config.yaml": "limits: {output_mib: 1}"})
    done = cli("exec", "sol.py", "--time-limit", 0.3, input="")
    assert done.returncode == 1 and said in done.stderr


def test_json(cli, tmp_path):
    result = cli("exec", write_files(tmp_path, {"sol.py": RIGHT}) / "sol.py", "--json", input="1 2").json
    assert result.items() >= {"ok": True, "output": "3\n", "stderr": "", "exit_code": 0}.items()


@pytest.mark.slow
def test_at_the_keyboard_each_line_is_answered_without_a_flush(tmp_path, home):
    keyboard, _ = terminal = os.openpty()
    with running(write_files(tmp_path, {"sol.c": ECHO}), home, "exec", "sol.c", terminal=terminal) as program:
        program.until("Ctrl-D")
        for number in (4, 21):
            os.write(keyboard, b"%d\n" % number)
            program.until(rf"twice: {2 * number}␛\[2J")
        os.write(keyboard, b"\x04")
        program.until("Time")
        assert program.process.wait(60) == 0
    for end in terminal:
        os.close(end)


@pytest.mark.slow
def test_it_ends_with_the_program_though_the_input_stays_open(tmp_path, home):
    with running(write_files(tmp_path, {"sol.py": RIGHT}), home, "exec", "sol.py") as program:
        os.write(program.process.stdin.fileno(), b"1 2\n")
        assert program.until("Time") == "3\nTime" and program.process.wait(60) == 0
