"""Draws the grid with the output's actions on it, and beside it the cells that they leave black."""

from judge.kit import Canvas, Reader, window

SPAN = 14
BLACK, WHITE, FAULT, LABEL = "#24292f", "#ffffff", "#e5484d", "#59636e"


def draw(input: Reader, output: Reader, answer: Reader) -> Canvas:
    height, width = input.integers(2)
    before = [input.word() for _ in range(height)]
    refused = output.keyword("1", "-1") == "-1"
    actions = [" " * width if refused else output.letters(width, "123") for _ in range(height)]
    after = carry_out(before, actions)

    black = [(r, row.index("1")) for r, row in enumerate(after) if "1" in row]
    focus = (black or [(0, 0)])[0]
    rows, columns = window(height, focus[0], SPAN), window(width, focus[1], SPAN)
    stride = max(len(columns), 4) + 1
    canvas = Canvas(stride + len(columns), len(rows) + 1)
    canvas.text(0, 0, "Before, with actions", anchor="start")
    canvas.text(stride, 0, "After", anchor="start")
    for x, c in enumerate(columns):
        for left in (0, stride):
            canvas.text(left + x + 0.5, 0.7, c + 1, size=0.3, fill=LABEL)
    for y, r in enumerate(rows, 1):
        canvas.text(-0.1, y + 0.5, r + 1, size=0.3, fill=LABEL, anchor="end")
        for x, c in enumerate(columns):
            paper, ink = (BLACK, WHITE) if before[r][c] == "B" else (WHITE, BLACK)
            action = actions[r][c]
            canvas.box(x, y, fill=paper)
            canvas.text(x + 0.5, y + 0.5, action, size=0.55, fill=ink)
            canvas.box(stride + x, y, fill=BLACK if after[r][c] == "1" else WHITE)
            if after[r][c] == "1":
                canvas.text(stride + x + 0.5, y + 0.5, "×", size=0.9, fill=FAULT)

    if refused:
        canvas.caption("The output is -1, but a solution exists.")
    if black:
        count = sum(row.count("1") for row in after)
        canvas.caption(f"× is left black: {count} of {height * width} cells.")
    else:
        canvas.caption("Every cell ends white.")
    if (len(rows), len(columns)) != (height, width):
        canvas.caption(f"Part of the {height} × {width} grid is shown.")
    return canvas


def carry_out(grid: list[str], actions: list[str]) -> list[str]:
    """The rows afterwards, with 1 for black. Anything but a 2 or a 3 does nothing."""
    width = len(grid[0])
    spreads = [0, *(bits(row, b"23") for row in actions), 0]
    after = []
    for r, row in enumerate(grid):
        above, here, below = spreads[r : r + 3]
        black = bits(row, b"B") ^ bits(actions[r], b"3") ^ above ^ below ^ (here << 1) ^ (here >> 1)
        after.append(f"{black:0{width}b}"[-width:])
    return after


def bits(row: str, ones: bytes) -> int:
    table = bytearray(b"0" * 256)
    for letter in ones:
        table[letter] = ord("1")
    return int(row.encode("ascii", "replace").translate(table), 2)
