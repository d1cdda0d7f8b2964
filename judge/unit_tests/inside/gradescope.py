"""What test files import from gradescope-utils. It is used whether or not that package is installed."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from types import ModuleType
from typing import Any

Decorator = Callable[[Any], Any]
MARKS = ("weight", "number", "visibility", "hide_errors")
scores: list[float] = []  # what the running test has passed to `set_score`


def _marking(attribute: str, value: object) -> Decorator:
    def mark(test: Any) -> Any:
        setattr(test, attribute, value)
        return test

    return mark


def _passing(keyword: str, argument: object, mark: Decorator) -> Decorator:
    def decorate(test: Any) -> Any:
        @wraps(test)
        def with_argument(*args: Any, **kwargs: Any) -> Any:
            return test(*args, **{**kwargs, keyword: argument})

        return mark(with_argument)

    return decorate


def _set_score(score: float) -> None:
    scores.append(float(score))


_DECORATORS: dict[str, Any] = {
    "weight": lambda val: _marking("__weight__", val),
    "number": lambda val: _marking("__number__", str(val)),
    "visibility": lambda val: _marking("__visibility__", val),
    "hide_errors": lambda val="Test failed": _marking("__hide_errors__", val),
    "tags": lambda *tags: _marking("__tags__", tags),
    "partial_credit": lambda weight: _passing("set_score", _set_score, _marking("__weight__", weight)),
    "leaderboard": lambda column_name, sort_order="desc": _passing(
        "set_leaderboard_value", lambda value: None, _marking("__leaderboard_column__", column_name)
    ),
}


def install(submitted: Iterable[str]) -> None:
    def check_submitted_files(paths: Iterable[str], base: str = "") -> list[str]:
        return [path for path in paths if path not in submitted]

    package = "gradescope_utils.autograder_utils"
    modules: dict[str, dict[str, Any]] = {
        "gradescope_utils": {},
        package: {},
        f"{package}.decorators": _DECORATORS,
        f"{package}.files": {"check_submitted_files": check_submitted_files},
        f"{package}.json_test_runner": {"JSONTestRunner": None},  # files use it only when run as programs
    }
    for name, members in modules.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(members)
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, module)


def marks_of(test: object) -> dict[str, Any]:
    return {name: getattr(test, f"__{name}__") for name in MARKS if hasattr(test, f"__{name}__")}


def is_leaderboard(test: object) -> bool:
    return hasattr(test, "__leaderboard_column__")
