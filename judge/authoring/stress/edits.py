"""Ways to make an input simpler without knowing its format. Each is a guess, which the validator checks.

The guesses follow how inputs are written: an integer early on counts the rows, the columns or the cases
that come after it, so an edit that removes some of those also lowers that integer.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import TypeVar

T = TypeVar("T")
Line = list[bytes]  # its tokens
Lines = list[Line]
Edit = Callable[[Lines], Iterator[Lines]]
Place = tuple[int, int]  # of a token: its line, and its index in that

_INTEGER = re.compile(rb"-?\d{1,18}")
_HEADER_TOKENS = 6
_MAX_HEADERS = 24
_MAX_CUTS = 24  # the most runs of one length that are tried for removal
_MAX_TOKENS = 2000  # the most tokens whose values are changed one by one
_MAX_PAIRED_TOKENS = 40


def parse(input: bytes) -> Lines:
    return [line.split(b" ") if line else [] for line in input.removesuffix(b"\n").split(b"\n")]


def render(lines: Lines) -> bytes:
    return b"".join(b" ".join(line) + b"\n" for line in lines)


def drop_cases(lines: Lines) -> Iterator[Lines]:
    """Keeps or removes a run of cases, for an input that starts with their number."""
    cases = _integer(lines[0][0]) if len(lines) > 2 and len(lines[0]) == 1 else None
    if not cases or not 1 < cases < len(lines):
        return
    # A case most likely starts with a line like the first case's.
    starts = [row for row in range(1, len(lines)) if len(lines[row]) == len(lines[1])] + [len(lines)]
    if (len(lines) - 1) % cases == 0:
        step = (len(lines) - 1) // cases
        for cut in _cuts(cases):
            kept = lines[1 : 1 + cut.start * step] + lines[1 + cut.stop * step :]
            yield [[b"%d" % (cases - len(cut))], *kept]
    for gap in range(1, min(len(starts), _MAX_CUTS)):
        for start, end in zip(starts, starts[gap:], strict=False):
            yield [[b"1"], *lines[start:end]]
            yield [[b"%d" % (cases - 1)], *lines[1:start], *lines[end:]]


def drop_counted(lines: Lines) -> Iterator[Lines]:
    return (shorter for shorter, _, _ in _counted_removals(lines, all_lengths=True))


def drop_and_repair(lines: Lines) -> Iterator[Lines]:
    """Removes one counted thing, and changes the values that may have depended on it."""
    for shorter, (row, index), position in _counted_removals(lines, all_lengths=False):
        count = int(lines[row][index])
        for label in dict.fromkeys((position + 1, count, position)):
            yield _renumbered(shorter, row, label)
        for other, token in enumerate(shorter[row][:_HEADER_TOKENS]):
            value = _integer(token)
            for lower in range(value - 1, max(-1, value - 6), -1) if value and other != index else ():
                yield _with(shorter, {(row, other): b"%d" % lower})
        gone = {token for line in lines[row + 1 :] for token in line}
        gone -= {token for line in shorter[row + 1 :] for token in line}
        for token in sorted(gone)[:2]:
            yield _renumbered(shorter, row, _integer(token) or 0)


def drop_uncounted(lines: Lines) -> Iterator[Lines]:
    """Removes parts that have no count, such as lines that are read to the end of the input."""
    for cut in _cuts(len(lines)):
        yield _without(lines, cut)
    for row, line in enumerate(lines[:_MAX_HEADERS]):
        for cut in _cuts(len(line)):
            yield [*lines[:row], _without(line, cut), *lines[row + 1 :]]
        for index, token in enumerate(line[:_HEADER_TOKENS]):
            for cut in _cuts(len(token)):
                yield _with(lines, {(row, index): token[: cut.start] + token[cut.stop :]})


def lower_together(lines: Lines) -> Iterator[Lines]:
    """Changes many values at once, which keeps their order or their equalities."""
    values = _values(lines)
    for skipped in range(min(len(lines), 3)):
        body = {place: value for place, value in values.items() if place[0] >= skipped}
        ranks = {value: rank for rank, value in enumerate(sorted(set(body.values())))}
        for least in (0, 1):
            yield _with(lines, {place: b"%d" % (ranks[value] + least) for place, value in body.items()})
    for row in range(min(len(lines), _MAX_HEADERS)):
        own = {place: value for place, value in values.items() if place[0] == row}
        largest = max(own.values(), default=0)
        for ceiling in _lower(largest):
            yield _with(lines, {place: b"%d" % min(value, ceiling) for place, value in own.items()})
            step = largest - ceiling
            yield _with(
                lines, {place: b"%d" % (value - step) for place, value in own.items() if value > step}
            )
    for common in sorted(set(values.values()), reverse=True)[:_MAX_CUTS]:
        places = [place for place, value in values.items() if value == common]
        for lower in _lower(common) if len(places) > 1 else ():
            yield _with(lines, dict.fromkeys(places, b"%d" % lower))


def lower_values(lines: Lines) -> Iterator[Lines]:
    for place, value in islice(_values(lines).items(), _MAX_TOKENS):
        for lower in _lower(value):
            yield _with(lines, {place: b"%d" % lower})


def lower_letters(lines: Lines) -> Iterator[Lines]:
    """Replaces characters with the lowest one in use: whole rows, single ones, then pairs in two grids."""
    words = {
        (row, index): token
        for row, line in enumerate(lines[:_MAX_TOKENS])
        for index, token in enumerate(line)
        if (len(line) == 1 and row > 0) or _integer(token) is None
    }
    least = bytes([min(b"".join(words.values()), default=0)])
    half = (len(lines) - 1) // 2
    for cut in _cuts(len(lines) - 1):
        yield _with(lines, {place: least * len(word) for place, word in words.items() if place[0] - 1 in cut})
    for (row, index), word in islice(words.items(), _MAX_TOKENS):
        for at in (at for at in range(min(len(word), _MAX_TOKENS)) if word[at : at + 1] != least):
            alone = {(row, index): word[:at] + least + word[at + 1 :]}
            yield _with(lines, alone)
            if fellow := words.get((row + half, index)):
                for letter in (least, word[at : at + 1]):
                    yield _with(lines, alone | {(row + half, index): fellow[:at] + letter + fellow[at + 1 :]})


def lower_pairs(lines: Lines) -> Iterator[Lines]:
    """Lowers two values at once, for values that are tied by a sum, a parity or a symmetry."""
    values = {place: value for place, value in _values(lines).items() if value > 0}
    for pair in combinations(values, 2) if len(values) <= _MAX_PAIRED_TOKENS else ():
        for step in (1, 2):
            yield _with(lines, {place: b"%d" % max(0, values[place] - step) for place in pair})


# Those that gain most come first.
EDITS: tuple[Edit, ...] = (
    drop_cases, drop_counted, lower_together, drop_and_repair, drop_uncounted, lower_values, lower_letters,
    lower_pairs,
)  # fmt: skip


def vary(input: bytes, rng: random.Random) -> bytes:
    """The input with a small random change, which seldom makes it larger."""
    lines = parse(input)
    for _ in range(rng.randrange(3)):
        lines = rng.choice([lines, *islice(rng.choice((drop_cases, drop_counted))(lines), _MAX_CUTS)])
    places = [(row, index) for row, line in enumerate(lines) for index in range(len(line))]
    for row, index in rng.choices(places, k=rng.randint(1, 4)) if places else ():
        token, (other_row, other_index) = lines[row][index], rng.choice(places)
        other, value = lines[other_row][other_index], _integer(token)
        if value is not None and rng.random() < 0.7:
            near = (value - 1, value + 1, -value, 0, 1, 2 * value, value // 2, rng.randint(0, abs(value) + 9))
            token = b"%d" % rng.choice(near)
        elif token and other and rng.random() < 0.7:
            at = rng.randrange(len(token))
            token = token[:at] + bytes([rng.choice(other)]) + token[at + 1 :]
        else:
            token = other
        lines = _with(lines, {(row, index): token})
    return render(lines)


def _counted_removals(lines: Lines, *, all_lengths: bool) -> Iterator[tuple[Lines, Place, int]]:
    """The shorter input, the place of the count that was lowered, and the first position removed."""
    shapes = [(place, count, _shapes(lines, place, count)) for place, count in _counts(lines)]
    cuts = [(cut, *each) for each in shapes if each[2] for cut in _cuts(each[1], all_lengths=all_lengths)]
    cuts.sort(key=lambda each: -len(each[0]) / each[2])
    for cut, place, count, options in cuts:
        for blocks, wide_rows in options:
            shorter = _with(lines, {place: b"%d" % (count - len(cut))})
            for row in wide_rows:
                shorter[row] = _narrowed(shorter[row], count, cut, place[1] + 1 if row == place[0] else 0)
            doomed = {row for block in blocks for row in block[_fitted(cut, len(block))]}
            yield [line for row, line in enumerate(shorter) if row not in doomed], place, cut.start


def _counts(lines: Lines) -> Iterator[tuple[Place, int]]:
    """The integers that might count something: those on short lines that stand out, or before a list."""
    widths = [-1, *map(len, lines), -1]
    rows = (row for row in range(len(lines)) if row < 2 or len({*widths[row : row + 3]}) > 1)
    for row in islice(rows, _MAX_HEADERS):
        for index, token in enumerate(
            lines[row][: _HEADER_TOKENS if widths[row + 1] <= _HEADER_TOKENS else 1]
        ):
            if (count := _integer(token)) and count > 0:
                yield (row, index), count


def _shapes(lines: Lines, place: Place, count: int) -> list[tuple[Sequence[range], Sequence[int]]]:
    """What `count` may be the size of: some blocks of rows, and the rows that have so many columns."""
    row, index = place
    blocks: list[Sequence[range]] = [()]
    for height in (count, count - 1):  # a tree has one edge fewer than it has vertices
        for start in dict.fromkeys((row + 1, row + 2, row + 3, len(lines) - height)):
            for grids in (1, 2, 3) if height == count else (1,):
                end = start + grids * height
                if height and start > row and end <= len(lines):
                    is_even = len({len(line) for line in lines[start:end]}) == 1
                    if is_even or (grids == 1 and end == len(lines)):
                        blocks.append([range(top, top + height) for top in range(start, end, height)])
    wide = [each for each in range(row + 1, len(lines)) if _width(lines[each], count) == count]
    run = [each for offset, each in enumerate(wide) if each == wide[0] + offset]
    parents = [each for each in range(row + 1, min(row + 4, len(lines))) if len(lines[each]) == count - 1]
    own = [row] if len(lines[row]) - index - 1 == count else []
    columns = dict.fromkeys(map(tuple, ((), wide, run, wide[:1], wide[1:2], sorted(wide + parents), own)))
    return list(product(blocks, columns))[1:]


def _width(line: Line, count: int) -> int:
    return len(line[0]) if len(line) == 1 and count > 1 else len(line)


def _narrowed(line: Line, count: int, cut: range, offset: int) -> Line:
    if len(line) == 1 and len(line[0]) == count > 1:
        return [line[0][: cut.start] + line[0][cut.stop :]]
    items, gone = line[offset:], _fitted(cut, len(line) - offset)
    return line[:offset] + items[: gone.start] + items[gone.stop :]


def _fitted(cut: range, length: int) -> slice:
    """The cut, moved back where the list is one shorter than its count."""
    excess = max(0, cut.stop - length)
    return slice(max(0, cut.start - excess), cut.stop - excess)


def _cuts(length: int, *, all_lengths: bool = True) -> Iterator[range]:
    """Runs to remove from `length` things, the longest first."""
    sizes = [length - 1, *(length >> shift for shift in range(1, length.bit_length())), 3, 2, 1]
    for size in sorted({size for size in sizes if 0 < size < max(length, 2)}, reverse=True):
        if size <= length and (all_lengths or size == 1):
            step = max(size if size > 3 else 1, length // (4 * _MAX_CUTS))
            for start in dict.fromkeys((length - size, *range(0, length - size, step))):
                yield range(start, start + size)


def _lower(value: int) -> list[int]:
    """Values nearer to 0, the nearest first."""
    size = abs(value)
    steps = (size >> shift for shift in range(1, size.bit_length()))
    round_values = (10 ** (len(str(size)) - 1), 10 ** (len(str(size)) - 1) - 1)
    sizes = sorted({0, 1, 2, 3, size - 2, *round_values, *(size - step for step in steps)})
    lower = [each for each in sizes if 0 <= each < size]
    return lower if value >= 0 else [0, size, *(-each for each in lower if each)]


def _renumbered(lines: Lines, header_row: int, label: int) -> Lines:
    """Closes the gap that `label` left among the labels after the header."""
    values = _values(lines).items()
    return _with(
        lines,
        {place: b"%d" % (value - 1) for place, value in values if place[0] > header_row and value > label},
    )


def _integer(token: bytes) -> int | None:
    return int(token) if _INTEGER.fullmatch(token) and b"%d" % int(token) == token else None


def _values(lines: Lines) -> dict[Place, int]:
    return {
        (row, index): value
        for row, line in enumerate(lines)
        for index, token in enumerate(line)
        if (value := _integer(token)) is not None
    }


def _with(lines: Lines, tokens: dict[Place, bytes]) -> Lines:
    changed = list(lines)
    for (row, index), token in tokens.items():
        if changed[row] is lines[row]:
            changed[row] = list(lines[row])
        changed[row][index] = token
    return changed


def _without(items: list[T], cut: range) -> list[T]:
    return items[: cut.start] + items[cut.stop :]
