"""`judge list`"""

from typing import Any

import click

from judge.cli.options import json_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import emit_facts, paint, print_table, printable
from judge.errors import UsageError
from judge.model import Problem, round_score
from judge.workflows.read_problems import problems_at_hand


@click.command("list")
@json_option
def command(as_json: bool) -> None:
    """List the problems in ./problems and the bundled ones."""
    with terminal_session() as session:
        found = list(problems_at_hand(session))
    entries, rows = [], []
    for name, path, problem in found:
        if isinstance(problem, UsageError):
            entries.append({"name": name, "path": str(path), "error": str(problem)})
            fault = paint(f"cannot be read: see `judge show {printable(name)}`", "red")
            rows.append([printable(name), fault, "", "", "", "", ""])
            continue
        entries.append(describe(problem) | {"path": str(path)})
        time = "derived" if problem.time_rule else f"{problem.limits.time_s:g} s"
        titles = " / ".join(dict.fromkeys([problem.title(), *problem.titles.values()]))
        memory = f"{problem.limits.memory_mib} MiB"
        tests, difficulty = str(len(problem.tests())), str(problem.difficulty or "")
        tags = printable(", ".join(problem.tags))
        rows.append([printable(name), printable(titles), time, memory, tests, difficulty, tags])
    if as_json:
        emit_facts(problems=entries)
    else:
        print_table(
            rows, ["Name", "Title", "Time", "Memory", "Tests", "Difficulty", "Tags"], right=[2, 3, 4, 5]
        )


def describe(problem: Problem, language: str = "en") -> dict[str, Any]:
    most = problem.root.max_score
    return {
        "name": problem.name,
        "title": problem.title(language),
        "titles": dict(problem.titles),
        "summary": problem.summary(language),
        "tags": problem.tags,
        "difficulty": problem.difficulty,
        "package_format": problem.format,
        "time_limit_s": None if problem.time_rule else problem.limits.time_s,
        "time_limits_s": dict(problem.time_limits_s),
        "memory_limit_mib": problem.limits.memory_mib,
        "max_score": None if most is None else round_score(most),
        "tests": len(problem.tests()),
    }
