"""What `grade`, `report` and `scoreboard` share: some options, and the standings as a table."""

import click

from judge.cli.options import PATH
from judge.cli.terminal import clipped, echo, paint, print_table, printable
from judge.model import Verdict, round_score
from judge.reports.translation import LANGUAGES
from judge.standings.model import Cell, Row, Rules, Standings

_MAX_NAME_LENGTH = 40

title_option = click.option("--title", metavar="TEXT", help="The scoreboard's heading.")
page_language_option = click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="en",
    help="The language of the pages.",
)
problems_option = click.option("--problems", type=PATH, metavar="DIR", help="Look here first for problems.")


def print_standings(standings: Standings, who: str = "Team") -> None:
    contest = standings.contest
    is_icpc = contest.rules is Rules.ICPC
    totals = ["Solved", "Penalty"] if is_icpc else ["Total"]
    header = ["Rank", who, *totals, *(printable(task.label) for task in contest.tasks)]
    cell_text = _pass_fail_text if is_icpc else _score_text
    rows = [
        [
            "–" if row.is_open else str(row.rank),
            clipped(printable(row.team.name), _MAX_NAME_LENGTH),
            *map(str, [row.solved, row.penalty_min] if is_icpc else [_total(row)]),
            *(_painted(cell, cell_text(cell)) for cell in row.cells),
        ]
        for row in standings.rows
    ]
    foot = [
        "",
        "Solved/tried",
        *[""] * len(totals),
        *(f"{each.solved}/{each.tried}" for each in standings.summary),
    ]
    echo(paint(printable(contest.name), bold=True) + (" (frozen)" if standings.frozen else ""))
    print_table([*rows, [paint(text, dim=True) for text in foot]], header, right={0, *range(2, len(header))})
    if is_icpc:
        echo(
            paint(
                "+2 47: solved at minute 47 after 2 rejections   -3: rejected   ?1: pending   *: first",
                dim=True,
            )
        )


def _total(row: Row) -> str:
    return "–" if row.is_open else str(round_score(row.score))


def _pass_fail_text(cell: Cell) -> str:
    parts = []
    if cell.solved:
        parts.append(f"{'*' * cell.first_to_solve}+{cell.attempts - 1 or ''}")
        parts += [] if cell.minute is None else [str(cell.minute)]
    elif cell.attempts:
        parts.append(f"-{cell.attempts}")
    return " ".join(parts + [f"?{cell.pending}"] * bool(cell.pending)) or "."


def _score_text(cell: Cell) -> str:
    parts = []
    if cell.verdict and not cell.solved:
        parts.append(cell.verdict.value)
    if cell.attempts:
        parts.append(str(round_score(cell.score)))
    if cell.pending and cell.verdict is not Verdict.JE:
        parts.append(f"?{cell.pending}")
    return " ".join(parts) or "."


def _painted(cell: Cell, text: str) -> str:
    if cell.solved:
        return paint(text, "green", bold=cell.first_to_solve)
    if cell.pending:
        return paint(text, "magenta")
    return paint(text, "yellow" if cell.score else "red") if cell.attempts else text
