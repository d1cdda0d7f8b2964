"""Hydro's problems: an exported one, with problem.yaml and testdata/, or the test data alone."""

import math
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError
from judge.model import Limits, Problem
from judge.packages.findings import Findings, as_tags, blaming, read_small, summed
from judge.packages.hydro.programs import Programs, own_language
from judge.packages.hydro.settings import About, Settings, Subtask, read_settings
from judge.packages.hydro.statements import read_statements
from judge.packages.hydro.subtasks import Scoring, found_subtasks
from judge.packages.paths import files_below, is_file_name
from judge.packages.samples import read_attachments
from judge.packages.site_data import Files, accepted_solutions, check_counts
from judge.yamlfile import YamlFile

_TYPES = ("default", "interactive", "communication", "submit_answer")


def load(folder: Path, config: Config) -> Problem:
    files = Files(folder / "testdata" if (folder / "testdata").is_dir() else folder)
    path, settings = read_settings(files.folder)
    findings = Findings()
    with blaming(path):
        _refuse_unsupported(settings)
    subtasks = [Subtask(type="sum", cases=settings.cases)] if settings.cases else [*settings.subtasks]
    if not any(each.cases for each in subtasks):
        subtasks = found_subtasks(files.listed, subtasks)
        paired = {case.input for each in subtasks for case in each.cases}
        for name in files.listed:
            if name.lower().endswith(".in") and name not in paired:
                findings.warn(files.listed[name], "is no test, as Hydro would find no answer for this name")
    check_counts(files.folder, sum(len(each.cases) for each in subtasks), len(subtasks))
    with findings.collecting(path):
        scoring = Scoring(settings, subtasks, files, findings)
        programs = Programs(settings, files, folder, config)
        problem = _judging(folder, settings, scoring, programs, config)
        with findings.tolerating(path, "inputs are not validated: "):
            problem = replace(problem, validators=programs.validators())
    warnings = findings.conclude()  # first, as after a fault there is no problem
    return _described(replace(problem, warnings=warnings), config)


def _refuse_unsupported(settings: Settings) -> None:
    if settings.type not in _TYPES:
        raise PackageError(f"the type {settings.type[:40]} is not supported, only {', '.join(_TYPES)}")
    if settings.multi_pass > 1:
        raise PackageError("multi_pass is not supported")
    if any(rate not in (0, 1) and own_language(name) for name, rate in settings.memory_limit_rate.items()):
        raise PackageError("memory_limit_rate is not supported")
    if settings.filename and settings.type == "default" and not is_file_name(settings.filename):
        raise PackageError(f"filename must be a file's name, not {settings.filename[:40]!r}")


def _judging(
    folder: Path, settings: Settings, scoring: Scoring, programs: Programs, config: Config
) -> Problem:
    time_s, memory_mib = float(scoring.most[0]), math.ceil(scoring.most[1])
    rates = sorted(settings.time_limit_rate.items(), key=lambda each: each[1])  # the most generous one wins
    languages = tuple(dict.fromkeys(filter(None, map(own_language, settings.langs))))
    if settings.langs and not languages:
        raise PackageError(f"langs: none of {', '.join(settings.langs)} is supported")
    stem = settings.filename if settings.type == "default" else None
    takes_answers = settings.type == "submit_answer"
    takes_one_text = takes_answers and settings.sub_type != "multi"  # it is checked against every test
    root, included = summed("", scoring.groups()), programs.included()
    return Problem(
        folder.name,
        folder,
        "Hydro",
        root,
        limits=Limits(time_s, memory_mib, config.limits.output_mib),
        time_limits_s={ours: time_s * rate for name, rate in rates if rate and (ours := own_language(name))},
        languages=("cpp",) if "cpp" in included else ("text",) if takes_one_text else languages or None,
        checkers=(programs.checker(),),
        interactor=programs.interactor(),
        included=included,
        input_file=f"{stem}.in" if stem else None,
        output_file=f"{stem}.out" if stem else None,
        accepts_text=takes_one_text,
        output_only=takes_answers and not takes_one_text,
    )


def _described(problem: Problem, config: Config) -> Problem:
    """Adds what lies outside the test data."""
    folder, about = problem.folder, About()
    if (path := folder / "problem.yaml").exists():
        about = YamlFile(path, read_small(path)).convert(About)
    attachments = read_attachments(folder, "additional_file")
    statements, samples = read_statements(folder, about.content, attachments)
    sources = files_below(folder / "std", needed=()).items()
    solutions = accepted_solutions(
        config, *((name, path, own_language(name.split(".", 1)[-1])) for name, path in sources)
    )
    return replace(
        problem,
        titles={statements[0].language if statements else "en": about.title} if about.title else {},
        tags=as_tags(about.tag or ()),
        difficulty=round(about.difficulty) if about.difficulty and 1 <= about.difficulty <= 10 else None,
        statements=statements,
        samples=samples,
        attachments=attachments,
        solutions=solutions,
        main_solution=solutions[0].program if solutions else None,
    )
