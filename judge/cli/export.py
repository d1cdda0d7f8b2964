"""`judge export`"""

from pathlib import Path

import click

from judge.authoring.export import SIDE_FILE, Version
from judge.authoring.wording import counted
from judge.cli.options import jobs_option, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import echo, emit_json, printable
from judge.model.results import JSON_FORMAT
from judge.sandbox import Level
from judge.workflows.export_problem import export_problem


@click.command("export")
@click.argument("problem")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    metavar="PATH",
    help="The folder or .zip to write.",
)
@click.option(
    "--format",
    "version",
    type=click.Choice([version.value for version in Version], case_sensitive=False),
    default=Version.LEGACY.value,
    show_default=True,
    help="The version of the ICPC format.",
)
@click.option("--force", is_flag=True, help="Replace an earlier export at PATH.")
@json_option
@jobs_option
@sandbox_option
def command(
    problem: str, out: Path, version: str, force: bool, as_json: bool, jobs: int | None, sandbox: Level | None
) -> None:
    """Write PROBLEM as a self-contained ICPC package, for DOMjudge, Kattis and others."""
    with terminal_session(sandbox, jobs) as session:
        loaded, done = export_problem(session, problem, out, Version(version), force=force)
    if as_json:
        facts = {"version": version, "out": str(out), "tests": done.tests, "solutions": done.solutions}
        notes = {"side_file": SIDE_FILE, "side_notes": done.side_notes, "notes": done.notes}
        emit_json({"format": JSON_FORMAT, "problem": loaded.name, **facts, **notes})
        return
    counts = f"{counted(done.tests, 'test')}, {counted(done.solutions, 'solution')}"
    echo(printable(f"Exported {loaded.name} to {out} (ICPC {version}): {counts}"))
    echo(f"\nThe side file {SIDE_FILE}, which other tools ignore, keeps what the format cannot say:")
    for note in done.side_notes:
        echo(f"  - {printable(note)}")
    for note in done.notes:
        echo(f"\n{printable(note)}")
