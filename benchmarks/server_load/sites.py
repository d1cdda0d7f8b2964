"""What the site's benchmarks share: their homes, and how they report."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from judge.folders import cache_folder


@contextmanager
def new_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        cache_folder().mkdir(parents=True, exist_ok=True)
        Path(folder, "cache").symlink_to(cache_folder())
        yield Path(folder)


def timed_s(work: Callable[..., object], *args: object, **options: object) -> float:
    began = time.monotonic()
    work(*args, **options)
    return time.monotonic() - began


def report(label: str, figure: str, target: str = "") -> None:
    print(f"  {label:<36}{figure:<58}{target and f'target: {target}'}".rstrip(), flush=True)


def times_base(figures: Sequence[float], form: str) -> str:
    """This checkout's figure and, if there is a second, how it compares with that of JUDGE_BASE."""
    own, *base = figures
    return form.format(own) + "".join(
        f", {own / each:.2f} times the base's {form.format(each)}" for each in base
    )
