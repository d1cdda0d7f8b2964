"""Decides how a scoreboard's cells look, and how many of its rows show at first."""

from judge.standings.model import Cell, Rules

# The other rows are in the page too, but hidden until the reader asks or searches for them.
ROWS_AT_ONCE = 100


def cell_state(cell: Cell, rules: Rules) -> str:
    """The cell's CSS class, or "" for one that was never tried."""
    if cell.solved:
        return "first" if cell.first_to_solve else "solved"
    if cell.pending:
        return "pending"
    if rules is not Rules.ICPC and cell.score:
        return "partial"
    return "failed" if cell.attempts or cell.verdict else ""
