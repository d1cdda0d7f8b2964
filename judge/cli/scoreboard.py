"""`judge scoreboard`"""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from judge.atomic_write import write_atomically
from judge.cli.options import jobs_option, json_option, sandbox_option
from judge.cli.progress import ProgressBar
from judge.cli.standings import page_language_option, print_standings, problems_option, title_option
from judge.cli.terminal import echo, emit_json, printable, warn
from judge.config import load_config
from judge.errors import JudgeError, UsageError
from judge.grading import Judge
from judge.naming import storable
from judge.packages.catalogue import Catalogue
from judge.records.batch import Batch, judge_error
from judge.sandbox import Level, require_isolation
from judge.standings.logs.detect import read_source
from judge.standings.logs.log import Log
from judge.standings.logs.times import parse_elapsed_ms, parse_start
from judge.standings.model import Rules
from judge.standings.ranking import is_in_time, rank
from judge.workflows.log_files import log_entries, with_results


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
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--html", type=click.Path(path_type=Path), metavar="FILE", help="Also write one web page.")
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
    help="The cost of a rejection.  [default: the feed's, else 20]",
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
def command(
    source: Path,
    html: Path | None,
    frozen: bool,
    start: datetime | None,
    title: str | None,
    language: str,
    problems: Path | None,
    jobs: int | None,
    sandbox: Level | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Show the standings of a contest.

    SOURCE is a CSV log with the columns team, problem, time, and verdict or file; or a CLICS event feed or
    contest package; or - for standard input.
    """
    if html and html.resolve() == source.resolve():
        raise UsageError(f"{html}: --html would overwrite the source; give it another file")
    log = read_source(source, start)
    for warning in log.warnings:
        warn(warning)
    settings["name"] = title and storable(title)
    contest = replace(log.contest, **{key: value for key, value in settings.items() if value is not None})
    if frozen and contest.freeze_ms is None:
        raise UsageError(
            f"{source}: it does not say when the board freezes; give that, as in --freeze-at 4:00:00"
        )
    in_time = [each for each in log.submissions if is_in_time(contest, each)]
    if outside := len(log.submissions) - len(in_time):
        warn(f"submissions left out for being before the start or after the end: {outside}")
    log = replace(log, contest=contest, submissions=in_time)
    is_sound = True
    if log.files:
        log, is_sound = _judge_files(source, log, problems, jobs, sandbox)
    standings = rank(log.contest, log.submissions, frozen=frozen)
    if html:
        from judge.reports.pages import standings_page

        write_atomically(html, standings_page(standings, language=language).encode())
    if as_json:
        emit_json(standings.to_json())
    else:
        print_standings(standings)
    if html:
        echo(f"Wrote {printable(storable(str(html)))}", err=True)
    if not is_sound:
        raise JudgeError("some submissions could not be judged, and are shown as pending")


def _judge_files(
    source: Path, log: Log, problems: Path | None, jobs: int | None, sandbox: Level | None
) -> tuple[Log, bool]:
    """The log with the results filled in, and whether none of them is a judge error."""
    config = load_config()
    entries = log_entries(source, log, Catalogue(config, problems), config)
    with Judge(config, sandbox, jobs) as judge:
        require_isolation(judge.level, sandbox)
        batch = Batch(judge, list(entries.values()), pictures=False)
        with ProgressBar("Judging", len(entries)) as bar:
            for _ in batch.run():
                bar.advance()
    records = dict(zip(entries, batch.records, strict=True))
    errors = {id: cause for id, record in records.items() if (cause := judge_error(record))}
    for id, cause in errors.items():
        line, _file = log.files[id]
        warn(f"{source}:{line}: {cause}")
    return with_results(log, entries, records), not errors
