"""Runs tests in parallel before the scorer asks for them, and cancels those that it then skips."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from judge.execution.waiting import awaited
from judge.model import Group, TestCase, TestResult
from judge.sandbox import Run


@contextmanager
def workers(count: int) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(count)
    interrupted = False
    try:
        yield pool
    except (KeyboardInterrupt, SystemExit):
        interrupted = True  # closing the sandbox ends the work in flight; waiting here would hold that up
        raise
    finally:
        pool.shutdown(wait=not interrupted, cancel_futures=True)


class CalledOff(Exception):
    """The test's result is no longer wanted."""


class Cancellation:
    """Lets another thread end a test's run."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._run: Run | None = None
        self._cancelled = False

    def watch(self, run: Run) -> None:
        with self._lock:
            self._run = run
            if self._cancelled:
                run.kill()

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            if self._run is not None:
                self._run.kill()

    def raise_if_cancelled(self) -> None:
        if self._cancelled:
            raise CalledOff


class Schedule:
    """Used by one thread. Tests start in order, a bounded distance ahead of the one waited for."""

    _LOOKAHEAD = 256

    def __init__(
        self, root: Group, pool: ThreadPoolExecutor, grade: Callable[[TestCase, Cancellation], TestResult]
    ) -> None:
        self._pool, self._grade = pool, grade
        self._places = Counter(test.name for test in root.tests())
        # A test in several groups runs once. It gets its highest points, as a checker's are out of those.
        self._highest_worth = {test.name: test for test in sorted(root.tests(), key=lambda test: test.points)}
        self._upcoming = root.tests()
        self._started: dict[str, tuple[Future[TestResult], Cancellation]] = {}
        self.results: dict[str, TestResult] = {}

    def result_of(self, test: TestCase) -> TestResult:
        if test.name not in self.results:
            self._start(test)
            while len(self._started) < self._LOOKAHEAD and (ahead := next(self._upcoming, None)):
                if self._places[ahead.name]:
                    self._start(ahead)
            self.results[test.name] = awaited(self._started[test.name][0])
            del self._started[test.name]
        return self.results[test.name]

    def skip(self, test: TestCase) -> None:
        self._places[test.name] -= 1
        if not self._places[test.name]:
            self._cancel(test.name)

    def close(self) -> None:
        for name in reversed(list(self._started)):
            self._cancel(name)

    def _start(self, test: TestCase) -> None:
        if test.name not in self._started and test.name not in self.results:
            cancellation = Cancellation()
            self._started[test.name] = (
                self._pool.submit(self._grade, self._highest_worth[test.name], cancellation),
                cancellation,
            )

    def _cancel(self, name: str) -> None:
        if started := self._started.pop(name, None):
            started[0].cancel()
            started[1].cancel()
