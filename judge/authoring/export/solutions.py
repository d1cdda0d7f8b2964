"""The folder submissions/, and the files that a problem adds to submissions."""

from pathlib import PurePosixPath

from msgspec.structs import replace

from judge.authoring.export.bundle import Bundle, language_code, portable, program_record
from judge.authoring.export.subtasks import Plan
from judge.errors import PackageError, ToolError, UsageError
from judge.grading import Judge, Options
from judge.grading.options import Listener
from judge.languages import detect_language
from judge.model import Solution, SubmissionResult, Verdict
from judge.packages.icpc.side_file import ProgramRecord, SolutionRecord

# Solutions that only judge can run are kept here, where other tools do not look.
ASIDE = "judge_solutions"

_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RTE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
# problemtools runs Python on PyPy, and limits address space, of which PyPy needs this much to be of any use.
_PYPY_MIB = 128


def add_solutions(bundle: Bundle, plan: Plan, judge: Judge, listen: Listener) -> tuple[SolutionRecord, ...]:
    problem = bundle.problem
    aside = _set_aside(bundle, judge)
    records: list[SolutionRecord] = []
    rules: dict[str, object] = {}
    for solution in problem.solutions:
        program = solution.program
        kind = None if program.name in aside else _folder(bundle, plan, judge, solution, listen)
        if kind is None:
            aside.setdefault(program.name, "the format has no folder for their result")
        parent = (
            f"submissions/{kind}" if kind else f"{ASIDE}/{portable(str(PurePosixPath(program.name).parent))}"
        )
        taken = [PurePosixPath(each.path).name for each in records if each.path.startswith(f"{parent}/")]
        if len(program.sources) == 1 and not program.support and not problem.included:
            [(name, content)] = program.sources.items()
            path = f"{parent}/{portable(PurePosixPath(name).name, taken)}"
            bundle.files[path] = content
            record = program_record(program, {name: path}, {})
        else:
            path = f"{parent}/{portable(PurePosixPath(program.name).stem, taken)}"
            record = _add_folder(bundle, path, solution)
        records.append(SolutionRecord(path, record, solution.expectations, program == problem.main_solution))
        scores = [rule.score for rule in solution.expectations if rule.score and rule.tests == "*"]
        if (
            kind
            and scores
            and plan.is_scoring
            and all(each.points.denominator == 1 for each in plan.subtasks)
        ):
            rules[path.removeprefix("submissions/")] = {"score": [float(bound) for bound in scores[0]]}
    if rules and not bundle.legacy:
        bundle.add_yaml("submissions/submissions.yaml", rules)
    for reason in dict.fromkeys(aside.values()):
        names = ", ".join(name for name in aside if aside[name] == reason)
        bundle.notes.append(f"These solutions are in {ASIDE}/, as {reason}: {names}.")
    if not any(each.path.startswith("submissions/accepted/") for each in records):
        bundle.notes.append("There is no accepted solution, which the format requires.")
    return tuple(records)


def add_included(bundle: Bundle) -> dict[str, ProgramRecord]:
    return {
        language: bundle.add_program(f"include/{language_code(language)}", program)
        for language, program in bundle.problem.included.items()
    }


def _add_folder(bundle: Bundle, path: str, solution: Solution) -> ProgramRecord:
    program, stem = solution.program, bundle.problem.submission_stem
    if stem and bundle.problem.included and len(program.sources) == 1:  # included files know it by this name
        [(name, content)] = program.sources.items()
        program = replace(program, sources={stem + PurePosixPath(name).suffix: content})
    return bundle.add_program(path, program)


def _set_aside(bundle: Bundle, judge: Judge) -> dict[str, str]:
    """The reason for each solution that other tools could not run."""
    problem, reasons = bundle.problem, {}
    in_python = []
    for program in (solution.program for solution in problem.solutions):
        try:
            language = judge.config.languages[detect_language(program, judge.config)]
        except UsageError:  # another judge may know it
            continue
        if language.is_output and not problem.output_only:
            reasons[program.name] = "other judges take no text in place of a program"
        if program.support and len({PurePosixPath(name).parent for name in program.sources}) > 1:
            reasons[program.name] = "other judges would not find their headers"
        if ".py" in language.extensions:
            in_python.append(program.name)
    accepted = {each.program.name for each in problem.solutions if each.is_accepted} - reasons.keys()
    if bundle.legacy and in_python and problem.limits.memory_mib < _PYPY_MIB:
        reason = (
            f"problemtools runs Python on PyPy, which needs more than {problem.limits.memory_mib} MiB there"
        )
        if accepted - set(in_python):
            reasons |= dict.fromkeys(in_python, reason)
        else:
            bundle.notes.append(f"Add an accepted solution in another language: {reason}.")
    return reasons


def _folder(bundle: Bundle, plan: Plan, judge: Judge, solution: Solution, listen: Listener) -> str | None:
    if solution.is_accepted:
        return _FOLDERS[Verdict.AC]
    rules = [rule for rule in solution.expectations if rule.tests == "*"]
    declared = {_FOLDERS.get(verdict) for rule in rules for verdict in rule.required - {Verdict.OLE}}
    permitted = {_FOLDERS.get(verdict) for rule in rules for verdict in rule.permitted - {Verdict.OLE}}
    if len(declared) == 1 and len(permitted) <= 2 and not (bundle.legacy and plan.is_scoring):
        return declared.pop()
    # A legacy folder stands for the final verdict, which is AC once any subtask is.
    try:
        result = judge.run(bundle.problem, solution.program, Options(), listen)
    except PackageError:
        raise
    except UsageError:  # its language is not installed
        return declared.pop() if len(declared) == 1 else None
    if result.verdict is Verdict.JE:
        raise ToolError(result.cause)
    failures = [test.verdict for test in result.tests if test.verdict is not Verdict.AC]
    if not failures:
        return None
    if not bundle.legacy:
        return "rejected"
    return "partially_accepted" if _passes_a_subtask(plan, result) else _FOLDERS.get(failures[0])


def _passes_a_subtask(plan: Plan, result: SubmissionResult) -> bool:
    passed = {test.name for test in result.tests if test.verdict is Verdict.AC or test.credit}
    return plan.is_scoring and any(
        any(test.name in passed for test in subtask.tests)
        if subtask.is_sum
        else all(test.name in passed for test in (*subtask.tests, *plan.needed_by(subtask)))
        for subtask in plan.subtasks
    )
