"""`judge check`"""

from typing import Any

import click

from judge.cli.evidence import print_evidence
from judge.cli.options import FILE, json_option, sandbox_option, tolerance_option
from judge.cli.progress import terminal_session
from judge.cli.result import EXIT_CODES, verdict_in_full
from judge.cli.terminal import echo, emit_facts, printable
from judge.model import Verdict
from judge.sandbox import Level
from judge.workflows.check_output import check_output


@click.command("check")
@click.argument("problem")
@click.argument("input", type=FILE)
@click.argument("output", type=FILE)
@click.argument("answer", type=FILE, required=False)
@tolerance_option
@json_option
@sandbox_option
def command(as_json: bool, sandbox: Level | None, **flags: Any) -> None:
    """Run only PROBLEM's checker on OUTPUT. Without ANSWER, the main solution supplies it."""
    with terminal_session(sandbox, 1) as session:
        loaded, result = check_output(session, **flags)
    credit = float(result.verdict is Verdict.AC if result.credit is None else result.credit)
    if as_json:
        emit_facts(problem=loaded.name, verdict=result.verdict.value, credit=credit, message=result.message)
    else:
        share = f" ({credit:.0%} of the points)" if 0 < credit < 1 else ""
        said = f": {printable(result.message)}" if result.message else ""
        echo(f"{verdict_in_full(result.verdict)}{share}{said}")
        if result.evidence and result.evidence.expected:
            print_evidence(result.evidence)
    raise click.exceptions.Exit(EXIT_CODES[result.verdict])
