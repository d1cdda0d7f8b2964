"""Cases come in random order, to catch solutions that keep stale data from an earlier, larger case."""

from collections.abc import Iterator
from itertools import product

from judge.kit import Rng

Case = tuple[int, int, int]
Lines = Iterator[object]

MOST_CASES = 100
LONGEST_SIDE = 100


def every_start(rng: Rng, largest: int, part: int) -> Lines:
    """Splits all cases with n up to `largest` into tests, and makes one of these, counting from 1."""
    cases = [(n, r, c) for n in range(1, largest + 1) for r, c in product(range(1, n + 1), repeat=2)]
    return _lines(rng, cases[(part - 1) * MOST_CASES : part * MOST_CASES])


def every_size(rng: Rng, where: str) -> Lines:
    return _lines(rng, [_case(rng, n, where) for n in range(1, LONGEST_SIDE + 1)])


def random(rng: Rng, smallest: int, largest: int, where: str) -> Lines:
    return _lines(rng, [_case(rng, n, where) for n in rng.integers(MOST_CASES, smallest, largest)])


def impossible(rng: Rng, smallest: int, largest: int) -> Lines:
    """Each odd n from `smallest` to `largest`, with one start on the border and one anywhere."""
    choices = product(range(smallest, largest + 1, 2), ["border", "anywhere"])
    return _lines(rng, [_case(rng, n, where, possible=False) for n, where in choices])


def landmarks(rng: Rng, n: int) -> Lines:
    """The starts around the corners, the middles of the sides and the centre."""
    places = [1, 2, 3, *range(n // 2 - 1, n // 2 + 3), n - 2, n - 1, n]
    return _lines(rng, [(n, r, c) for r, c in product(places, repeat=2)])


def stress(rng: Rng, size: int) -> Lines:
    sides = rng.integers(rng.integer(1, min(size, 3)), 1, min(size, LONGEST_SIDE))
    return _lines(rng, [(n, rng.integer(1, n), rng.integer(1, n)) for n in sides])


def _case(rng: Rng, n: int, where: str, possible: bool = True) -> Case:
    while True:
        anywhere, edge = rng.integer(1, n), rng.choice([1, n])
        starts = {
            "anywhere": [anywhere, rng.integer(1, n)],
            "corner": [edge, rng.choice([1, n])],
            "border": [edge, anywhere],
            "diagonal": [anywhere, rng.choice([anywhere, n + 1 - anywhere])],
            "centre": rng.integers(2, (n + 1) // 2, n // 2 + 1),
        }
        r, c = rng.shuffled(starts[where])
        if (n % 2 == 0 or (r + c) % 2 == 0) == possible:
            return n, r, c


def _lines(rng: Rng, cases: list[Case]) -> Lines:
    yield len(cases)
    yield from rng.shuffled(cases)
