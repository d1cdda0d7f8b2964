"""`judge export`"""

from pathlib import Path

import click
from msgspec.structs import asdict

from judge.authoring.export import SIDE_FILE, Version
from judge.authoring.wording import counted
from judge.cli.options import PATH, jobs_option, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import echo, emit_facts, print_table, printable
from judge.contest_file import is_contest
from judge.sandbox import Level
from judge.workflows.export_contest import ExportedContest, export_contest
from judge.workflows.export_problem import export_problem


@click.command("export")
@click.argument("problem", metavar="PROBLEM|CONTEST.yaml")
@click.option("--out", type=PATH, required=True, metavar="PATH", help="The folder or .zip to write.")
@click.option(
    "--format",
    "version",
    type=click.Choice([version.value for version in Version], case_sensitive=False),
    default=Version.LEGACY.value,
    show_default=True,
    help="The version of the ICPC format.",
)
@click.option(
    "--language",
    default="en",
    show_default=True,
    metavar="CODE",
    help="The language of the PDF that DOMjudge shows.",
)
@click.option("--force", is_flag=True, help="Replace an earlier export at PATH.")
@json_option
@jobs_option
@sandbox_option
def command(
    problem: str,
    out: Path,
    version: str,
    language: str,
    force: bool,
    as_json: bool,
    jobs: int | None,
    sandbox: Level | None,
) -> None:
    """Write PROBLEM as a self-contained ICPC package, for DOMjudge, Kattis and others.

    A contest becomes a folder of packages, with contest.yaml and problems.yaml as DOMjudge imports them.
    """
    if is_contest(Path(problem)):
        with terminal_session(sandbox, jobs) as session:
            contest = export_contest(
                session, Path(problem), out, Version(version), language.lower(), force=force
            )
        _print_contest(contest, out, version, as_json=as_json)
        return
    with terminal_session(sandbox, jobs) as session:
        loaded, done = export_problem(session, problem, out, Version(version), language.lower(), force=force)
    if as_json:
        facts = {"version": version, "out": str(out), "tests": done.tests, "solutions": done.solutions}
        notes = {"side_file": SIDE_FILE, "side_notes": done.side_notes, "notes": done.notes}
        emit_facts(problem=loaded.name, **facts, **notes)
        return
    counts = f"{counted(done.tests, 'test')}, {counted(done.solutions, 'solution')}"
    echo(printable(f"Exported {loaded.name} to {out} (ICPC {version}): {counts}"))
    echo(f"\nThe side file {SIDE_FILE}, which other tools ignore, keeps what the format cannot say:")
    for note in done.side_notes:
        echo(f"  - {printable(note)}")
    for note in done.notes:
        echo(f"\n{printable(note)}")


def _print_contest(contest: ExportedContest, out: Path, version: str, *, as_json: bool) -> None:
    if as_json:
        problems = [
            {"label": each.label, "problem": each.id, **asdict(done)} for each, done in contest.problems
        ]
        emit_facts(
            contest=contest.name, version=version, out=str(out), problems=problems, notes=contest.notes
        )
        return
    echo(printable(f"Exported {contest.name} to {out} (ICPC {version})") + "\n")
    rows = [
        [printable(each.label), each.id, counted(done.tests, "test"), counted(done.solutions, "solution")]
        for each, done in contest.problems
    ]
    print_table(rows, indent="  ")
    labels: dict[str, list[str]] = {}
    for each, done in contest.problems:
        for note in (*(f"Only {SIDE_FILE} keeps {kept}." for kept in done.side_notes), *done.notes):
            labels.setdefault(note, []).append(each.label)
    echo()
    for note in (*(f"{', '.join(some)}: {note}" for note, some in labels.items()), *contest.notes):
        echo(printable(note))
    echo("\nTo import it, run DOMjudge's `import-contest` in the folder that holds its contest.yaml.")
