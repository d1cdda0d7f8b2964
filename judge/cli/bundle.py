"""`judge bundle`"""

from pathlib import Path

import click

from judge.cli.options import UNCHECKED_PATH, json_option, language_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import emit_facts
from judge.workflows.bundle_source import bundle_source


@click.command("bundle")
@click.argument("source", type=UNCHECKED_PATH)
@language_option
@json_option
def command(source: Path, language: str | None, as_json: bool) -> None:
    """Print SOURCE, with your own headers or modules that it uses, as one file to submit elsewhere.

    It takes C, C++ and Python. Save the result under a new name: judge bundle a.cpp > submit.cpp
    """
    with terminal_session() as session:
        bundled = bundle_source(session, source, language)
    if as_json:
        emit_facts(source=bundled.source.decode(errors="replace"), missing=bundled.missing)
    else:
        click.echo(bundled.source, nl=False)
