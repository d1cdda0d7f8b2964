"""Fixtures for tests that queue and judge submissions. conftest.py loads them once Django is set up."""

import os
from pathlib import Path

import pytest
from django.conf import settings

from judge.server import throttle
from judge.server.judging import submitting
from judge.server.models import Worker
from judge.server.problems import editing
from tests.conftest import write_files
from tests.server.postgres import Postgres, programs_folder
from tests.server.queue.processes import WorkerProcess
from tests.server.queue.sums import HACKABLE


@pytest.fixture
def add_problem(contest, tmp_path_factory):
    def add(files):
        return editing.add_problem(contest, write_files(tmp_path_factory.mktemp("package") / "sum", files))

    return add


@pytest.fixture
def problem(add_problem):
    return add_problem(HACKABLE)


@pytest.fixture
def ada(make_user):
    return make_user("ada")


@pytest.fixture
def send(problem, ada, monkeypatch):
    """Submits, past any rate limit, and gives the judgement."""
    monkeypatch.setattr(throttle.Limit, "spend", lambda self, who: None)

    def submit(source, user=ada, name="sum.py", **options):
        problem.refresh_from_db()
        return submitting.submit(user, problem, {name: source.encode()}, **options).judgements.get()

    return submit


@pytest.fixture
def make_worker(db):
    """Only the row: the test plays the worker's part."""

    def make(name, languages=("python",), **fields):
        return Worker.objects.create(name=name, languages=list(languages), **fields)

    return make


@pytest.fixture
def site_home(db):
    """The JUDGE_HOME of the site that the tests' own process uses."""
    home = Path(settings.DATABASES["default"]["NAME"]).parent.parent
    if not (home / "cache").exists():
        (home / "cache").symlink_to(Path(os.environ["JUDGE_HOME"], "cache"))
    return home


@pytest.fixture
def start_worker(site_home):
    started = []

    def start(*args, **env):
        started.append(WorkerProcess(site_home, *args, env=env))
        return started[-1]

    yield start
    for worker in started:
        worker.kill()


@pytest.fixture(scope="session")
def postgres():
    if not programs_folder():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with Postgres() as server:
        yield server
