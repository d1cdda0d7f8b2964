"""Real worker processes, on SQLite."""

import signal
import time
from contextlib import suppress
from datetime import timedelta

import psutil
import pytest
from click.testing import CliRunner
from django.db.models import Q
from django.utils import timezone

from judge.cli import main
from judge.errors import SandboxError
from judge.sandbox import Level, sandbox
from judge.server.models import Contest, Judgement, Worker
from judge.server.monitoring.health import queue_status
from judge.server.problems import editing
from judge.server.queue.upkeep import take_back_from_lost_workers
from judge.server.worker.embedded import embedded_workers
from tests.conftest import write_files
from tests.server.live import wait_for
from tests.server.queue.sums import RIGHT, SUM

SLOW = f"import time\ntime.sleep(1.5)\n{RIGHT}"


def await_row(judgement, **fields):
    return wait_for(Judgement.objects.filter(pk=judgement.pk, **fields).first, str(fields))


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def test_a_worker_takes_its_languages_shows_progress_and_drains(send, add_problem, start_worker, tmp_path):
    add_problem({**SUM, "cases/2.in": "1 1\n", "cases/2.ans": "2\n"})
    (tmp_path / "config.yaml").write_text("languages: {c: {executable: no-such-compiler}}")
    foreign, slow, left = send("int main() {}", name="sum.c"), send(SLOW), send(RIGHT)
    worker = start_worker("--jobs", 1, "--name", "lab", JUDGE_CONFIG=str(tmp_path / "config.yaml"))
    assert worker.name.startswith("lab-")

    assert await_row(slow, progress=["AC"]).tests_total == 2
    assert [job.missing for job in queue_status().jobs if job.reason] == [("c",)]
    worker.signal(signal.SIGTERM)
    assert worker.process.wait(120) == 0, worker.log
    assert [Judgement.objects.get(pk=each.pk).verdict for each in (foreign, slow, left)] == ["", "AC", ""]
    [status] = queue_status().workers
    assert (status.state, status.worker.judged) == ("stopped", 1)
    assert status.worker.calibration_s > 0


def test_a_worker_prepares_tests_and_charges_no_pause_to_the_contestant(
    send, add_problem, contest, make_user, start_worker, tmp_path
):
    add_problem({**SUM, "problem.yaml": SUM["problem.yaml"].replace("time_limit: 5", "time_limit: 0.5")})
    broken = {**SUM, "validator.py": "def validate(input): input.integer('n', 7, 7)\n"}
    editing.add_problem(contest, write_files(tmp_path / "broken", broken))
    Contest.objects.filter(featured=True).update(start=timezone.now() + timedelta(hours=1))
    worker = start_worker("--jobs", 1)
    wait_for(lambda: "broken cannot be prepared" in worker.log, "the warning")

    judgement = send(f"import time\ntime.sleep(0.8)\n{RIGHT}", make_user("olga", role="organiser"))
    wait_for(Judgement.objects.filter(Q(stage="judging") | Q(state="done")).exists, "the run")
    family = [root := psutil.Process(worker.process.pid), *root.children(recursive=True)]
    try:
        signal_all(family, signal.SIGSTOP)
        time.sleep(2.2)  # past the wall limit
    finally:
        signal_all(family, signal.SIGCONT)
    assert await_row(judgement, state="done").verdict == "AC"


def test_a_second_signal_leaves_the_work_to_others(send, start_worker):
    judgement = send("import time\ntime.sleep(10)\n")
    worker = start_worker("--jobs", 1)
    await_row(judgement, state="running")
    worker.signal(signal.SIGINT)
    wait_for(lambda: "Ask again" in worker.log, "the first signal")
    worker.signal(signal.SIGINT)
    assert worker.process.wait(120) == 1
    take_back_from_lost_workers()
    assert Judgement.objects.get().state == "queued"


def test_an_embedded_worker_is_restarted_and_takes_over(send, site_home, monkeypatch):
    monkeypatch.setenv("JUDGE_HOME", str(site_home))
    monkeypatch.setenv("JUDGE_WORKER_TIMEOUT", "2")
    with embedded_workers(1, None):
        judgement = send(SLOW)
        await_row(judgement, state="running")
        children = [each for each in psutil.Process().children() if each.status() != psutil.STATUS_ZOMBIE]
        [child] = [each for each in children if "--embedded" in each.cmdline()]
        child.kill()
        await_row(judgement, attempt=2)
    assert Judgement.objects.get().verdict == "AC"
    assert [bool(each.stopped) for each in Worker.objects.order_by("pk")] == [False, True]


def test_nothing_is_judged_without_isolation(monkeypatch):
    monkeypatch.setattr(sandbox, "_strongest_level", lambda: Level.NONE)
    with pytest.raises(SandboxError, match="cannot isolate"), embedded_workers(1, None):
        pass
    refused = CliRunner().invoke(main, ["worker"])
    assert (refused.exit_code, "cannot isolate" in refused.stderr) == (3, True)
