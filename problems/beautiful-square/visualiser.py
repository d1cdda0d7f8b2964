"""Draws the path of the first case that is wrong, with its fault marked; else that of the first square."""

from __future__ import annotations

from typing import NamedTuple

from judge.kit import Canvas, Reader, window

Cell = tuple[int, int]

SPAN = 16
PATH, START, FAULT, FAULT_FILL, LABEL = "#b6dcff", "#1a7f37", "#cf222e", "#ffd8d3", "#59636e"


class Case(NamedTuple):
    ordinal: int
    n: int
    start: Cell
    numbers: list[int]  # row by row
    fault: str
    marked: list[Cell]


def draw(input: Reader, output: Reader, answer: Reader) -> Canvas:
    shown = None
    for ordinal in range(1, input.integer() + 1):
        case = read_case(ordinal, input, output)
        if case.fault:
            return picture(case)
        if shown is None or (case.numbers and not shown.numbers):
            shown = case
    assert shown
    return picture(shown)


def read_case(ordinal: int, input: Reader, output: Reader) -> Case:
    n, r, c = input.integers(3)
    start = r - 1, c - 1
    possible = n % 2 == 0 or (r + c) % 2 == 0
    said = output.keyword("YES", "NO", ignore_case=True).upper()
    numbers = output.integers(n * n) if said == "YES" else []
    if said != ("YES" if possible else "NO"):
        fault = f"The answer is {'YES' if possible else 'NO'}, but the output has {said}."
        return Case(ordinal, n, start, numbers, fault, [start])
    return Case(ordinal, n, start, numbers, *(find_fault(n, start, numbers) if possible else ("", [])))


def find_fault(n: int, start: Cell, numbers: list[int]) -> tuple[str, list[Cell]]:
    cell_of: dict[int, Cell] = {}
    for index, number in enumerate(numbers):
        if not 1 <= number <= n * n:
            return f"The marked number is not from 1 to {n * n}.", [divmod(index, n)]
        if number in cell_of:
            return f"{number} is written twice.", [divmod(index, n), cell_of[number]]
        cell_of[number] = divmod(index, n)
    if cell_of[1] != start:
        return "1 is not in the starting cell.", [start, cell_of[1]]
    for number in range(1, n * n):
        if not touch(cell_of[number], cell_of[number + 1]):
            return f"{number} and {number + 1} do not share a side.", [cell_of[number], cell_of[number + 1]]
    return "", []


def touch(a: Cell, b: Cell) -> bool:
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1


def picture(case: Case) -> Canvas:
    focus = (case.marked or [case.start])[0]
    rows, columns = window(case.n, focus[0], SPAN), window(case.n, focus[1], SPAN)
    centres = {(r, c): (x + 0.5, y + 0.5) for y, r in enumerate(rows) for x, c in enumerate(columns)}
    written = {divmod(index, case.n): number for index, number in enumerate(case.numbers)}
    canvas = Canvas(len(columns), len(rows))
    for offset in range(len(rows)):
        canvas.text(-0.2, offset + 0.5, rows[offset] + 1, size=0.35, fill=LABEL, anchor="end")
        canvas.text(offset + 0.5, -0.35, columns[offset] + 1, size=0.35, fill=LABEL)
    for cell, (x, y) in centres.items():
        canvas.box(x - 0.5, y - 0.5, fill=FAULT_FILL if cell in case.marked else "none")
    for (r, c), (x, y) in centres.items():
        for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            if (r, c) in written and written.get((r + down, c + right)) in (
                written[r, c] - 1,
                written[r, c] + 1,
            ):
                canvas.line([(x, y), (x + right * 0.52, y + down * 0.52)], stroke=PATH, thickness=0.2)
    if len(case.marked) == 2:
        # An end outside the picture is drawn just past its edge.
        ends = [
            (min(max(c - columns[0] + 0.5, -0.2), SPAN + 0.2), min(max(r - rows[0] + 0.5, -0.2), SPAN + 0.2))
            for r, c in case.marked
        ]
        canvas.line(ends, stroke=FAULT, dashed=True)
    for cell, (x, y) in centres.items():
        if cell == case.start:
            canvas.box(x - 0.42, y - 0.42, 0.84, 0.84, stroke=START, thickness=0.08)
        if cell in case.marked:
            canvas.box(x - 0.5, y - 0.5, stroke=FAULT, thickness=0.1)
        if cell in written:
            label = str(written[cell])[:7]
            canvas.text(x, y, label, size=min(0.45, 1.35 / len(label)))

    canvas.caption(
        f"Case {case.ordinal}: n = {case.n}, from row {case.start[0] + 1}, column {case.start[1] + 1}."
    )
    if case.fault or not case.numbers:
        canvas.caption(case.fault or "No beautiful square starts there.")
    if case.n > SPAN:
        canvas.caption("Part of the square is shown.")
    return canvas
