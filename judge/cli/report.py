"""`judge report`"""

import webbrowser
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import click
from msgspec.structs import replace

from judge.cli.options import jobs_option, json_option, sandbox_option, warn_if_unisolated
from judge.cli.progress import ProgressBar
from judge.cli.samples import with_sample_outputs
from judge.cli.standings import page_language_option, title_option
from judge.cli.terminal import echo, emit_json, printable, warn
from judge.config import Config, load_config
from judge.errors import SandboxError, UsageError
from judge.folders import cache_folder, data_folder
from judge.grading import Judge
from judge.model import Frozen, Problem
from judge.model.results import JSON_FORMAT
from judge.packages import list_problems, load_problem
from judge.records.batch import Batch
from judge.records.results import rank_records, rank_untimed
from judge.records.store import Record, load_records, save_record
from judge.reports.folder import check_folder
from judge.reports.site import write_site
from judge.reports.translation import Translator
from judge.sandbox import Level
from judge.standings.model import Standings
from judge.workflows.reference import reference_entries


class _Material(Frozen):
    standings: Standings
    records: Sequence[Record]
    problems: Mapping[str, Problem]
    skipped: Sequence[tuple[str, str]] = ()


@click.command("report")
@click.argument("names", nargs=-1, metavar="[PROBLEM]...")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write the site here.  [default: in judge's data folder]",
)
@click.option("--open", "show", is_flag=True, help="Show the site in a browser.")
@click.option("--reference", is_flag=True, help="Judge and show the problems' own solutions instead.")
@click.option("--all", "every", is_flag=True, help="With --reference: every solution, not one of each kind.")
@title_option
@page_language_option
@jobs_option
@sandbox_option
@json_option
def command(
    names: tuple[str, ...],
    out: Path | None,
    show: bool,
    reference: bool,
    every: bool,
    title: str | None,
    language: str,
    jobs: int | None,
    sandbox: Level | None,
    as_json: bool,
) -> None:
    """Build a scoreboard and reports from the runs that `judge run` recorded.

    Name some PROBLEMs to leave the others out. The pages show secret tests and everyone's source.
    """
    if every and not reference:
        raise UsageError("--all goes with --reference; without it, every recorded run is shown already")
    out = (out or data_folder() / ("reference-report" if reference else "report")).resolve()
    check_folder(out)
    config = load_config()
    translator = Translator(language)
    with ExitStack() as stack:

        def start_judge() -> Judge:
            judge = stack.enter_context(Judge(config, sandbox, jobs))
            warn_if_unisolated(judge.level)
            return judge

        judge = None
        if reference:
            judge = start_judge()
            title = title or translator.gettext("Reference solutions")
            found = _references(judge, names, title, language, every)
        else:
            found = _recorded(config, names, title or translator.gettext("Recorded runs"), language)
            if any(each.visualiser or each.unanswered_samples() for each in found.problems.values()):
                try:
                    judge = start_judge()
                except SandboxError as error:
                    warn(f"the samples will lack the pictures and outputs that programs make: {error}")
        problems = {
            name: with_sample_outputs(judge, each) if judge else each for name, each in found.problems.items()
        }
        index = write_site(
            out,
            found.standings,
            found.records,
            problems,
            language=language,
            picture=judge.picture if judge else None,
            unplaced=found.skipped,
        )
    if as_json:
        counts = {"format": JSON_FORMAT, "index": str(index), "submissions": len(found.records)}
        emit_json({**counts, "standings": found.standings.to_json()})
    else:
        submissions = Translator("en").ngettext("{n} submission", "{n} submissions", len(found.records))
        echo(f"Wrote the report of {submissions}: {printable(str(index))}")
    if show and not webbrowser.open(index.as_uri()):
        warn(f"no browser could be started; open {index.as_uri()} yourself")


def _recorded(config: Config, names: Sequence[str], title: str, language: str) -> _Material:
    records, warnings = load_records()
    for warning in warnings:
        warn(warning)
    if names:
        recorded = {record.problem for record in records}
        wanted = {name if name in recorded else load_problem(name, config).name for name in names}
        records = [record for record in records if record.problem in wanted]
    if not records:
        warn(
            "no runs are recorded yet. `judge run` records them; `judge report --reference` shows an example."
        )
    records = _told_apart(records)
    problems = {}
    for name, source in {record.problem: record.problem_source for record in records}.items():
        try:
            problems[name] = replace(load_problem(source, config), name=name)
        except UsageError as error:
            warn(f"{name} will have no statement: {error}")
    titles = {name: problem.title(language) for name, problem in problems.items()}
    return _Material(rank_records(title, records, titles=titles), records, problems)


def _told_apart(records: Sequence[Record]) -> list[Record]:
    """Problems that share a name, as `week1/tests` and `week2/tests` do, are named by their paths' ends."""
    sources = defaultdict(set)
    for record in records:
        sources[record.problem].add(record.problem_source)
    names: dict[tuple[str, str], str] = {}
    for name, paths in sources.items():
        for length in count(2):
            ends = {path: "/".join(path.split("/")[-length:]) for path in paths}
            if len(set(ends.values())) == len(paths):
                break
        names |= {(name, path): end if len(paths) > 1 else name for path, end in ends.items()}
    return [replace(each, problem=names[each.problem, each.problem_source]) for each in records]


def _references(judge: Judge, names: Sequence[str], title: str, language: str, every: bool) -> _Material:
    loaded = (load_problem(each, judge.config) for each in names or list_problems().values())
    problems = {problem.name: problem for problem in loaded}
    entries, skipped = reference_entries(judge, problems.values(), every=every)
    for name, reason in skipped:
        warn(f"{name} is left out: {reason}")
    if not entries:
        raise UsageError(f"there is no reference solution to judge in {', '.join(problems)}")
    # Kept apart from the user's own runs, and only so that the next report need not judge them again.
    kept = cache_folder() / "reference" / "records"
    batch = Batch(judge, entries, load_records(kept)[0])
    with ProgressBar("Judging the reference solutions", len(entries) - batch.reused) as bar:
        for record in batch.run():
            save_record(record, kept)
            bar.advance()
    standings = rank_untimed(
        title, problems.values(), sorted({each.who for each in entries}), batch.records, language
    )
    return _Material(standings, batch.records, problems, skipped)
