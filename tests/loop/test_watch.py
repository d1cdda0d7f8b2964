import json
import time

import psutil
import pytest

from judge.atomic_write import write_atomically
from tests.conftest import write_files
from tests.loop.running import RIGHT, running

pytestmark = pytest.mark.slow

TESTS = {"1.in": "1 2\n", "1.out": "3\n", "2.in": "2 2\n", "2.out": "4\n"}


def test_each_save_of_a_source_module_test_or_setting_is_judged(tmp_path, home):
    write_files(tmp_path, TESTS | {"sol.py": "print(3)"})
    with running(tmp_path, home, "run", "sol.py", "--watch") as watcher:

        def after(name, text):
            write_atomically(tmp_path / name, text.encode())  # by renaming, as many editors do
            return watcher.until("Waiting for a save")

        assert "WA on test 2" in watcher.until("Waiting for a save")
        write_files(tmp_path, {".sol.py.swp": "", "notes.txt": "", "out.txt": ""})
        assert "CE Compile error" in after("sol.py", "print(")
        assert "WA on test 2" in after("sol.py", "print(0)")  # test 1 fails too, but 2 failed last
        assert "ModuleNotFoundError" in after("sol.py", "import mine")
        assert "WA on test 1" in after("mine.py", "print(4)")
        assert "AC Accepted" in after("mine.py", RIGHT)
        assert "has no answer" in after("tests/3.in", "5 5")
        assert "WA on test tests/3" in after("tests/3.ans", "11")
        assert "config.yaml:1" in after("config.yaml", "limits: {time_s: x}")
        assert "of 7 s" in after("config.yaml", "limits: {time_s: 7}")
        (tmp_path / "sol.py").unlink()
        assert "no such file" in watcher.until("Waiting for a save")
        assert "WA on test tests/3" in after("sol.py", RIGHT)
        assert watcher.interrupt() == 130
    assert not (home / "records").exists()


def test_a_newer_save_drops_the_run(tmp_path, home):
    write_files(tmp_path, TESTS | {"sol.py": "import time; time.sleep(1000)"})
    with running(tmp_path, home, "run", "sol.py", "--watch", "--json", "--time-limit", 500) as watcher:
        process = psutil.Process(watcher.process.pid)
        while not (sleepers := [each for each in process.children(True) if _is_solution(each)]):
            assert watcher.process.poll() is None
            time.sleep(0.1)
        write_atomically(tmp_path / "sol.py", RIGHT.encode())
        assert json.loads(watcher.until(r"\}\n"))["verdict"] == "AC"
        assert psutil.wait_procs(sleepers, timeout=30)[1] == []


def _is_solution(process):
    try:
        return "-B" in process.cmdline()
    except psutil.Error:
        return False
