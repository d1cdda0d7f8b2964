"""`judge show`"""

import shutil

import click

from judge.cli.list import summary
from judge.cli.options import json_option
from judge.cli.samples import with_sample_outputs
from judge.cli.terminal import echo, emit_json, paint, printable, warn
from judge.config import Config, load_config
from judge.errors import JudgeError
from judge.grading import Judge
from judge.grading.scoring import innermost
from judge.model import Content, Markup, Problem, read_content, round_score
from judge.model.results import JSON_FORMAT
from judge.packages import load_problem
from judge.reports.statements.text import statement_text
from judge.sandbox import Level
from judge.text import decode_lossy

_MAX_COLUMNS = 100


@click.command("show")
@click.argument("problem")
@click.option(
    "--language", "--lang", default="en", metavar="CODE", help="The statement's language, such as ko."
)
@json_option
def command(problem: str, language: str, as_json: bool) -> None:
    """Show PROBLEM's statement with its limits and samples."""
    config = load_config()
    loaded = load_problem(problem, config)
    language = language.lower()
    statement = loaded.statement(language)
    for warning in loaded.warnings:
        warn(warning)
    if statement and language not in (statement.language, "en"):
        known = ", ".join(dict.fromkeys(each.language for each in loaded.statements))
        warn(f"there is no statement in '{language}', only in {known}")
    if loaded.unanswered_samples():
        loaded = _answered_in_isolation(loaded, config)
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
        facts = {
            "title": loaded.title(language),
            "source": loaded.source,
            "statement": text,
            "samples": samples,
        }
        emit_json({"format": JSON_FORMAT, **summary(loaded), **facts})
        return
    echo(paint(printable(loaded.title(language)), bold=True))
    for line in _facts(loaded, config):
        echo(paint(printable(line), dim=True))
    columns = min(shutil.get_terminal_size().columns, _MAX_COLUMNS)
    echo("\n" + statement_text(loaded, language, columns).rstrip())


def _answered_in_isolation(problem: Problem, config: Config) -> Problem:
    try:
        with Judge(config, jobs=1) as judge:
            if judge.level is Level.NONE:
                raise JudgeError("reading a statement is no reason to run a package without isolation")
            return with_sample_outputs(judge, problem)
    except JudgeError as error:
        warn(f"the samples are shown without their outputs: {error}")
        return problem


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
    return [*lines, f"Source: {problem.source}"] if problem.source else lines


def _text(content: Content | None) -> str | None:
    return None if content is None else decode_lossy(read_content(content))
