"""Draws the grid, which sums its rectangles cover, and the sums around the first that is missing."""

from itertools import accumulate, combinations
from operator import add

from judge.kit import Canvas, Reader, window

SIDE = 30
LARGEST_CELL = 10**6
LARGEST_SUM = 50_000
SUMS_PER_BOX, BOXES_PER_ROW = 100, 20
CELL, BOX, CHART_LEFT, STRIP_TOP = 0.4, 0.48, 14.4, 13.5
SHADES_BY_DIGITS = ["#ffffff", "#e0d4f7", "#c2a8ee", "#a17ee0", "#7f55c9", "#5e35a3", "#3e1f79", "#24104a"]
COVERED, PARTLY, MISSING, FAULT, LABEL = "#54aeff", "#ffdf8a", "#ffffff", "#cf222e", "#59636e"


def draw(input: Reader, output: Reader, answer: Reader) -> Canvas:
    cells = output.integers(SIDE * SIDE, "", 0, LARGEST_CELL)
    sums = rectangle_sums(cells)
    missing = [wanted for wanted in range(1, LARGEST_SUM + 1) if wanted not in sums]

    canvas = Canvas(CHART_LEFT + BOXES_PER_ROW * BOX, STRIP_TOP + 1 if missing else SIDE * CELL + 0.5)
    draw_grid(canvas, cells)
    draw_coverage(canvas, sums)
    canvas.caption(
        "In the chart, a filled box has all of its sums, a dotted box some, and an empty box none."
    )
    canvas.caption(f"{LARGEST_SUM - len(missing)} of the {LARGEST_SUM} sums are covered.")
    if missing:
        canvas.caption(f"The first that is missing is {missing[0]}.")
        for x, index in enumerate(window(LARGEST_SUM, missing[0] - 1, 16)):
            found = index + 1 in sums
            canvas.box(x * 1.5, STRIP_TOP, 1.5, fill=COVERED if found else MISSING)
            canvas.text(x * 1.5 + 0.75, STRIP_TOP + 0.5, index + 1, size=0.38)
            if not found:
                canvas.text(x * 1.5 + 0.75, STRIP_TOP - 0.3, "×", size=0.7, fill=FAULT)
    return canvas


def draw_grid(canvas: Canvas, cells: list[int]) -> None:
    canvas.text(0, 0, "The grid (darker cells have more digits)", anchor="start")
    for index, number in enumerate(cells):
        row, column = divmod(index, SIDE)
        shade = SHADES_BY_DIGITS[len(str(number)) if number else 0]
        canvas.box(column * CELL, 0.5 + row * CELL, CELL, CELL, fill=shade, thickness=0.02)


def draw_coverage(canvas: Canvas, sums: set[int]) -> None:
    canvas.text(CHART_LEFT, 0, f"The sums, {SUMS_PER_BOX} to a box", anchor="start")
    for index, first in enumerate(range(1, LARGEST_SUM, SUMS_PER_BOX)):
        row, column = divmod(index, BOXES_PER_ROW)
        x, y = CHART_LEFT + column * BOX, 0.5 + row * BOX
        found = len(sums.intersection(range(first, first + SUMS_PER_BOX)))
        canvas.box(x, y, BOX, BOX, fill=COVERED if found == SUMS_PER_BOX else PARTLY if found else MISSING)
        if 0 < found < SUMS_PER_BOX:
            canvas.circle(x + BOX / 2, y + BOX / 2, 0.06)
        if column == 0 and row % 5 == 0:
            canvas.text(x - 0.15, y + BOX / 2, first, size=0.35, fill=LABEL, anchor="end")


def rectangle_sums(cells: list[int]) -> set[int]:
    sums: set[int] = set()
    for top in range(SIDE):
        columns = [0] * SIDE
        for row in range(top, SIDE):
            columns = list(map(add, columns, cells[row * SIDE : (row + 1) * SIDE]))
            sums.update(right - left for left, right in combinations(accumulate(columns, initial=0), 2))
    return sums
