"""`judge stress`"""

import io
from typing import Any

import click

from judge.authoring.stress import StressResult
from judge.authoring.stress.setup import DEFAULT_GENERATOR_ARGS
from judge.authoring.wording import counted
from judge.cli.evidence import print_evidence, print_excerpt
from judge.cli.explanation import print_explanation
from judge.cli.options import (
    FILE,
    UNCHECKED_PATH,
    checking_options,
    jobs_option,
    json_option,
    problem_and_submission,
    running_options,
    sandbox_option,
)
from judge.cli.progress import terminal_session
from judge.cli.result import print_compile_error, verdict_in_full
from judge.cli.terminal import echo, emit_json, paint, print_written, printable
from judge.grading.excerpts import excerpt
from judge.model import Program, Verdict
from judge.model.results import JSON_FORMAT
from judge.sandbox import Level
from judge.workflows.stress_submission import StressRequest, save_test, stress_submission

_MAX_BUDGET_S = 86_400
_NO_INPUT = "this problem has no input, so there is nothing to search"


@click.command("stress")
@click.argument("names", nargs=-1, required=True, metavar="[PROBLEM] SUBMISSION")
@click.option("--gen", type=UNCHECKED_PATH, metavar="FILE", help="A program that prints a random input.")
@click.option(
    "--gen-args",
    default=DEFAULT_GENERATOR_ARGS,
    metavar="TEXT",
    show_default=True,
    help="The generator's arguments, in which {seed} and {size} are filled in.",
)
@click.option(
    "--brute",
    type=UNCHECKED_PATH,
    metavar="FILE",
    help="A correct solution, which may be slow. Without one, only crashes and limits count.",
)
@click.option(
    "--validator", type=UNCHECKED_PATH, metavar="FILE", help="A program that exits with 0 on a valid input."
)
@click.option(
    "--budget", type=float, default=20, metavar="SECONDS", show_default=True, help="How long to search."
)
@click.option(
    "--seed", type=click.IntRange(0, 2000), default=0, metavar="N", help="Another seed gives other inputs."
)
@click.option(
    "--save", type=FILE, metavar="FILE", help="Write the failing input here, and its answer beside it."
)
@running_options
@checking_options
@click.option("--explain", is_flag=True, help="Run C or C++ under the sanitizers on the input found.")
@json_option
@jobs_option
@sandbox_option
def command(
    names: tuple[str, ...], as_json: bool, jobs: int | None, sandbox: Level | None, **flags: Any
) -> None:
    """Find a small valid input on which SUBMISSION fails.

    Without PROBLEM, give --gen and perhaps --brute. Exits with 1 if an input is found, and with 0 if none is,
    which does not show that the submission is right.
    """
    problem, submission = problem_and_submission(names)
    request = StressRequest(problem=problem, submission=submission, explain_crash=not as_json, **flags)
    if not 0 < request.budget <= _MAX_BUDGET_S:
        raise click.BadParameter(f"it must be above 0 and at most {_MAX_BUDGET_S}", param_hint="--budget")
    with terminal_session(sandbox, jobs) as session:
        done = stress_submission(session, request)
    result, found = done.result, done.result.counterexample
    if (error := done.compile_error) and as_json:
        facts = {"verdict": Verdict.CE.value, "message": str(error), "compile_output": error.output}
        emit_json(_as_json(result, None) | facts)
    elif error:
        print_compile_error(done.program.name, error.output)
    elif as_json:
        extra = {"explanation": done.explanation and done.explanation.to_json()} if request.explain else {}
        emit_json(_as_json(result, done.replay) | extra)
    elif done.replay:
        _print_found(result, done.program)
        print_explanation(done.explanation, asked=request.explain)
        for title, line in (("To keep it as a test:", done.keep), ("To run it again:", done.replay)):
            if line:
                echo(f"\n{paint(title, bold=True)}\n  {printable(line)}")
    else:
        _print_not_found(result, done.program)
    if found and request.save:
        for path in save_test(request.save, found.input, done.answer):
            print_written(path)
    raise click.exceptions.Exit(1 if found or error else 0)


def _as_json(result: StressResult, replay: str | None) -> dict[str, object]:
    found = result.counterexample
    return {
        "format": JSON_FORMAT,
        "found": found is not None,
        "input": found and found.input.decode(errors="replace"),
        "verdict": found and found.result.verdict.value,
        "message": found.result.message if found else _summary(result),
        "answer": found and result.answer.decode(errors="replace"),
        "replay": replay,
        "tried": result.tried,
        "seconds": round(result.seconds, 3),
    }


def _summary(result: StressResult) -> str:
    if not result.has_input:
        return f"{_NO_INPUT}, and its only case passes"
    inputs = counted(result.tried, "input")
    return f"no failure on {inputs} in {result.seconds:.1f} s, which does not prove that there is none"


def _print_found(result: StressResult, program: Program) -> None:
    assert result.counterexample is not None
    input, failure = result.counterexample.input, result.counterexample.result
    echo(verdict_in_full(failure.verdict, failure.message))
    story = f"{printable(program.name)} failed after {counted(result.tried, 'input')}"
    story += f" and {result.seconds:.1f} s."
    if len(input) < result.first_size_bytes:
        story += f" The input was shrunk from {result.first_size_bytes:,} to {len(input):,} bytes."
    if not result.can_validate:
        story += " With a --validator it could be shrunk further."
    elif not result.is_minimal:
        story += " A larger --budget may shrink it further."
    echo(paint(story if result.has_input else f"{_NO_INPUT.capitalize()}: this is its only case.", dim=True))
    if evidence := failure.evidence:
        print_evidence(evidence)
        if evidence.expected is None and result.answer:
            print_excerpt("One right output", excerpt(io.BytesIO(result.answer)))


def _print_not_found(result: StressResult, program: Program) -> None:
    echo(f"{paint('Nothing found', bold=True)} for {printable(program.name)}: {_summary(result)}.")
    if not result.has_input:
        return
    if not result.has_generator:
        echo("There is no generator, so these were the problem's tests and variations of them: see --gen.")
    elif result.exhausted:
        echo("The generator ran out of new inputs. If it should have more, check that it uses its seed.")
    else:
        echo("Most inputs were small. An overflow or a slow algorithm may show only on large ones.")
    if not result.exhausted:
        echo("To search further, raise --budget or change --seed.")
