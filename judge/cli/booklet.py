"""`judge booklet`"""

from pathlib import Path

import click

from judge.authoring.wording import counted
from judge.cli.options import PATH, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import echo, emit_facts, printable
from judge.sandbox import Level
from judge.workflows.make_booklet import make_booklet


@click.command("booklet")
@click.argument("contest", metavar="CONTEST.yaml")
@click.option("--out", type=PATH, required=True, metavar="FILE.pdf", help="The PDF to write.")
@click.option("--language", default="en", show_default=True, metavar="CODE", help="The language, such as ko.")
@click.option("--editorials", is_flag=True, help="Print the editorials in place of the statements.")
@json_option
@sandbox_option
def command(
    contest: str, out: Path, language: str, editorials: bool, as_json: bool, sandbox: Level | None
) -> None:
    """Typeset a contest's statements as a PDF to print. One problem may stand in for the contest."""
    with terminal_session(sandbox, None) as session:
        chapters = make_booklet(session, contest, out, language.lower(), editorials=editorials)
    if as_json:
        problems = [{"label": each.label, "problem": each.problem.name} for each in chapters]
        emit_facts(out=str(out), language=language, problems=problems)
    else:
        echo(printable(f"Wrote {out}: {counted(len(chapters), 'editorial' if editorials else 'problem')}"))
