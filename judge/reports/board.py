"""How the cells of a scoreboard read."""

from judge.standings.model import Cell, Rules

# A browser lays out this many rows at once. The rest are in the page, hidden until asked or searched for.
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
