"""1,000 submissions on PostgreSQL, while workers, the web server and the database fail in turn.

Usage: python -m benchmarks.faults [SUBMISSIONS [SEED]]. It takes a few minutes, as it waits out real
timeouts. It exits with 1 if a target is missed.
"""

import signal
import sys
import tempfile
import time

from tests.server.postgres import Postgres
from tests.server.queue.faults import Drill

FAULTS = ["kill_worker"] * 4 + ["pause_worker"] + ["restart_web", "restart_database"] * 2
TAKEOVER_TARGET_S = 30


def main(submissions=1000, seed=1):
    with (
        Postgres(durable=True) as postgres,
        tempfile.TemporaryDirectory(prefix="judge-faults-") as folder,
        Drill(postgres, folder, submissions=submissions, seed=seed, workers=4) as drill,
    ):
        drill.open()
        started_s = time.monotonic()
        drill.play(FAULTS)
        print(f"{len(drill.sent):,} acknowledged in {time.monotonic() - started_s:.0f} s, through:")
        print("  " + ", ".join(f"{FAULTS.count(each)} x {each}" for each in dict.fromkeys(FAULTS)))
        [(repeated,)] = drill.query("SELECT count(*) FROM server_judgement WHERE attempt > 1")
        print(f"{repeated} of them taken over")
        figures = {kind: (len(found), 0) for kind, found in drill.faults().items()}
        figures["slowest takeover, s"] = round(max(drill.takeovers_s), 1), TAKEOVER_TARGET_S
    for name, (value, target) in figures.items():
        print(f"{name:<38}{value:>6}   target: at most {target}")
    return int(any(value > target for value, target in figures.values()))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that nothing is left running
    sys.exit(main(*map(int, sys.argv[1:])))
