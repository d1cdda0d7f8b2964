"""What a worker does apart from jobs: it measures its machine, and prepares problems."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone
from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.grading import Judge
from judge.server.models import Contest, ProblemVersion
from judge.server.problems import editing
from judge.server.worker import worker
from judge.server.worker.calibration import calibrate, find_languages
from tests.conftest import write_files
from tests.server.queue.sums import SUM, UNTIMED


def with_python(engine, **changes):
    languages = engine.config.languages
    changed = {"c": languages["c"], "python": replace(languages["python"], **changes)}
    return Judge(replace(engine.config, languages=changed))


def test_a_worker_without_python_has_no_calibration(engine):
    with with_python(engine, executable="no-such-python") as judge:
        assert (find_languages(judge), calibrate(judge)) == (["c", "outputs"], None)


def test_a_machine_that_fails_a_correct_program_is_refused(engine):
    with with_python(engine, run="{executable} -c 1/0") as judge, pytest.raises(JudgeError, match="gets RTE"):
        calibrate(judge)


def test_a_database_that_goes_away_during_the_start_is_named(db, engine, monkeypatch):
    def refuse():
        raise OperationalError("connection refused\nIs the server running?")

    monkeypatch.setattr(worker, "calibrate", lambda judge: None)
    monkeypatch.setattr(worker.engine, "migrate_queue", refuse)
    with pytest.raises(UsageError, match=r"cannot use the site's database: connection refused$"):
        worker.Service(engine).start()


def test_limits_are_derived_at_once_and_tests_made_before_the_start(
    contest, add_problem, engine, tmp_path, monkeypatch
):
    made = []
    monkeypatch.setattr(worker, "calibrate", lambda judge: None)
    monkeypatch.setattr(engine, "generate", lambda problem: made.append(problem.name))
    service = worker.Service(engine)
    add_problem(SUM)
    editing.add_problem(contest, write_files(tmp_path / "untimed", UNTIMED))
    service._prepare()
    assert made == ["untimed"]
    assert not ProblemVersion.objects.filter(time_limit_pending=True).exists()

    Contest.objects.filter(featured=True).update(start=timezone.now() + timedelta(hours=1))
    service._prepare(), service._prepare()
    assert made == ["untimed", "sum"]
    add_problem({**SUM, "cases/1.ans": "0\n"})
    service._prepare()
    assert made == ["untimed", "sum", "sum"]
