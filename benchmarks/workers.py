"""The queue and its workers: the wait on an idle site, how busy a backlog keeps them, and their ceiling.

Usage: python benchmarks/workers.py [sqlite|postgresql]. Without an argument it measures both.
"""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from judge.server import bootstrap
from tests.conftest import write_files
from tests.server.live import wait_for
from tests.server.postgres import Postgres
from tests.server.queue.processes import WorkerProcess
from tests.server.queue.sums import RIGHT, SUM

EMPTY_JOBS = 300
ONE_SECOND_JOBS = 24
ONE_SECOND = '#include <stdio.h>\n#include <unistd.h>\nint main(void) { sleep(1); puts("3"); }\n'
# A whole worker but for the judging, which waits for the file `go` and then takes no time.
EMPTY_WORKER = """
import os, time
from judge.cli import main
from judge.grading import Judge

real_run, calibration = Judge.run, []

def run(self, problem, *args):
    if problem.name == "calibration":
        calibration.append(real_run(self, problem, *args))
    while problem.name != "calibration" and not os.path.exists("go"):
        time.sleep(0.01)
    return calibration[-1]

Judge.run = run
main()
"""


class Site:
    def __init__(self, home):
        bootstrap.setup(migrate=True)
        from judge.server.models import Contest, Judgement, User
        from judge.server.problems.editing import add_problem
        from judge.server.queue.engine import migrate_queue

        self.home = home
        self.judgements = Judgement.objects
        contest = Contest.objects.create(slug="bench", name="Benchmark", featured=True)
        self._user = User.objects.create(username="olga", role="organiser")  # who has no rate limit
        self._problem = add_problem(contest, write_files(home / "sum", SUM))
        migrate_queue()

    def submit(self, name, source):
        from judge.server.judging.submitting import submit

        return submit(self._user, self._problem, {name: source.encode()}).pk

    def settle(self, every_s=0.25):
        pending = self.judgements.filter(state__in=["queued", "running"])
        wait_for(lambda: not pending.exists(), "the verdicts", every_s=every_s)
        assert not self.judgements.exclude(verdict="AC").exists()

    @contextmanager
    def workers(self, count, slots, program=("-m", "judge")):
        started = [WorkerProcess(self.home, "worker", "--jobs", slots, program=program) for _ in range(count)]
        try:
            assert all(each.name for each in started)
            yield [psutil.Process(each.process.pid) for each in started]
        finally:
            for each in started:
                each.process.terminate()
            for each in started:
                each.process.wait()


def seconds(action):
    started_s = time.perf_counter()
    action()
    return time.perf_counter() - started_s


def cpu_s(processes):
    return sum(sum(each.cpu_times()[:2]) for each in processes if each.is_running())


def idle_wait(site):
    write_files(site.home, {"sum.py": RIGHT})
    command = [sys.executable, "-m", "judge", "run", "sum", "sum.py"]
    run_s = [
        seconds(lambda: subprocess.run(command, cwd=site.home, capture_output=True, check=True))
        for _ in range(5)
    ]
    site_s = [seconds(lambda: (site.submit("sum.py", RIGHT), site.settle(0.01))) for _ in range(9)]
    on_site, alone = statistics.median(site_s), statistics.median(run_s)
    print(f"  submit to verdict {on_site:.2f} s, judge run {alone:.2f} s   target: at most 0.5 s more")


def busy_share(site, slots):
    """From the first start to the last: after that, there is no backlog."""
    ids = [site.submit("sum.c", ONE_SECOND) for _ in range(ONE_SECOND_JOBS)]
    site.settle()
    spans = list(site.judgements.filter(submission__in=ids).values_list("started", "finished"))
    begin, end = sorted(start for start, _ in spans)[slots - 1], max(start for start, _ in spans)
    busy_s = sum(max(0, (min(finish, end) - max(start, begin)).total_seconds()) for start, finish in spans)
    print(f"  busy on one-second jobs: {busy_s / slots / (end - begin).total_seconds():.1%}   target: 90%")


def ceiling(site, postgres):
    def database():
        return postgres.processes() if postgres else []

    with site.workers(2, 4, ("-c", EMPTY_WORKER)) as workers:
        before = time.process_time(), cpu_s(database())
        taken_s = seconds(lambda: [site.submit("sum.py", RIGHT) for _ in range(EMPTY_JOBS)])
        web_ms = 1000 * (time.process_time() - before[0]) / EMPTY_JOBS
        workers_before_s = cpu_s(workers)
        judged_s = seconds(lambda: ((site.home / "go").touch(), site.settle(0.1)))
        worker_ms = 1000 * (cpu_s(workers) - workers_before_s) / EMPTY_JOBS
        database_ms = 1000 * (cpu_s(database()) - before[1]) / EMPTY_JOBS
    print(f"  jobs that do nothing: one thread stores {EMPTY_JOBS / taken_s:.0f} a second")
    print(f"  2 workers of 4 slots clear {EMPTY_JOBS / judged_s:.0f} a second")
    in_database = f", PostgreSQL {database_ms:.1f} ms" if postgres else ""
    print(f"  CPU for each: sender {web_ms:.1f} ms, worker {worker_ms:.1f} ms{in_database}")


def measure(database):
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="judge-workers-")))
        os.environ["JUDGE_HOME"] = str(home)
        os.environ.pop("JUDGE_DATABASE_URL", None)
        postgres = stack.enter_context(Postgres(durable=True)) if database == "postgresql" else None
        if postgres:
            os.environ["JUDGE_DATABASE_URL"] = postgres.create_database()
        print(database, flush=True)
        site = Site(home)
        with site.workers(1, 4):
            idle_wait(site)
            busy_share(site, 4)
        ceiling(site, postgres)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that nothing is left running
    if sys.argv[1:] in (["sqlite"], ["postgresql"]):
        measure(sys.argv[1])
    elif sys.argv[1:]:
        sys.exit(__doc__)
    else:
        for each in ("sqlite", "postgresql"):  # Django takes one database a process
            subprocess.run([sys.executable, __file__, each], check=True)
