import os
import subprocess
import sys

from tests.conftest import ROOT


def test_changes_made_at_once_on_postgresql_neither_deadlock_nor_miscount(postgres, home, tmp_path):
    env = {**os.environ, "JUDGE_HOME": str(home), "JUDGE_DATABASE_URL": postgres.create_database()}
    command = [sys.executable, "-m", "tests.server.storage.races", tmp_path]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
