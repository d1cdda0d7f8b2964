"""Tasks for the Contest Management System, in its "Italian" format, with task-maker's additions to it."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError
from judge.model import Communication, Group, Problem, Tool
from judge.packages.cms.listing import Listing, read_listing
from judge.packages.cms.scoring import read_scoring, states_scoring
from judge.packages.cms.settings import Settings, read_settings
from judge.packages.cms.solutions import read_solutions
from judge.packages.cms.tests import TestReader
from judge.packages.findings import blaming
from judge.packages.olympiad import WHITE_DIFF, Task, build_root
from judge.packages.paths import may_show, plain_name, require_followed
from judge.packages.samples import read_attachments, samples_of

_TOOL_FLAGS = ("-DCMS",)  # CMS's own testlib.h reports in its convention only with this


def load(folder: Path, config: Config) -> Problem:
    task = Task(folder, config)
    path, settings = read_settings(folder)
    name = plain_name(settings.name or settings.nome_breve) or folder.name
    tools = task.files("cor") | task.files("check")
    _refuse_unsupported(task, path, settings, tools)
    manager = None if settings.output_only else task.judging_tool(tools, "manager", flags=_TOOL_FLAGS)
    checker = None if manager else task.judging_tool(tools, "checker", "correttore", flags=_TOOL_FLAGS)

    stem = "stub" if manager else "grader"
    require_followed(*folder.glob(f"sol/{stem}.*"), *folder.glob("sol/*.h"))
    included = task.included([task.files("sol", needed=False)], stem)
    languages = task.allowed_languages(included)
    if manager:
        uses_streams = settings.user_io == "std_io" if settings.user_io else languages is None
        manager = replace(manager, communication=Communication(settings.num_processes or 1, uses_streams))

    root = _read_tests(task, path, settings, manager)
    solutions, main = read_solutions(task, root, languages)
    if main is None and (unanswered := next((test for test in root.tests() if test.answer is None), None)):
        cause = "is missing, and sol/ has no solution.* in a configured language to make it"
        task.findings.fault(folder / f"output/output{int(unanswered.name)}.txt", cause)
    language = settings.primary_language
    time_s, memory_mib = settings.time_limit or settings.timeout, settings.memory_limit or settings.memlimit
    limits = task.limits(path, time_s, memory_mib, runs=not settings.output_only)
    warnings = task.findings.conclude()
    tests = sorted(root.tests(), key=lambda test: int(test.name))
    attachments = read_attachments(folder, "att")
    if settings.output_only:  # as in CMS, contestants get the inputs
        stored = ((test.name, test.input) for test in tests if isinstance(test.input, Path))
        attachments |= {f"input_{name}.txt": file for name, file in stored if may_show(file, folder)}
    return Problem(
        name=name,
        folder=folder,
        format="CMS",
        root=root,
        titles={language: title} if (title := settings.title or settings.nome) else {},
        limits=limits,
        states_time_limit=time_s is not None,
        languages=languages,
        statements=(*task.statements("statement", name, language), *task.statements("testo", name, language)),
        samples=samples_of({test.name: test for test in root.tests()}.values()),
        attachments=attachments,
        checkers=(checker or WHITE_DIFF,),
        validators=tests[-1].validators or (),  # the last subtask's, which as a rule allows the most
        main_solution=main,
        solutions=solutions,
        interactor=manager,
        input_file=None if manager else settings.infile or None,
        output_file=None if manager else settings.outfile or None,
        output_only=settings.output_only,
        included=included,
        submission_stem=name if languages else None,
        warnings=warnings,
    )


def _refuse_unsupported(task: Task, path: Path, settings: Settings, tools: dict[str, Path]) -> None:
    if settings.output_only_testcases or settings.output_optional_testcases:
        task.findings.fault(
            path,
            "tasks with output_only_testcases or output_optional_testcases are not supported",
        )
    if (task.folder / "managers").is_dir() and not (task.folder / "input").is_dir():
        raise PackageError(f"{task.folder}: this is a Terry task, and that format is not supported")
    if controller := task.find(tools, "controller"):
        task.findings.fault(
            controller, "interactive tasks with a controller are not supported, only those with a manager"
        )
    if (task.folder / "gen/gen.toml").exists() and not states_scoring(settings):
        task.findings.fault(
            task.folder / "gen/gen.toml",
            "is not supported; run task-maker first, which puts its subtasks in task.yaml",
        )


def _read_tests(task: Task, path: Path, settings: Settings, manager: Tool | None) -> Group:
    lists = (task.folder / "gen" / name for name in ("cases.gen", "GEN"))
    listed_in = next(filter(os.path.lexists, lists), None)
    listing = read_listing(task, listed_in) if listed_in else Listing()
    count = settings.n_input
    if listed_in and not states_scoring(settings):
        if count not in (None, len(listing.lines)):
            cause = (
                f"n_input is {count}, but {listed_in.name} lists {len(listing.lines)} tests, which are used"
            )
            task.findings.warn(path, cause)
        count = len(listing.lines)
    elif count is None:
        count = sum(bool(re.fullmatch(r"input\d+\.txt", name)) for name in task.files("input"))
    names = [f"{index:03}" for index in range(count)]
    with blaming(path):
        subtasks, aggregation = read_scoring(task, path, settings, listing, names)
    tests = TestReader(task).tests(listing, names)
    if manager:  # it needs no answers
        tests = {name: replace(test, answer=b"") for name, test in tests.items()}
    return build_root(task, listed_in or path, subtasks, tests, aggregation, settings.score_precision)
