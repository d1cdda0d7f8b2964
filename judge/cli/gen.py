"""`judge gen`"""

from pathlib import Path

import click

from judge.authoring.wording import counted
from judge.cli.options import FOLDER, jobs_option, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import echo, emit_facts, paint, printable
from judge.packages.formats import format_of
from judge.packages.native import HASHES_FILE
from judge.sandbox import Level
from judge.workflows.generate_tests import GeneratedTests, generate_tests

_LISTED = 10


@click.command("gen")
@click.argument("problem")
@click.option("--out", type=FOLDER, metavar="DIR", help="Write each test here, as NAME.in and NAME.ans.")
@click.option("--update-hashes", is_flag=True, help=f"Record the tests' hashes in {HASHES_FILE}.")
@json_option
@jobs_option
@sandbox_option
def command(
    problem: str,
    out: Path | None,
    update_hashes: bool,
    as_json: bool,
    jobs: int | None,
    sandbox: Level | None,
) -> None:
    """Generate and validate PROBLEM's tests. Exits with 1 if one differs from its recorded hash."""
    with terminal_session(sandbox, jobs) as session:
        made = generate_tests(session, problem, out, update_hashes=update_hashes)
    loaded, tests = made.problem, made.problem.tests()
    if as_json:
        facts = {"hashes": made.hashes, "differing": made.differing, "unrecorded": made.unrecorded}
        emit_facts(problem=loaded.name, tests=[test.name for test in tests], **facts)
    else:
        validated = loaded.validators or any(test.validators for test in tests)
        state = "ready and valid" if validated else "ready, with no validator to check them"
        place = f", in {out}" if out else ""
        echo(printable(f"{loaded.name}: {counted(len(tests), 'test')} {state}{place}"))
        _print_hash_findings(made, update_hashes)
    raise click.exceptions.Exit(1 if made.differing else 0)


def _print_hash_findings(made: GeneratedTests, updated: bool) -> None:
    problem, count, differing, unrecorded = made.problem, len(made.hashes), made.differing, made.unrecorded
    for name in differing[:_LISTED]:
        echo(f"{paint('The hash differs:', 'red', bold=True)} {printable(name)}")
    if differing:
        echo(
            f"{len(differing)} of {count} generated files differ from the recorded hashes. "
            "If you changed the tests, run `judge gen --update-hashes`; "
            "if not, a generator or the main solution gives different output each time."
        )
    elif updated:
        echo(f"Wrote {count} hashes to {printable(str(problem.folder / HASHES_FILE))}")
    elif unrecorded and format_of(problem).editable:
        echo(f"{len(unrecorded)} files have no recorded hash: `judge gen --update-hashes` adds them")
    elif count and not unrecorded:
        echo(f"All {count} generated files match the recorded hashes")
