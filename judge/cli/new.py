"""`judge new`"""

import os
from pathlib import Path

import click

from judge.authoring.scaffold import Variant, create
from judge.cli.options import json_option
from judge.cli.terminal import echo, emit_json, paint, print_table, printable
from judge.errors import UsageError
from judge.model.results import JSON_FORMAT

_COLLECTION = Path("problems")
_PURPOSES = {
    "problem.yaml": "limits, constraints and tests",
    "statement.en.md": "what contestants read",
    "generator.py": "makes the inputs",
    "validator.py": "says which inputs are valid",
    "checker.py": "says which outputs are right",
    "interactor.py": "talks to the solution",
    "test_stats.py": "the tests, which call the submission",
    "samples/1.in": "shown in the statement, and judged first",
    "solutions/accepted/main.py": "supplies the answers",
}


@click.command("new")
@click.argument("name")
@click.option("--checker", is_flag=True, help="With a checker, for problems that have many right outputs.")
@click.option(
    "--interactor", "--interactive", is_flag=True, help="With an interactor, which talks to the solution."
)
@click.option("--unit-tests", is_flag=True, help="With unit tests, which call a Python module's functions.")
@json_option
def command(name: str, checker: bool, interactor: bool, unit_tests: bool, as_json: bool) -> None:
    """Start a small, working problem in problems/NAME."""
    if checker and interactor:
        raise UsageError("choose --checker or --interactor: an interactor does its own checking")
    if unit_tests and (checker or interactor):
        raise UsageError("choose --unit-tests alone: unit tests do their own checking")
    chosen = {Variant.CHECKER: checker, Variant.INTERACTOR: interactor, Variant.UNIT_TESTS: unit_tests}
    variant = next(filter(chosen.get, chosen), Variant.STANDARD)
    name = name.removeprefix(f"{_COLLECTION}{os.sep}").rstrip(os.sep)
    files, folder = create(_COLLECTION, name, variant), _COLLECTION / name
    if as_json:
        emit_json({"format": JSON_FORMAT, "problem": name, "folder": str(folder), "files": files})
        return
    echo(f"Created {printable(str(folder))}\n")
    print_table([[file, paint(_PURPOSES.get(file, ""), dim=True)] for file in files], indent="  ")
    echo(
        f"\nIt works as it stands. Make it your own, and check each step with: judge verify {printable(name)}"
    )
