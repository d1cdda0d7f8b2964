"""Options that several commands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from judge.api import MAX_JOBS
from judge.cli.terminal import warn
from judge.sandbox import Level
from judge.workflows.session import UNISOLATED

_Command = TypeVar("_Command", bound=Callable[..., object])

PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
UNCHECKED_PATH = click.Path(path_type=Path, readable=False)  # whatever reads it explains a fault better

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="Run N programs at once.  [default: one for each core]",
)
sandbox_option = click.option(
    "--sandbox",
    type=click.Choice([level.value for level in Level], case_sensitive=False),
    callback=lambda context, parameter, value: value and Level(value),
    help="Use this level of isolation, or fail.  [default: the strongest that works]",
)
language_option = click.option(
    "--lang",
    "language",
    metavar="ID",
    help="The submission's language, such as cpp or pypy.  [default: by file name]",
)


def _warn_of_doubtful_tolerance(
    context: click.Context, option: click.Parameter, value: float | None
) -> float | None:
    from judge.packages.tolerance import tolerance_doubt

    if doubt := tolerance_doubt(value, value):
        warn(doubt)
    return value


tolerance_option = click.option(
    "--tolerance",
    type=float,
    metavar="E",
    callback=_warn_of_doubtful_tolerance,
    help="Accept numbers with an absolute or relative error of at most E.",
)


def _together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


running_options = _together(
    click.option(
        "--debug", is_flag=True, help="Build with LOCAL, warnings and run-time checks, under relaxed limits."
    ),
    language_option,
    click.option("--time-limit", type=float, metavar="SECONDS", help="CPU time for each run."),
    click.option("--memory-limit", type=int, metavar="MIB", help="Memory for each run."),
)
# These stand for keys of problem.yaml.
checking_options = _together(
    tolerance_option,
    click.option("--ignore-case", is_flag=True, help="Accept an output in any letter case."),
    click.option(
        "--checker",
        metavar="FILE",
        help="A program that judges each output, or `lines` or `exact` to compare more strictly.",
    ),
    click.option(
        "--interactor",
        metavar="FILE",
        help="For an interactive problem, the program that talks with the submission.",
    ),
)


def problem_and_submission(names: tuple[str, ...]) -> tuple[str | None, str]:
    """Splits the arguments `[PROBLEM] SUBMISSION`."""
    if len(names) > 2:
        raise click.UsageError("give one problem and one submission")
    return names[0] if len(names) == 2 else None, names[-1]


def warn_if_unisolated(level: Level) -> None:
    if level is Level.NONE:
        warn(UNISOLATED)
