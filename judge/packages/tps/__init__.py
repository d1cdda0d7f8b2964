"""Tasks of the IOI's Task Preparation System: repositories, and the packages that it exports for CMS."""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError
from judge.model import (
    MIB,
    Aggregation,
    Communication,
    Limits,
    ManagerOutput,
    Problem,
    Program,
    Sample,
    SecondRun,
    Tool,
)
from judge.model.problem import MAX_SIZE_MIB
from judge.packages.olympiad import UNGROUPED, WHITE_DIFF, Task, build_root
from judge.packages.paths import may_show, plain_name
from judge.packages.samples import read_attachments, samples_of
from judge.packages.tps.settings import Settings, TypeParameters, read_json, read_type_parameters
from judge.packages.tps.solutions import read_solutions
from judge.packages.tps.tests import read_exported, read_repository, standard_flags

_TYPES = ("Batch", "Communication", "OutputOnly", "TwoSteps")
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)")
_ARGUMENT = re.compile(r"\bargv\[([1-5]?\d)\]")
_SECOND_ARGUMENT = re.compile(r"\b(argv\s*\[\s*2\s*\]|args\s*\[\s*1\s*\]|(?i:paramstr)\s*\(\s*2\s*\))")


def load(folder: Path, config: Config) -> Problem:
    task, path = Task(folder, config), folder / "problem.json"
    settings = read_json(path, Settings)
    parameters = read_type_parameters(settings, path)
    is_export = settings.task_type is not None and not (folder / "subtasks.json").exists()
    kind = _kind(settings, path)
    name = plain_name(settings.code if is_export else settings.name) or folder.name
    public = "attachments" if is_export else "public"

    included = _included(task, settings, parameters, kind, is_export)
    languages = task.allowed_languages(included)
    checker = _checker(task, settings, kind, is_export)
    manager = (
        _manager(task, settings, parameters, included, checker, is_export)
        if kind == "Communication"
        else None
    )
    if manager and manager.communication.output is ManagerOutput.SHARE:
        checker = None

    subtasks, tests, validators = (
        (*read_exported(task), ()) if is_export else read_repository(task, kind == "OutputOnly")
    )
    if manager and not checker:  # it needs no answers
        tests = {name: replace(test, answer=b"") for name, test in tests.items()}
    # A grader's input and output often start with a secret line, which stops a solution from faking them.
    has_secrets = languages is not None or (folder / "gen/input.header").exists()
    shown = subtasks[0].tests if len(subtasks) > 1 and not subtasks[0].points and not has_secrets else []
    tests |= {each: replace(tests[each], sample=True) for each in shown if each in tests}
    is_sum = is_export and [each.name for each in subtasks] == [UNGROUPED]
    listed_in = folder / ("subtasks" if is_export else "subtasks.json")
    aggregation = Aggregation.SUM if is_sum else Aggregation.MIN
    root = build_root(task, listed_in, subtasks, tests, aggregation, settings.score_precision)

    solutions, main = read_solutions(task, root, languages, is_export=is_export)
    if main is None and (unanswered := next((test for test in root.tests() if test.answer is None), None)):
        cause = "is missing, and there is no model_solution that can be run to make it"
        task.findings.fault(folder / f"tests/{unanswered.name}.out", cause)
    title = settings.name if is_export else settings.title
    return Problem(
        name=name,
        folder=folder,
        format="TPS",
        root=root,
        titles={"en": title} if title else {},
        limits=_limits(task, path, settings, kind, is_export),
        states_time_limit=settings.time_limit is not None,
        languages=languages,
        statements=tuple(task.statements("statements" if is_export else "statement", name, "en", title)),
        editorials=tuple(task.statements("editorial", "editorial", "en")),
        samples=samples_of(tests.values()) or tuple(_public_samples(task, public)),
        attachments=read_attachments(folder, public) if is_export else _public_files(task),
        checkers=(checker or WHITE_DIFF,),
        validators=validators,
        main_solution=main,
        solutions=solutions,
        interactor=manager,
        second_run=SecondRun.BY_FILE if kind == "TwoSteps" else None,
        input_file=parameters.io_0_inputfile or None,
        output_file=parameters.io_1_outputfile or None,
        output_only=kind == "OutputOnly",
        included=included,
        submission_stem=name if languages else None,
        warnings=task.findings.conclude(),  # last, as it raises the faults found above
    )


def _kind(settings: Settings, path: Path) -> str:
    given = settings.type or settings.task_type or ""
    kind = next((each for each in _TYPES if each.lower() == given.lower()), None)
    if kind is None:
        cause = f"tasks of the type {given[:40]} are not supported" if given else "the task's type is missing"
        raise PackageError(f"{path}: {cause}; the types are {', '.join(_TYPES)}")
    if settings.has_manager not in (None, kind == "Communication"):
        raise PackageError(f"{path}: has_manager must be true for Communication tasks, and only for them")
    return kind


def _included(
    task: Task, settings: Settings, parameters: TypeParameters, kind: str, is_export: bool
) -> dict[str, Program]:
    if (
        settings.has_grader is False
        or parameters.compilation == "alone"
        or (kind == "OutputOnly" and not settings.has_grader)
    ):
        return task.included([], settings.grader_name)
    place = "graders" if is_export else "grader"
    folders: dict[str, dict[str, Path]] = {}  # a repository has one for each language
    for relative, path in task.files(place).items():
        folders.setdefault(relative.rpartition("/")[0], {})[path.name] = path
    for stem in (settings.grader_name, "stub", "manager" if is_export and kind == "TwoSteps" else "grader"):
        included = task.included(list(folders.values()), stem)
        if task.allowed_languages(included):
            return included
    if not is_export:  # exports that were made by hand leave out `compilation`
        cause = f"has no {settings.grader_name}.*, which TPS expects; "
        cause += 'if the task needs none, put "has_grader": false in problem.json'
        task.findings.fault(task.folder / place, cause)
    return included


def _checker(task: Task, settings: Settings, kind: str, is_export: bool) -> Tool | None:
    if settings.has_checker is False or (is_export and kind == "Communication"):
        return None
    files = task.files("checker")
    checker = task.judging_tool(files, "checker", flags=standard_flags(task, "checker"))
    is_needed = settings.has_checker or not (is_export or kind == "Communication")
    if is_needed and checker is None:
        cause = "has no checker.cpp, which TPS expects; "
        cause += 'to compare outputs instead, put "has_checker": false in problem.json'
        task.findings.fault(task.folder / "checker", cause)
    return checker


def _manager(
    task: Task,
    settings: Settings,
    parameters: TypeParameters,
    included: Mapping[str, Program],
    checker: Tool | None,
    is_export: bool,
) -> Tool | None:
    place = "graders" if is_export else "grader"
    headers = {name: path for name, path in task.files("checker").items() if name.endswith(".h")}
    manager = task.judging_tool(headers | task.files(place), "manager", flags=standard_flags(task, place))
    if manager is None:
        task.findings.fault(task.folder / place, "has no manager.cpp, which a Communication task needs")
        return None
    stubs = [file for each in included.values() for file in each.sources.values() if isinstance(file, Path)]
    if user_io := settings.user_io or parameters.user_io:
        uses_streams = user_io == "std_io"
    elif stubs:  # tasks seldom say which they use, but only a stub that is given pipes reads two arguments
        uses_streams = not any(_SECOND_ARGUMENT.search(_COMMENT.sub("", task.text(each))) for each in stubs)
    else:
        uses_streams = is_export
    # Early tasks have a checker judge the manager's output without saying so. Later ones keep an unused one.
    output = ManagerOutput.FOR_CHECKER if settings.has_checker else ManagerOutput.EITHER
    processes = settings.num_processes or parameters.num_processes or _pipes_used(task, manager.program) // 2
    communication = Communication(processes, uses_streams, output if checker else ManagerOutput.SHARE)
    return replace(manager, args=() if is_export else ("manager.log",), communication=communication)


def _pipes_used(task: Task, manager: Program) -> int:
    """Some exports leave out the number of processes, though their manager names more than two arguments."""
    texts = (
        task.text(each) for each in manager.sources.values() if isinstance(each, Path) and manager.language
    )
    return max([2, *(int(each) for text in texts for each in _ARGUMENT.findall(_COMMENT.sub("", text)))])


def _limits(task: Task, path: Path, settings: Settings, kind: str, is_export: bool) -> Limits:
    given = settings.memory_limit
    memory_mib = math.ceil(given / (MIB if is_export else 1)) if given else None
    if memory_mib and memory_mib > MAX_SIZE_MIB:
        task.findings.fault(path, f"memory_limit may be at most {MAX_SIZE_MIB:,} MiB")
    return task.limits(path, settings.time_limit, memory_mib, runs=kind != "OutputOnly")


def _public_samples(task: Task, public: str) -> Iterator[Sample]:
    """The examples that contestants get are for the public grader, so they are shown but not judged."""
    files = task.files(public, needed=False)
    for name, path in files.items():
        output = files.get(name.removesuffix(".in") + ".out")
        is_example = name.endswith(".in") and name.startswith(("examples/", "samples/"))
        if is_example and output and may_show(path, task.folder) and may_show(output, task.folder):
            yield Sample(f"example-{path.stem}", path, output, judged=False)


def _public_files(task: Task) -> dict[str, Path]:
    """public/files is a script that says how to pack the others."""
    return {name: path for name, path in read_attachments(task.folder, "public").items() if name != "files"}
