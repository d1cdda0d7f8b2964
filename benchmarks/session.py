"""200 calls of `judge.run` on one problem, beside 200 calls through one `judge.Session`.

Each call judges a new Python source on three tests.
"""

from itertools import count
from pathlib import Path

from timing import CHECKOUTS, SUM_PY, alternating, in_scratch_folder, write, write_sums

CALLS = 200
ROUNDS = 2
TARGET_SPEED_UP = 3
CALLER = """
import judge, pathlib, sys
run = judge.Session().run if sys.argv[1] == "session" else judge.run
for source in pathlib.Path(sys.argv[2]).iterdir():
    assert run("sums", source).verdict == "AC"
if sys.argv[1] == "session":
    run.__self__.close()
"""


def main() -> None:
    folders = (f"sources{number}" for number in count())

    def new_sources(calls: int) -> str:
        folder = next(folders)
        for number in range(calls):
            write(f"{folder}/sum{number}.py", f"{SUM_PY}# {folder} {number}\n")
        return folder

    with in_scratch_folder():
        write_sums(Path("sums"), 3)
        ways = [(CHECKOUTS[0], "session"), *((checkout, "plain") for checkout in CHECKOUTS)]
        for checkout, way in ways:
            checkout.run("python", "-c", CALLER, way, new_sources(1))  # fills its caches
        ready = [new_sources(CALLS) for _ in range(ROUNDS * len(ways))]
        works = [lambda c=each, w=way: c.run("python", "-c", CALLER, w, ready.pop()) for each, way in ways]
        session, *plain = alternating(*works, repeats=ROUNDS)
    print(f"{'judge, session':15}{session}")
    for checkout, timing in zip(CHECKOUTS, plain, strict=True):
        label, speed_up = f"{checkout.name}, plain", timing.wall_s / session.wall_s
        print(f"{label:15}{timing} {speed_up:4.1f} times as long, at least {TARGET_SPEED_UP}")


if __name__ == "__main__":
    main()
