"""`judge scoreboard`"""

from collections.abc import Callable
from typing import Any

import click

from judge.cli.options import PATH, jobs_option, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.standings import page_language_option, print_standings, problems_option, title_option
from judge.cli.terminal import emit_json, print_written, printable
from judge.errors import JudgeError
from judge.sandbox import Level
from judge.standings.logs.times import parse_elapsed_ms, parse_start
from judge.standings.model import Rules
from judge.workflows.build_scoreboard import ScoreboardRequest, build_scoreboard


def _parsed(parse: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, str | None], object]:
    def callback(context: click.Context, parameter: click.Parameter, text: str | None) -> object:
        try:
            return None if text is None else parse(text.strip())
        except ValueError as error:
            raise click.BadParameter(printable(str(error))) from None

    return callback


def _length_ms(text: str) -> int:
    if text.startswith("-"):
        raise ValueError("it cannot be negative")
    return parse_elapsed_ms(text)


@click.command("scoreboard")
@click.argument("source", type=PATH)
@click.option("--html", type=PATH, metavar="FILE", help="Also write one web page.")
@click.option("--frozen", is_flag=True, help="Show the board as the public sees it during the freeze.")
@click.option(
    "--rules",
    type=click.Choice([rules.value for rules in Rules], case_sensitive=False),
    callback=_parsed(Rules),
    help="How to rank.  [default: ioi if SOURCE gives scores, else icpc]",
)
@click.option(
    "--penalty",
    "penalty_min",
    type=click.IntRange(0, 1_000_000),
    metavar="MINUTES",
    help="Penalty for each rejected submission.  [default: the feed's, else 20]",
)
@click.option(
    "--duration",
    "duration_ms",
    callback=_parsed(_length_ms),
    metavar="TIME",
    help="The contest's length, as h:mm:ss or minutes.",
)
@click.option(
    "--freeze-at",
    "freeze_ms",
    callback=_parsed(_length_ms),
    metavar="TIME",
    help="How long after the start the board freezes.",
)
@click.option(
    "--start",
    callback=_parsed(parse_start),
    metavar="DATETIME",
    help="When the contest began, for a log with dates or times of day.",
)
@title_option
@page_language_option
@problems_option
@jobs_option
@sandbox_option
@json_option
def command(as_json: bool, jobs: int | None, sandbox: Level | None, **flags: Any) -> None:
    """Show the standings of a contest.

    SOURCE is a CSV log with the columns team, problem, time, and verdict or file; or a CLICS event feed or
    contest package; or - for standard input.
    """
    with terminal_session(sandbox, jobs) as session:
        standings, all_judged = build_scoreboard(session, ScoreboardRequest(**flags))
    if as_json:
        emit_json(standings.to_json())
    else:
        print_standings(standings)
    if flags["html"]:
        print_written(flags["html"])
    if not all_judged:
        raise JudgeError("some submissions could not be judged, and are shown as pending")
