"""`judge show`"""

import shutil

import click

from judge.cli.list import describe
from judge.cli.options import json_option
from judge.cli.progress import terminal_session
from judge.cli.terminal import echo, emit_facts, paint, printable
from judge.config import Config
from judge.grading.scoring import innermost
from judge.model import Content, Markup, Problem, read_content, round_score
from judge.reports.statements.text import statement_text
from judge.text import decode_lossy
from judge.workflows.read_problems import problem_to_show

_MAX_COLUMNS = 100


@click.command("show")
@click.argument("problem")
@click.option(
    "--language", "--lang", default="en", metavar="CODE", help="The statement's language, such as ko."
)
@click.option("--editorial", is_flag=True, help="Show how the problem is solved, in place of its statement.")
@json_option
def command(problem: str, language: str, editorial: bool, as_json: bool) -> None:
    """Show PROBLEM's statement with its limits and samples."""
    language = language.lower()
    with terminal_session(jobs=1) as session:
        loaded = problem_to_show(session, problem, language, editorial=editorial)
    statement = loaded.statement(language)
    if as_json:
        is_text = statement is not None and statement.markup is not Markup.PDF
        samples = [
            {
                "name": each.name,
                "input": _text(each.input),
                "output": _text(each.output),
                "judged": each.judged,
            }
            for each in loaded.samples
        ]
        text = _text(statement.content) if statement and is_text else None
        emit_facts(**describe(loaded, language), source=loaded.source, statement=text, samples=samples)
        return
    echo(paint(printable(loaded.title(language)), bold=True))
    for line in filter(None, [loaded.summary(language), *_facts(loaded, session.config)]):
        echo(paint(printable(line), dim=True))
    columns = min(shutil.get_terminal_size().columns, _MAX_COLUMNS)
    echo("\n" + statement_text(loaded, language, columns).rstrip())


def _facts(problem: Problem, config: Config) -> list[str]:
    time = "derived from the accepted solutions" if problem.time_rule else f"{problem.limits.time_s:g} s"
    others = ", ".join(
        f"{config.languages[language].name if language in config.languages else language} {limit:g} s"
        for language, limit in problem.time_limits_s.items()
    )
    lines = [
        f"Time limit {time}{f' ({others})' if others else ''} · Memory limit {problem.limits.memory_mib} MiB"
    ]
    scored = [
        f"{group.name} {round_score(group.max_score)}" for group in innermost(problem.root) if group.max_score
    ]
    lines.append(
        f"Tests: {len(problem.tests())}" + (f" · Points: {', '.join(scored)}" if len(scored) > 1 else "")
    )
    if problem.input_file or problem.output_file:
        source, target = problem.input_file or "standard input", problem.output_file or "standard output"
        lines.append(f"Reads {source} · Writes {target}")
    about = {"Source": problem.source, "Difficulty": problem.difficulty, "Tags": ", ".join(problem.tags)}
    return [*lines, " · ".join(f"{name}: {value}" for name, value in about.items() if value)]


def _text(content: Content | None) -> str | None:
    return None if content is None else decode_lossy(read_content(content))
