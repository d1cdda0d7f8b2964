"""`judge doctor`: what works on this machine, and how to get the rest."""

import re
from collections.abc import Sequence

import click
import msgspec

from judge import __version__
from judge.cli.options import json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import echo, emit_facts, paint, print_table, printable
from judge.errors import JudgeError
from judge.folders import config_folder
from judge.grading.language_check import LanguageHealth, Status
from judge.sandbox import Level
from judge.workflows.examine_machine import Machine, examine_machine

_COLOURS = {Status.WORKS: "green", Status.BROKEN: "red", Status.MISSING: "yellow", Status.UNTESTED: "yellow"}


@click.command()
@sandbox_option
@json_option
def command(sandbox: Level | None, as_json: bool) -> None:
    """Show the sandbox level and languages that work here, and how to get the rest.

    Every level is tried, and a small program is judged in every language. The exit code is 3 if no
    language works, and otherwise 0.
    """
    with terminal_session(sandbox) as session:
        machine = examine_machine(session)
    if as_json:
        emit_facts(version=__version__, **msgspec.to_builtins(machine))
    else:
        _print_sandbox(machine)
        _print_languages(machine.languages)
        echo()
        own = ", ".join(machine.config) or f"the defaults; put changes in {config_folder() / 'config.yaml'}"
        print_table([["Settings", printable(own)], ["Cache", printable(machine.cache)]])
    if not any(each.status is Status.WORKS for each in machine.languages):
        raise click.exceptions.Exit(JudgeError.exit_code)


def _print_sandbox(machine: Machine) -> None:
    [level] = [report for report in machine.levels if report.level is machine.sandbox]
    stronger = [report for report in machine.levels[: machine.levels.index(level)] if not report.works]
    colour = "red" if level.level is Level.NONE else "green"
    echo(f"{paint('Sandbox', bold=True)}  {paint(level.level.value, colour, bold=True)}")
    for title, items in (("It stops", level.stops), ("It does not stop", level.does_not_stop)):
        echo(f"  {title}")
        for item in items:
            echo(f"    - {item}")
    for report in stronger:
        _print_step(f"Level {report.level.value} does not work", report.reason, report.advice)
    for warning in machine.warnings:
        echo(f"\n  {paint('Warning:', 'yellow', bold=True)} {printable(warning)}")


def _print_languages(languages: Sequence[LanguageHealth]) -> None:
    echo(f"\n{paint('Languages', bold=True)}")
    rows = [
        [
            printable(each.id),
            paint(each.status.value, _COLOURS[each.status]),
            printable(_short_version(each.version or "")),
            "" if each.time_s is None else f"{each.time_s:.3f} s",
            "" if each.memory_mib is None else f"{each.memory_mib:.1f} MiB",
            printable(each.path or ""),
        ]
        for each in languages
    ]
    print_table(
        rows, ["id", "status", "version", "a+b takes", "and uses", "program"], right={3, 4}, indent="  "
    )
    for each in languages:
        if each.advice:
            _print_step(f"{each.name} is {each.status.value}", each.reason, each.advice)


def _short_version(line: str) -> str:
    match = re.search(r"\d+(?:\.\d+)+", re.sub(r"\(.*?\)", "", line))
    return match[0] if match else line


def _print_step(fault: str, reason: str | None, advice: str | None) -> None:
    text = f"{fault}: {reason.strip()}" if reason else f"{fault}."
    echo("\n  " + printable(text).replace("\n", "\n    "))
    if advice:
        echo(f"    {paint('To fix it:', bold=True)} {printable(advice)}")
