"""Fixtures for every test. All tests share one JUDGE_HOME, so a program is compiled only once."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "judge", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("judge")

ROOT = Path(__file__).resolve().parent.parent
# Each of these starts programs: the sandbox and compilers, the `judge` command, a browser or PostgreSQL.
SLOW_FIXTURES = {"engine", "cli", "sandbox_tools", "public_tools", "start_worker", "chromium", "postgres"}


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="run only the quick tests that start no program")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
    if config.option.fast:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session", autouse=True)
def _no_programs_if_fast(pytestconfig):
    """With --fast, a test that is not marked slow is skipped as soon as it starts a program."""

    def skip_on_start(event, arguments):
        if event in ("subprocess.Popen", "os.posix_spawn", "os.fork") and "PYTEST_CURRENT_TEST" in os.environ:
            pytest.skip("starts a program")

    if pytestconfig.option.fast:
        sys.addaudithook(skip_on_start)


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "slow: takes a second or more, or starts programs; --fast leaves it out"
    )
    # A shell's background job ignores Ctrl-C, and so would every command that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if "PYTEST_XDIST_WORKER" in os.environ:
        return
    os.environ.pop("JUDGE_CONFIG", None)
    # JUDGE_TEST_HOME keeps the cache from one run of the tests to the next.
    os.environ["JUDGE_HOME"] = os.environ.get("JUDGE_TEST_HOME") or tempfile.mkdtemp(prefix="judge-tests-")
    if "JUDGE_TEST_HOME" not in os.environ:
        config.add_cleanup(lambda home=os.environ["JUDGE_HOME"]: shutil.rmtree(home, ignore_errors=True))


def require_tool(name):
    """Skips the test where an optional tool is missing, except in CI."""
    if shutil.which(name) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def write_files(folder, files):
    """Writes `files`, by relative name. Text is dedented; bytes are written as they are."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(data)
    return Path(folder)


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def home(tmp_path_factory):
    """A JUDGE_HOME of the test's own, for records and sites. Its cache is the shared one."""
    shared = Path(os.environ["JUDGE_HOME"], "cache")
    shared.mkdir(0o700, parents=True, exist_ok=True)
    folder = tmp_path_factory.mktemp("home")
    (folder / "cache").symlink_to(shared)
    return folder


@pytest.fixture
def cli(tmp_path, home):
    """Runs the real command in `tmp_path`: `cli("run", ...)` has returncode, stdout, stderr and json."""

    def run(*args, cwd=tmp_path, env=None, **options):
        command = [sys.executable, "-m", "judge", *map(str, args)]
        environment = {**os.environ, "JUDGE_HOME": str(home), **(env or {})}
        done = subprocess.run(
            command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300, **options
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        return Finished(done.args, done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def engine():
    """A judge.grading.Judge with two jobs."""
    from judge.grading import Judge

    with Judge(jobs=2) as judge:
        yield judge


@pytest.fixture
def grade(engine, tmp_path_factory):
    """`grade(problem, {"sol.py": source}, run_all=True)` gives the SubmissionResult, in this process.

    The problem is a name, a path, or files by name; so is the submission, except for the name.
    """
    from judge.api import read_submission
    from judge.grading import Options
    from judge.packages import load_problem

    def as_path(given, name):
        return write_files(tmp_path_factory.mktemp(name) / name, given) if isinstance(given, dict) else given

    def run(problem, submission, language=None, **options):
        path = as_path(submission, "submission")
        if isinstance(submission, dict) and len(submission) == 1:
            path /= next(iter(submission))
        loaded = load_problem(as_path(problem, "problem"), engine.config)
        return engine.run(loaded, read_submission(path, language), Options(**options))

    return run
