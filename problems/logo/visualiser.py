"""Draws the colours and their axes, and marks the cells that make an output wrong."""

from __future__ import annotations

from itertools import product

from mirrors import Axis, Cell, axes, cells_with

from judge.kit import Canvas, Reader, window

_FILLS = {1: "#d73a3a", 2: "#ffffff"}
_DIGIT_INKS = {1: "#ffffff", 2: "#1f2328"}
_AXIS_INKS = {1: "#7a0c0c", 2: "#0b5cd5"}
_NAMES = {1: "Red", 2: "White"}
_OUTSIDE, _UNCOLOURED, _MARK = "#d5d9de", "#6e7781", "#f0a000"
_CROPPED_SPAN = 20


class View:
    """The part of the grid that is drawn: all of it, or the surroundings of the cells in `focus`."""

    def __init__(self, width: int, height: int, focus: list[Cell]) -> None:
        self.rows = _around(height, [row for row, _ in focus])
        self.columns = _around(width, [column for _, column in focus])
        self.canvas = Canvas(len(self.columns), len(self.rows))
        for row in self.rows:
            self.canvas.text(-0.5, self.centre(row, 0)[1], row, size=0.35)
        for column in self.columns:
            self.canvas.text(self.centre(0, column)[0], -0.6, column, size=0.35)

    def centre(self, row: float, column: float) -> tuple[float, float]:
        return column - self.columns.start + 0.5, row - self.rows.start + 0.5

    def paint(self, figure: set[Cell], colours: list[list[int]]) -> None:
        for row, column in product(self.rows, self.columns):
            x, y = self.centre(row, column)
            colour = colours[row - 1][column - 1]
            blank = _UNCOLOURED if (row, column) in figure else _OUTSIDE
            self.canvas.box(x - 0.5, y - 0.5, fill=_FILLS.get(colour, blank), stroke="#aab1b9")
            if colour:
                self.canvas.text(x, y, colour, fill=_DIGIT_INKS[colour])

    def rule(self, axis: Axis, colour: int) -> None:
        top, bottom = self.rows.start - 0.8, self.rows.stop - 0.2
        left, right = self.columns.start - 0.8, self.columns.stop - 0.2
        a, b, level = axis.a, axis.b, axis.doubled / 2
        crossings = [((level - b * column) / a, column) for column in (left, right) if a]
        crossings += [(row, (level - a * row) / b) for row in (top, bottom) if b]
        # The margin keeps a crossing at a corner from being lost to rounding.
        ends = [
            self.centre(row, column)
            for row, column in crossings
            if top - 0.01 < row < bottom + 0.01 and left - 0.01 < column < right + 0.01
        ]
        if ends:
            self.canvas.line([min(ends), max(ends)], stroke=_AXIS_INKS[colour], dashed=colour == 2)

    def mark(self, cell: Cell, *, diamond: bool = False) -> None:
        if cell[0] in self.rows and cell[1] in self.columns:
            x, y = self.centre(*cell)
            if diamond:
                corners = [(x - 0.4, y), (x, y - 0.4), (x + 0.4, y), (x, y + 0.4), (x - 0.4, y)]
                self.canvas.line(corners, stroke=_MARK, thickness=0.12)
            else:
                self.canvas.box(x - 0.42, y - 0.42, 0.84, 0.84, stroke=_MARK, thickness=0.16)


def draw(input: Reader, output: Reader, answer: Reader) -> Canvas:
    width, height, red_count = input.integers(3)
    figure = cells_with(1, input.grid(height, width))
    colours = output.grid(height, width, "a colour", 0, 2)
    regions = {colour: cells_with(colour, colours) for colour in _NAMES}

    if misplaced := sorted(figure ^ (regions[1] | regions[2])):
        view = View(width, height, misplaced[:1])
        view.paint(figure, colours)
        for cell in misplaced:
            view.mark(cell)
        view.canvas.caption("Framed: in the figure with no colour, or outside it with one.")
        return view.canvas

    fits = {colour: _closest_axis(width, height, region) for colour, region in regions.items() if region}
    faults = [(cell, axis.mirror(cell)) for axis, unmatched in fits.values() for cell in unmatched]
    view = View(width, height, list(faults[0]) if faults else [])
    view.paint(figure, colours)
    if len(regions[1]) != red_count:
        view.canvas.caption(f"The number of red cells is {len(regions[1])}, but K is {red_count}.")
    for colour, (axis, unmatched) in fits.items():
        view.rule(axis, colour)
        kind = "has no axis; the closest is" if unmatched else "axis:"
        view.canvas.caption(f"{_NAMES[colour]} {kind} {axis} ({'dashed' if colour == 2 else 'solid'})")
    for cell, _ in faults:
        view.mark(cell)
    if faults:
        (row, column), image = faults[0]
        view.mark(image, diamond=True)
        view.canvas.caption("Framed: no mirror image of the same colour.")
        place = "◇" if 1 <= image[0] <= height and 1 <= image[1] <= width else "outside the grid"
        view.canvas.caption(f"The image of row {row}, column {column} is {place}.")
    return view.canvas


def _closest_axis(width: int, height: int, region: set[Cell]) -> tuple[Axis, list[Cell]]:
    """The axis that leaves the fewest cells without an image, and those cells."""

    def unmatched(axis: Axis) -> list[Cell]:
        return [cell for cell in region if axis.mirror(cell) not in region]

    closest = min(axes(width, height), key=lambda axis: len(unmatched(axis)))
    return closest, sorted(unmatched(closest))


def _around(size: int, focus: list[int]) -> range:
    if not focus:
        return range(1, size + 1)
    low, high = min(focus), max(focus)
    shown = window(size, (low + high) // 2 - 1, max(_CROPPED_SPAN, high - low + 5))
    return range(shown.start + 1, shown.stop + 1)
