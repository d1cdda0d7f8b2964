"""`judge add`"""

import os
from typing import Any

import click

from judge.authoring.add_test import RefusedTest
from judge.cli.options import FILE, UNCHECKED_PATH, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import echo, emit_facts, paint, printable
from judge.sandbox import Level
from judge.workflows.add_input import add_input, problem_to_extend


@click.command("add")
@click.argument("problem")
@click.argument("input", type=FILE)
@click.option("--name", metavar="NAME", help="The test's name.  [default: hack-N]")
@click.option(
    "--group", metavar="NAME", help="The group to add it to.  [default: the last one it is valid for]"
)
@click.option(
    "--breaks", type=UNCHECKED_PATH, metavar="SUBMISSION", help="Add it only if this program fails on it."
)
@json_option
@sandbox_option
def command(problem: str, as_json: bool, sandbox: Level | None, **flags: Any) -> None:
    """Add INPUT to PROBLEM's tests, for example an input that `judge stress` found.

    PROBLEM may also be a plain folder, or your source file. The input must be valid and new, and the main
    solution must pass it. A .ans or .out file beside the input is its answer.

    If the input is refused, nothing changes and the exit code is 1.
    """
    try:
        with terminal_session(sandbox, 1) as session:
            loaded = problem_to_extend(session, problem)
            added = add_input(session, loaded, **flags)
    except RefusedTest as refusal:
        if as_json:
            emit_facts(problem=loaded.name, added=False, test=None, files=[], message=str(refusal))
        else:
            echo(f"{paint('Not added:', 'red', bold=True)} {printable(str(refusal))}")
        raise click.exceptions.Exit(refusal.exit_code) from None
    if as_json:
        emit_facts(
            problem=loaded.name, added=True, test=added.test, files=[*map(str, added.files)], message=""
        )
    else:
        echo(f"Added the test {paint(printable(added.test), bold=True)} to {printable(loaded.name)}")
        for path in added.files:
            echo(paint(f"  wrote {printable(os.path.relpath(path))}", dim=True))
