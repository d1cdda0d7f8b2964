"""What one test did with the submission, in words for whoever reads its failure."""

from collections import deque
from itertools import islice
from typing import Any, NamedTuple

from .handles import is_handle, value_of

_CALLS = 12
_ITEMS = 12
_COLUMNS = 120
_PRINTED_CHARACTERS = 1 << 14
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}
_OPERATORS = {
    "add": "+", "sub": "-", "mul": "*", "matmul": "@", "truediv": "/", "floordiv": "//", "mod": "%",
    "pow": "**", "and": "&", "or": "|", "xor": "^", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==",
    "ne": "!=",
}  # fmt: skip


def clipped(text: str, columns: int = _COLUMNS) -> str:
    return text if len(text) <= columns else text[: columns - 1] + "…"


def brief(value: Any, depth: int = 0) -> str:
    """A short `repr`, which asks nothing of the student's side."""
    kind = type(value)
    if is_handle(value):
        if isinstance(value, type):
            return clipped(value.__name__)
        held = value_of(value)
        return brief(held, depth) if held is not None else value._judge_label or f"<{clipped(kind.__name__)}>"
    if kind in (str, bytes):
        return clipped(repr(value[:_COLUMNS]))
    if kind is int and value.bit_length() > 4096:
        return f"<an integer of {value.bit_length()} bits>"
    if kind in (int, float, bool, type(None)):
        return clipped(repr(value))
    base = next((each for each in _BRACKETS if issubclass(kind, each)), deque if kind is deque else None)
    if base is None:
        is_data = kind.__module__.partition(".")[0] in ("datetime", "decimal", "fractions", "pathlib")
        if is_data or kind in (range, complex, frozenset, slice):
            return clipped(repr(value))
        name = getattr(value, "__name__", None) if callable(value) else None
        return name if isinstance(name, str) else f"<{kind.__name__}>"
    if depth > 2:
        return "…"
    items = [brief(each, depth + 1) for each in islice(value, _ITEMS)]
    if base is dict:
        items = [f"{key}: {brief(each, depth + 1)}" for key, each in zip(items, value.values(), strict=False)]
    text = ", ".join(items + ["…"] * (len(value) > _ITEMS)) + "," * (base is tuple and len(value) == 1)
    text = text.join(_BRACKETS.get(base, "[]")) if value or base is not set else "set()"
    return clipped(text if kind in _BRACKETS else f"{kind.__name__}({text})")


def spelled(operation: str, handle: Any, arguments: tuple[Any, ...]) -> str:
    """A request as the test might have written it."""
    target = clipped(handle._judge_label or brief(handle), _COLUMNS // 2)
    if operation == "get":
        return f"{target}.{arguments[0]}".removeprefix(" .")  # see MODULE_LABEL
    if operation == "call":
        keywords = [f"{name}={brief(value)}" for name, value in arguments[1]]
        return f"{target}({clipped(', '.join([*map(brief, arguments[0]), *keywords]))})"
    name, operands = arguments[0].strip("_"), [*map(brief, arguments[1])]
    if name in _OPERATORS:
        return f"{target} {_OPERATORS[name]} {operands[0]}"
    if name == "contains":
        return f"{operands[0]} in {target}"
    return f"{target}[{operands[0]}]" if name == "getitem" else f"{name}({', '.join([target, *operands])})"


MODULE_LABEL = " "  # a module's members are spelled without the module's name


class Call(NamedTuple):
    text: str
    outcome: str  # such as "gave 3"
    result: Any = None


class Journal:
    def __init__(self) -> None:
        self.calls: deque[Call] = deque(maxlen=_CALLS)
        self.unfinished = ""  # the call in progress
        self.touched = False  # the test has used the submission
        self.printed = {"stdout": "", "stderr": ""}
        self.printed_characters = 0
        self.refusal = ""  # why the test fails, even if it catches the error
        self.hint = ""

    def note_printed(self, stream: str, text: str) -> None:
        self.printed_characters += len(text)
        self.printed[stream] += text[: _PRINTED_CHARACTERS - len(self.printed[stream])]

    def call_that_gave(self, value: Any) -> tuple[int, Call] | None:
        """The latest such call, and its place among the calls."""
        found = [each for each in enumerate(self.calls) if each[1].result is value]
        return next((each for each in reversed(found) if each[1].outcome.startswith("gave")), None)
