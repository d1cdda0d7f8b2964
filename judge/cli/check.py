"""`judge check`"""

from pathlib import Path

import click

from judge.api import make_options, read_given
from judge.cli.evidence import print_evidence
from judge.cli.options import json_option, sandbox_option, tolerance_option, warn_if_unisolated
from judge.cli.result import EXIT_CODES
from judge.cli.terminal import echo, emit_json, paint_verdict, printable
from judge.config import load_config
from judge.grading import Judge
from judge.model import Verdict
from judge.model.results import JSON_FORMAT
from judge.packages import load_problem
from judge.sandbox import Level

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command("check")
@click.argument("problem")
@click.argument("input", type=_FILE)
@click.argument("output", type=_FILE)
@click.argument("answer", type=_FILE, required=False)
@tolerance_option
@json_option
@sandbox_option
def command(
    problem: str,
    input: Path,
    output: Path,
    answer: Path | None,
    tolerance: float | None,
    as_json: bool,
    sandbox: Level | None,
) -> None:
    """Run only PROBLEM's checker on OUTPUT. Without ANSWER, the main solution supplies it."""
    config = load_config()
    loaded = load_problem(problem, config)
    options = make_options(tolerance=tolerance)
    with Judge(config, sandbox, 1) as judge:
        warn_if_unisolated(judge.level)
        result = judge.check(
            loaded, read_given(input), read_given(output), answer and read_given(answer), options
        )
    credit = float(result.verdict is Verdict.AC if result.credit is None else result.credit)
    if as_json:
        facts = {"verdict": result.verdict.value, "credit": credit, "message": result.message}
        emit_json({"format": JSON_FORMAT, "problem": loaded.name, **facts})
    else:
        share = f" ({credit:.0%} of the points)" if 0 < credit < 1 else ""
        said = f": {printable(result.message)}" if result.message else ""
        echo(f"{paint_verdict(result.verdict, f'{result.verdict} {result.verdict.label}')}{share}{said}")
        if result.evidence and result.evidence.expected:
            print_evidence(result.evidence)
    raise click.exceptions.Exit(EXIT_CODES[result.verdict])
