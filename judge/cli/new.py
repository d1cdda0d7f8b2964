"""`judge new`"""

import os
from pathlib import Path

import click

from judge.authoring.scaffold import Variant, create
from judge.cli.options import json_option
from judge.cli.terminal import echo, emit_facts, paint, print_table, printable
from judge.errors import UsageError
from judge.packages.testlib import TESTLIB, TESTLIB_URL, user_testlib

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
@click.option("--testlib", is_flag=True, help="With C++ programs that use testlib.h, in place of Python.")
@json_option
def command(
    name: str, checker: bool, interactor: bool, unit_tests: bool, testlib: bool, as_json: bool
) -> None:
    """Start a small, working problem in problems/NAME."""
    if checker and interactor:
        raise UsageError("choose --checker or --interactor: an interactor does its own checking")
    if unit_tests and (checker or interactor or testlib):
        raise UsageError("choose --unit-tests alone: unit tests do their own checking")
    chosen = {Variant.CHECKER: checker, Variant.INTERACTOR: interactor, Variant.UNIT_TESTS: unit_tests}
    variant = next(filter(chosen.get, chosen), Variant.CHECKER if testlib else Variant.STANDARD)
    name = name.removeprefix(f"{_COLLECTION}{os.sep}").rstrip(os.sep)
    files, folder = create(_COLLECTION, name, variant, testlib=testlib), _COLLECTION / name
    if as_json:
        emit_facts(problem=name, folder=str(folder), files=files)
        return
    echo(f"Created {printable(str(folder))}\n")
    print_table(
        [[file, paint(_PURPOSES.get(file.replace(".cpp", ".py"), ""), dim=True)] for file in files],
        indent="  ",
    )
    lacks_header = testlib and not user_testlib().is_file()
    if lacks_header:
        echo("\nThe programs need testlib.h, which judge does not include. Put a copy beside them:")
        echo(f"  curl -o {printable(str(folder / TESTLIB))} {TESTLIB_URL}")
        echo(f"To use one copy for all your problems, save it as {printable(str(user_testlib()))} instead.")
    works = "Then it works" if lacks_header else "It works as it stands"
    echo(f"\n{works}. Make it your own, and check each step with: judge verify {printable(name)}")
