"""Draws A, B and their difference, with the moves that are needed and the cells that no move can mend."""

from itertools import product

from judge.kit import Canvas, Reader, window

Cell = tuple[int, int]

SPAN = 10
ONE, DIFFERENT, STUCK, MOVE, LABEL = "#d0d7de", "#ffdf8a", "#cf222e", "#0550ae", "#59636e"


def draw(input: Reader, output: Reader, answer: Reader) -> Canvas:
    height, width = input.integers(2)
    a, b = ([input.word() for _ in range(height)] for _ in "AB")
    different = {(r, c) for r, c in product(range(height), range(width)) if a[r][c] != b[r][c]}
    moves, stuck = sweep(height, width, different)

    # The last move is the one that a wrong loop bound most often loses.
    focus = min(stuck) if stuck else max(moves, default=(0, 0))
    rows, columns = window(height, focus[0], SPAN), window(width, focus[1], SPAN)
    stride = max(len(columns), 2) + 1
    canvas = Canvas(3 * stride - 1, len(rows) + 1)
    for y, r in enumerate(rows, 1):
        canvas.text(-0.2, y + 0.5, r + 1, size=0.35, fill=LABEL, anchor="end")
    for panel, title in enumerate(["A", "B", "Difference"]):
        canvas.text(panel * stride, 0, title, anchor="start")
        for x, c in enumerate(columns, panel * stride):
            canvas.text(x + 0.5, 0.7, c + 1, size=0.35, fill=LABEL)
            for y, r in enumerate(rows, 1):
                if panel < 2:
                    digit = (a, b)[panel][r][c]
                    canvas.box(x, y, fill=ONE if digit == "1" else "none")
                    canvas.text(x + 0.5, y + 0.5, digit)
                    continue
                canvas.box(x, y, fill=DIFFERENT if (r, c) in different else "none")
                if (r - 1, c - 1) in moves:
                    canvas.circle(x + 0.5, y + 0.5, 0.18, fill=MOVE)
                if (r, c) in stuck:
                    canvas.text(x + 0.5, y + 0.5, "×", size=1, fill=STUCK)

    canvas.caption("Shaded, on the right: where A and B differ.")
    if moves:
        canvas.caption("● is the centre of a block that has to be inverted.")
    if stuck:
        canvas.caption("× still differs when no move is left to try.")
    said = str(output.integer())[:12]
    canvas.caption(f"The answer is {-1 if stuck else len(moves)}; the output is {said}.")
    if (len(rows), len(columns)) != (height, width):
        canvas.caption(f"Part of the {height} × {width} matrices is shown.")
    return canvas


def sweep(height: int, width: int, different: set[Cell]) -> tuple[set[Cell], set[Cell]]:
    """The top left corners of the forced moves, and the cells that still differ after them."""
    moves, left_over = set(), set(different)
    for r, c in product(range(height - 2), range(width - 2)):
        if (r, c) in left_over:
            moves.add((r, c))
            left_over ^= set(product(range(r, r + 3), range(c, c + 3)))
    return moves, left_over
