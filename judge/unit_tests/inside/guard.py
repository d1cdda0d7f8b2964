"""The tester's end of the link. It decides what a submission may do, and what it may be told."""

# Tests patch `os`, so this module holds on to the real functions.
# ruff: noqa: PTH118

import sys
import types
import unittest
import warnings
from collections.abc import Callable
from functools import partial
from os import walk
from os.path import join, normpath
from typing import Any, NoReturn

from .handles import ClassHandle, Handle, is_handle, value_of
from .journal import Call, Journal, brief, clipped, spelled
from .link import Link
from .surroundings import Surroundings

_CODE = (".py", ".pyc", ".pyw", ".so", ".pth")
_PRIVATE = (types.ModuleType, types.FrameType, types.CodeType, types.TracebackType, unittest.TestCase)
_HARMLESS_ATTRIBUTES = ("__name__", "__qualname__", "_fields", "_asdict", "_replace")
_RUNNERS = ("unittest", "_pytest", "pprint", "difflib", "inspect", "traceback")
# A test may use these to compare a result with the expected value, as in `abs(result - 3.14) < 0.01`.
_COMPARING = frozenset(
    f"__{name}__" for name in ("sub", "rsub", "truediv", "rtruediv", "lt", "le", "gt", "ge", "contains")
)

# So may these methods of text and sets, as in `result.startswith("Hello")`.
_MATCHING = ("startswith", "endswith", "issubset", "issuperset", "isdisjoint")


class Refused(BaseException):
    """The submission has failed the test, in a way that the test cannot catch and excuse."""


class Guard(Link):
    STATUS_IF_UNSENDABLE = "likely fault"

    def __init__(
        self, descriptor: int, settings: dict[str, Any], end: Callable[[str, str], NoReturn]
    ) -> None:
        super().__init__(descriptor, 1)
        self._end = end
        self._printed_mib = settings["printed_mib"]
        self._withheld: set[str] = set(settings["withheld"])  # files that the submission has not been given
        self._lendable = self._spellings()
        self._surroundings = Surroundings(self.files.root)
        self.named_classes: set[type] = set()  # those that the tests have asked the module for
        self.has_given_values = False  # the tests may hold a result, from this test or from a fixture
        self._examined: set[type] = set()
        self.traces: dict[int, tuple[str, tuple[str, ...]]] = {}  # an error's call and lines, by its id
        self.journal = Journal()
        self._pending: list[Callable[[], object]] = []  # what the message being read asks for
        self.events.append(("root", self.files.root))

    def end(self, status: str, message: str = "") -> NoReturn:
        self._end(status, message)

    def begin_test(self) -> None:
        self.journal = Journal()
        self.files.forget_copied()
        self.events.append(("test",))

    def refuse(self, message: str) -> NoReturn:
        self.journal.refusal = self.journal.refusal or message
        raise Refused(message)

    # What the tests ask of the submission.

    def forward(self, operation: str, handle: Any, *arguments: Any) -> Any:
        if self.is_scanning:
            return NotImplemented
        name = arguments[0] if operation in ("special", "get") else ""
        by_runner = str(sys._getframe(2).f_globals.get("__name__")).partition(".")[0] in _RUNNERS
        if operation == "special" and not isinstance(handle, ClassHandle):
            if name in ("__eq__", "__ne__"):
                return self._compare(handle, name, arguments[1][0])
            if name in _COMPARING and not is_handle(other := arguments[1][0]):
                if by_runner and "sub" in name:
                    return self._without_telling(handle, name, other)  # as in assertAlmostEqual
                if not self._is_named(handle):
                    return self._without_telling(handle, name, other)
                self._require_honest(handle)
        held = value_of(handle) if operation == "get" else None
        if type(held) in (str, bytes) and hasattr(held, name) and not self._is_named(handle):
            return getattr(held, name)  # such as `startswith`
        if name in _MATCHING and not isinstance(handle, ClassHandle) and not self._is_named(handle):
            return partial(self._match, handle, name, self.request("get", handle, name))
        is_aside = name == "__hash__" or (by_runner and name in ("__repr__", "__str__"))
        if is_aside or operation not in ("call", "get", "special"):
            return self.request(operation, handle, *arguments)
        return self.noted(spelled(operation, handle, arguments), operation, handle, *arguments)

    def noted(self, text: str, operation: str, *arguments: Any) -> Any:
        """Makes a request, and enters it in the journal."""
        journal = self.journal
        outer, journal.unfinished, journal.touched = journal.unfinished, text, True
        try:
            result = self.request(operation, *arguments)
        except BaseException as error:
            if id(error) in self.traces:
                self.traces[id(error)] = text, self.traces[id(error)][1]
            if operation != "get" or not arguments[1].startswith("_"):
                journal.calls.append(Call(text, f"raised {clipped(type(error).__name__)}"))
            raise
        finally:
            journal.unfinished = outer
        self.has_given_values |= operation != "import" and result is not None and not callable(result)
        is_unnamed = issubclass(type(result), Handle) and not result._judge_label
        if operation != "import" and (operation != "get" or not callable(result)):
            journal.calls.append(Call(text, f"gave {brief(result)}", result))
        if is_unnamed:
            result._judge_label = text
            # An object in place of plain data could pass other assertions than equality, too.
            if operation == "call" and type(result) not in self._examined and not self._is_named(result):
                self._require_honest(result)
                self._examined.add(type(result))
        return result

    def raised(self, body: Any) -> BaseException:
        if type(body) is str:
            self.end("too large", clipped(body))
        if type(body) is not tuple or len(body) != 2 or not issubclass(type(body[0]), BaseException):
            self.end("garbled")
        error: BaseException = body[0]
        if is_handle(error) or "_judge_number" in vars(error):  # else a callback raised it
            lines = body[1] if type(body[1]) is tuple else ()
            self.traces[id(error)] = "", tuple(clipped(each) for each in lines[:20] if type(each) is str)
        return error

    def _is_named(self, handle: Any) -> bool:
        return not self.named_classes.isdisjoint(type(handle).__mro__)

    def _require_honest(self, handle: Any) -> None:
        if self.request("equals_anything", handle) is not False:
            self.refuse(f"{brief(handle)} gave an object that claims to equal everything")

    def _as_plain(self, handle: Any) -> Any:
        held = value_of(handle)
        held = self.request("plain", handle) if held is None else held
        return None if is_handle(held) else held

    def _compare(self, handle: Any, name: str, other: Any) -> Any:
        self._require_honest(handle)
        if is_handle(other):
            self._require_honest(other)
            text = spelled("special", handle, (name, (other,)))
            return self.noted(text, "special", handle, name, (other,))
        held = self._as_plain(handle)
        if held is not None:
            return held == other if name == "__eq__" else held != other
        if other is not None:
            self.journal.hint = (
                "An object of the submission never equals plain data, as the expected value cannot cross "
                "to the submission's process"
            )
        return NotImplemented

    def _without_telling(self, handle: Any, name: str, other: Any) -> Any:
        """Works out an operation here, from the object's value, so that `other` stays secret."""
        held = self._as_plain(handle)
        if name == "__contains__":
            return other in (iter(handle) if held is None else held)
        if held is None and "__float__" in vars(type(handle)):
            held = float(handle)
        if held is None:
            self._refuse_comparison(handle)
        if type(held) is int and type(other) is float:
            held = float(held)
        return getattr(held, name)(other) if hasattr(held, name) else NotImplemented

    def _match(self, handle: Any, name: str, method: Any, *arguments: Any) -> Any:
        """Calls one of _MATCHING. Plain data is matched here, against the object's value."""
        if all(map(is_handle, arguments)):
            return method(*arguments)
        held = self._as_plain(handle)
        if not hasattr(held, name):
            self._refuse_comparison(handle)
        return getattr(held, name)(*arguments)

    def _refuse_comparison(self, handle: Any) -> NoReturn:
        self.refuse(
            f"{brief(handle)} gave an object of the class {clipped(type(handle).__name__)}, which cannot "
            "be compared with plain data: the expected value cannot cross to the submission's process"
        )

    def note_events(self) -> None:
        self.is_scanning = True
        self.events += self._surroundings.changes()
        self.is_scanning = False

    # The package's data files. One is lent to the submission when a test passes its path.

    def _spellings(self) -> dict[str, str]:
        names = {name for name in self._withheld if not name.endswith(_CODE)}
        folders = {name.rsplit("/", cut)[0] for name in names for cut in range(1, name.count("/") + 1)}
        forms = ("{}", "./{}", "{}/", f"{self.files.root}/{{}}", f"{self.files.root}/{{}}/")
        spellings = {form.replace("{}", name): name for name in names | folders for form in forms}
        return {text: name for text, name in spellings.items() if text not in folders}  # a mere word

    def text_out(self, text: str) -> str:
        if name := self._lendable.get(normpath(text) if text.startswith(self.files.root) else text):
            path = join(self.files.root, name)
            inner = [join(folder, file) for folder, _, files in walk(path) for file in files]
            for each in map(self.files.name_of, (path, *inner)):
                if each in self._withheld and not each.endswith(_CODE):
                    self._withheld.remove(each)
                    self.files.watch(each)
        return text

    def text_in(self, text: str) -> str:
        self._lendable.pop(text, None)  # a test that passes a result back must not lend a file by that
        return text

    # What the submission asks of the tests.

    def on_file(self, name: str, content: Any) -> None:
        is_inside = type(name) is str and self.files.name_of(join(self.files.root, name)) == name
        if is_inside and name not in self._withheld and not name.endswith(_CODE):
            self.files.receive(name, content)

    def on_printed(self, stream: str, text: str) -> None:
        self.journal.note_printed(stream, text)
        if self.journal.printed_characters > self._printed_mib << 20:
            self.end("too large", f"it printed more than {self._printed_mib} MiB")
        self._pending.append(lambda: getattr(sys, stream).write(text))

    def on_warning(self, warning: Any) -> None:
        self._pending.append(lambda: warnings.warn(warning, stacklevel=1))

    def receive(self) -> tuple[str, Any]:
        # Printing and warning run the test's own code, whose errors do not mean that the message is bad.
        pending: list[Callable[[], object]] = []
        outer, self._pending = self._pending, pending
        message = super().receive()
        self._pending = outer
        for deliver in pending:
            try:
                deliver()
            except Exception as error:
                if message[0] != "request":
                    raise error from None
        return message

    def do_read(self, one_line: bool, size: int) -> Any:
        return sys.stdin.readline(size) if one_line else sys.stdin.read(size)

    def permit(self, target: Any, attribute: str | None = None) -> None:
        """Of the objects that a test passes, only the public part can be used."""
        kind = target if isinstance(target, type) else type(target)
        is_test_s_own = str(getattr(sys.modules.get(kind.__module__), "__file__", "")).startswith(
            f"{self.files.root}/"
        )
        if (
            not self.values.is_exported(target)
            or issubclass(kind, _PRIVATE)
            or kind.__module__.startswith(("_pytest", "pluggy", __package__))
            or (target is kind and not is_test_s_own)
        ):
            raise TypeError(f"the test's {kind.__name__} cannot cross to the submission's process")
        if attribute is not None and (type(attribute) is not str or _is_private(target, attribute)):
            raise AttributeError(f"the attribute {attribute} of the test's {kind.__name__} cannot cross")

    def do_set(self, target: Any, name: str, value: Any) -> None:
        self._require_data(target, name)
        super().do_set(target, name, value)

    def do_delete(self, target: Any, name: str) -> None:
        self._require_data(target, name)
        super().do_delete(target, name)

    def _require_data(self, target: Any, name: str) -> None:
        if isinstance(target, type | types.FunctionType) or callable(getattr(type(target), name, None)):
            raise AttributeError("a submission cannot change the test's classes, functions or methods")


def _is_private(target: Any, attribute: str) -> bool:
    mock = sys.modules.get("unittest.mock")
    if mock and isinstance(target, mock.NonCallableMock):  # it must not forge the record of its calls
        is_record = hasattr(mock.NonCallableMock, attribute) or attribute == "method_calls"
        if is_record or attribute.startswith("assert"):
            return True
    return attribute.startswith("_") and attribute not in _HARMLESS_ATTRIBUTES
