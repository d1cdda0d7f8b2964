"""The reference solutions, and the verdicts that they are declared to get."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.model import Expectation, Group, Program, Solution, Verdict
from judge.packages.findings import MUST_FAIL, MUST_PASS, must_get
from judge.packages.olympiad import Task
from judge.packages.tps.settings import Declared, read_json

_MODEL = "model_solution"
_VERDICTS = {
    _MODEL: MUST_PASS,
    "correct": MUST_PASS,
    "incorrect": must_get(Verdict.WA),
    "partially_correct": must_get(Verdict.WA),
    "time_limit": must_get(Verdict.TLE),
    "memory_limit": must_get(Verdict.MLE, Verdict.RTE),
    "runtime_error": must_get(Verdict.RTE, Verdict.MLE),
    "time_limit_and_runtime_error": must_get(Verdict.TLE, Verdict.RTE, Verdict.MLE),
    "failed": MUST_FAIL,
}


def read_solutions(
    task: Task, root: Group, languages: Sequence[str] | None, *, is_export: bool
) -> tuple[tuple[Solution, ...], Program | None]:
    """All of them, and the model solution."""
    folder = "solutions" if is_export else "solution"
    files = task.files(folder, needed=False)
    solutions, main = [], None
    for name, declared in (_by_folder(files) if is_export else _listed(task)).items():
        place = task.folder / folder / name
        if name not in files:
            task.findings.warn(place, "is missing, though solutions.json names it")
        elif unknown := {declared.verdict, *declared.exceptions.values()} - _VERDICTS.keys():
            task.findings.warn(place, f"is left out, as its verdict {min(unknown)!r} is unknown")
        elif program := task.solution(files[name], files, languages):
            program = replace(program, name=name)
            solutions.append(Solution(program, tuple(_expectations(task, place, declared, root))))
            main = main or (program if declared.verdict == _MODEL else None)
    return tuple(solutions), main


def _listed(task: Task) -> dict[str, Declared]:
    path = task.folder / "solutions.json"
    return read_json(path, dict[str, Declared]) if path.exists() else {}


def _by_folder(files: dict[str, Path]) -> dict[str, Declared]:
    """An export keeps each solution in a folder named for its verdict."""
    return {name: Declared(verdict) for name in files if (verdict := name.rpartition("/")[0]) in _VERDICTS}


def _expectations(task: Task, place: Path, declared: Declared, root: Group) -> Iterator[Expectation]:
    groups = {group.name: frozenset(test.name for test in group.tests()) for group in root.groups()}
    excepted = {name: verdict for name, verdict in declared.exceptions.items() if name in groups}
    for name in declared.exceptions.keys() - groups.keys():
        task.findings.warn(place, f"its verdict on {name} is not checked, as there is no such subtask")
    general = _VERDICTS[declared.verdict]
    others = frozenset().union(*(tests for name, tests in groups.items() if name not in excepted))
    if all(_VERDICTS[verdict] == general for verdict in excepted.values()):
        yield general
    elif others:
        yield replace(general, tests="the other subtasks", test_names=others)
    for name, verdict in excepted.items():
        yield replace(_VERDICTS[verdict], tests=name, test_names=groups[name])
