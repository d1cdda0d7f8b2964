"""Works out a task's subtasks, and how each is scored."""

import re
from pathlib import Path
from typing import Any

from judge.errors import PackageError
from judge.model import Aggregation
from judge.packages.cms.listing import Listing
from judge.packages.cms.settings import Settings, is_task_maker
from judge.packages.findings import FULL_SCORE, parse_points
from judge.packages.olympiad import UNGROUPED, Subtask, Task, require_size

_SCORE_TYPES = {"GroupMin": Aggregation.MIN, "GroupMul": Aggregation.PRODUCT, "Sum": Aggregation.SUM}
_TASK_MAKER_TYPES = {"min": Aggregation.MIN, "sum": Aggregation.SUM}
_COUNT = re.compile(r"0|[1-9][0-9]{0,8}")
# A pattern comes from the package, and runs outside the sandbox. With few of these, it cannot be slow.
_COSTLY = re.compile(r"[(*+?{]")
_MAX_COSTLY = 4
_MAX_PATTERN_CHARACTERS = 200


def states_scoring(settings: Settings) -> bool:
    """CMS follows `score_type` only if all three keys are there."""
    return None not in (settings.score_type, settings.score_type_parameters, settings.n_input)


def read_scoring(
    task: Task, path: Path, settings: Settings, listing: Listing, names: list[str]
) -> tuple[list[Subtask], Aggregation]:
    """`names` are those of the tests. Raises PackageError."""
    if states_scoring(settings):
        return _stated(settings, names)
    aggregation = Aggregation.MIN if listing.subtasks else Aggregation.SUM
    if is_task_maker(path):
        default = Aggregation.MIN if len(listing.subtasks) > 1 else Aggregation.SUM
        known = _SCORE_TYPES | _TASK_MAKER_TYPES
        aggregation = _aggregation(settings.score_type, known) if settings.score_type else default
    elif settings.score_type or settings.score_type_parameters:
        task.findings.warn(path, "score_type is used only together with score_type_parameters and n_input")
    total = sum(subtask.points for subtask in listing.subtasks)
    if listing.subtasks and total != FULL_SCORE:
        task.findings.warn(path, f"the subtasks add up to {float(total):g} points, and CMS needs 100")
    return listing.subtasks or [Subtask(UNGROUPED, parse_points(settings.total_value), names)], aggregation


def _aggregation(score_type: str | None, known: dict[str, Aggregation]) -> Aggregation:
    if score_type not in known:
        raise PackageError(f"the score_type {score_type} is not supported, only {', '.join(known)}")
    return known[score_type]


def _stated(settings: Settings, names: list[str]) -> tuple[list[Subtask], Aggregation]:
    aggregation, parameters = _aggregation(settings.score_type, _SCORE_TYPES), settings.score_type_parameters
    if aggregation is Aggregation.SUM and isinstance(parameters, str):
        return [Subtask(UNGROUPED, parse_points(parameters) * len(names), names)], aggregation
    if not isinstance(parameters, list):
        raise PackageError("score_type_parameters must be a list with [points, tests] for each subtask")
    require_size("score_type_parameters", len(names), len(parameters))
    pairs = [_pair(each) for each in parameters]
    are_counts = all(isinstance(tests, str) and _COUNT.fullmatch(tests) for _, tests in pairs)
    subtasks, start = [], 0
    for number, (points, tests) in enumerate(pairs, 1):
        if are_counts:
            members, start = names[start : start + int(tests)], start + int(tests)
        else:
            members = _matching(tests, names)
        subtasks.append(Subtask(f"subtask{number}", parse_points(points), members))
    if start > len(names):
        raise PackageError(f"score_type_parameters counts {start} tests, but n_input is {len(names)}")
    return subtasks, aggregation


def _pair(group: Any) -> tuple[str, Any]:
    match group:
        case [str(points), str() | list() as tests, *_] | {
            "max_score": str(points),
            "testcases": str() | list() as tests,
        }:
            return points, tests
    raise PackageError("each subtask in score_type_parameters must be [points, tests]")


def _matching(tests: str | list[Any], names: list[str]) -> list[str]:
    """`tests` lists names, or is a regular expression that matches at the start of a name."""
    if isinstance(tests, list):
        if unknown := sorted(set(map(str, tests)) - set(names)):
            raise PackageError(
                f"score_type_parameters names the test {unknown[0][:40]}, which does not exist"
            )
        return list(dict.fromkeys(tests))
    if re.fullmatch(r"[0-9|]+", tests):  # as task-maker writes it, at any length
        starts = set(tests.split("|"))
        return [name for name in names if any(name[:end] in starts for end in range(len(name) + 1))]
    is_costly = len(_COSTLY.findall(tests)) > _MAX_COSTLY or re.search(r"\{[^}]*\d\d", tests)
    if is_costly or len(tests) > _MAX_PATTERN_CHARACTERS:
        raise PackageError(f"the pattern {tests[:40]!r} is too complex; list the tests, as in 000|001")
    try:
        return list(filter(re.compile(tests).match, names))
    except re.error as error:
        raise PackageError(f"{tests[:40]!r} is not a regular expression: {error}") from None
