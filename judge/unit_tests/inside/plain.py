"""The standard library's types that cross by value, and how each is taken apart and put together.

These are the only constructors that a message can call. A type is named by its module, so that neither
side imports a module before a value needs it.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

Name = tuple[str, str]
_DATE, _TIME = ("year", "month", "day"), ("hour", "minute", "second", "microsecond", "tzinfo")


def _fields(*names: str) -> Callable[[Any], tuple[Any, ...]]:
    return lambda value: tuple(getattr(value, name) for name in names)


def _as_text(value: object) -> tuple[str]:
    return (str(value),)


# Each function gives the arguments from which the type makes an equal value.
IMMUTABLE: dict[Name, Callable[[Any], tuple[Any, ...]]] = {
    ("builtins", "complex"): _fields("real", "imag"),
    ("builtins", "frozenset"): lambda value: (tuple(value),),
    ("builtins", "range"): _fields("start", "stop", "step"),
    ("builtins", "slice"): _fields("start", "stop", "step"),
    ("datetime", "date"): _fields(*_DATE),
    ("datetime", "datetime"): _fields(*_DATE, *_TIME),
    ("datetime", "time"): _fields(*_TIME),
    ("datetime", "timedelta"): _fields("days", "seconds", "microseconds"),
    ("datetime", "timezone"): lambda value: value.__getinitargs__(),
    ("decimal", "Decimal"): _as_text,
    ("fractions", "Fraction"): _fields("numerator", "denominator"),
    ("pathlib", "PosixPath"): _as_text,
    ("pathlib", "PurePosixPath"): _as_text,
    ("uuid", "UUID"): _as_text,
    ("zoneinfo", "ZoneInfo"): _fields("key"),
}
# Each function gives the arguments of an empty container. See containers.py for the contents.
MUTABLE: dict[Name, Callable[[Any], tuple[Any, ...]]] = {
    ("builtins", "bytearray"): _fields(),
    ("builtins", "dict"): _fields(),
    ("builtins", "list"): _fields(),
    ("builtins", "set"): _fields(),
    ("collections", "Counter"): _fields(),
    ("collections", "OrderedDict"): _fields(),
    ("collections", "defaultdict"): _fields("default_factory"),
    ("collections", "deque"): lambda value: ((), value.maxlen),
}
_SCALARS = {("builtins", name) for name in ("bool", "bytes", "float", "int", "object", "str", "tuple")}


def name_of(kind: type) -> Name | None:
    """The name under which the standard library offers this very class."""
    module = str(type.__getattribute__(kind, "__module__"))
    module = "pathlib" if module.startswith("pathlib.") else module
    is_standard = module.partition(".")[0] in sys.stdlib_module_names
    offered = getattr(sys.modules.get(module), kind.__name__, None) if is_standard else None
    return (module, kind.__name__) if offered is kind else None


def is_plain(name: Name | None) -> bool:
    return name in IMMUTABLE or name in MUTABLE or name in _SCALARS


def type_named(name: Name) -> Any:
    """A plain type, or an exception class of a standard module that is already loaded. Otherwise None."""
    module, attribute = name
    if is_plain(name):
        return getattr(import_module(module), attribute)
    # unittest's exceptions steer the tests, as SkipTest does.
    if module.startswith("unittest") or module not in sys.modules:
        return None
    found = vars(sys.modules[module]).get(attribute)
    is_error = isinstance(found, type) and issubclass(found, Exception) and name_of(found) == name
    return found if is_error or found in (BaseException, SystemExit) else None
