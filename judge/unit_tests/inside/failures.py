"""Says why a test failed, and whose fault that is."""

import linecache
import traceback
import unittest
from types import ModuleType
from typing import Any

from .guard import Guard, Refused
from .handles import is_handle
from .importing import CannotCross, Importer
from .journal import brief, clipped
from .runners import Failure

_MESSAGE_COLUMNS = 400
_LINES = 18
_EQUALITIES = ("assertEqual", "assertAlmostEqual", "assertCountEqual", "assertListEqual", "assertDictEqual")
_IMPORT_HINTS = {
    "EOFError": '. Put code that reads input under `if __name__ == "__main__":`',
    "SystemExit": '. Put code that ends the program under `if __name__ == "__main__":`',
}


def _said(error: BaseException) -> str:
    try:
        return str(error)[:10_000]
    except Exception:
        return ""


def headline(error: BaseException) -> str:
    words = _said(error).strip().partition("\n")[0]
    return clipped(type(error).__name__ + (f": {words}" if words else ""), _MESSAGE_COLUMNS)


def places(error: BaseException, root: str) -> list[tuple[str, int]]:
    """The lines of the tests' own files that the error passed through, the innermost last."""
    steps = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return [(file.removeprefix(f"{root}/"), line) for file, line in steps if file.startswith(f"{root}/")]


def explain(failure: Failure, guard: Guard, importer: Importer) -> dict[str, Any]:
    """The status is one of those that unit_tests/session.py lists."""
    error, root = failure.error, guard.files.root
    lines = []
    for file, number in places(error, root)[-2:]:
        lines += [f"{file}, line {number}:", f"    {linecache.getline(f'{root}/{file}', number).strip()}"]
    said = _said(error).splitlines() or [""]
    lines += [f"{type(error).__name__}: {said[0]}".removesuffix(": "), *filter(str.strip, said[1:_LINES])]
    status, message = _blame(failure, guard, importer)
    trace = guard.traces.get(id(error), ("", ()))[1]
    return {"status": status, "message": message, "assertion": [*map(clipped, lines)], "trace": trace}


def _blame(failure: Failure, guard: Guard, importer: Importer) -> tuple[str, str]:
    error, journal, kind = failure.error, guard.journal, type(failure.error)
    if id(error) in guard.traces:
        call, trace = guard.traces[id(error)]
        where = f" ({trace[-1].partition(', in ')[0]})" if trace else ""
        hint = _IMPORT_HINTS.get(kind.__name__, "") if call.startswith("import ") else ""
        status = "no memory" if kind is MemoryError else "raised"
        return status, f"{call or 'the submission'} raised {headline(error)}{where}{hint}"
    if kind is Refused:
        return "failed", str(error)
    if kind is CannotCross:
        return "fault", str(error)
    # A variable can stay unset because of what the submission did, as when a loop has nothing to go through.
    if issubclass(kind, NameError | ImportError) and kind is not UnboundLocalError:
        missing = getattr(error, "name", None) if issubclass(kind, NameError) else _said(error)
        if name := next(
            (each for each in importer.absent if each == missing or f"'{each}'" in str(missing)), ""
        ):
            return "missing", f"the submission does not define {name}"
        return "likely fault", headline(error)
    if issubclass(kind, unittest.SkipTest) or kind.__name__ in ("Skipped", "XFailed"):
        return "failed", f"the test was skipped, which earns nothing: {clipped(_said(error))}"
    last = f"{journal.calls[-1].text} {journal.calls[-1].outcome}" if journal.calls else ""
    if issubclass(kind, AssertionError) or kind.__name__ == "Failed":
        said = clipped(_said(error).strip().partition("\n")[0], _MESSAGE_COLUMNS) or "an assertion failed"
        message = _mismatch(failure, guard) or (f"{said}, after {last}" if last else said)
        return "failed", f"{message}. {journal.hint}" if journal.hint else message
    subject = getattr(error, "obj", None) if kind is AttributeError else None
    is_misspelt = type(subject) is ModuleType or issubclass(type(subject), unittest.TestCase)
    may_be_a_result = guard.has_given_values and not issubclass(kind, OSError)
    if is_misspelt or not (journal.touched or may_be_a_result):
        return "likely fault", headline(error)
    return "error", f"the test stopped with {headline(error)}" + (f", after {last}" if last else "")


def _mismatch(failure: Failure, guard: Guard) -> str:
    """For a failed test of equality: the call, what it gave, and what was expected."""
    operands = failure.operands
    for frame, _ in traceback.walk_tb(failure.error.__traceback__):
        if not operands and frame.f_code.co_name in _EQUALITIES and "__unittest" in frame.f_globals:
            first, second = frame.f_code.co_varnames[1:3]
            operands = frame.f_locals[first], frame.f_locals[second]
    if not operands:
        return ""
    sources = [guard.journal.call_that_gave(each) for each in operands]
    given = next((index for index, source in enumerate(sources) if source), None)
    if given is None or not (source := sources[given]):
        return ""
    shown = [_shown(each) for each in operands]
    return f"{source[1].text} gave {shown[given]}, expected {shown[1 - given]}"


def _shown(value: Any) -> str:
    if is_handle(value) or type(value).__name__.startswith("Approx"):
        try:
            return clipped(repr(value))
        except Exception:
            pass
    return brief(value)
