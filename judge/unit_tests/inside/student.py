"""The process that holds the submission, and does what the tester asks of it."""

import io
import os
import sys
import warnings
from collections import UserList, UserString
from collections.abc import Mapping, Set
from contextlib import suppress
from importlib import import_module
from json import dumps
from os import _exit, chdir, environ
from types import new_class
from typing import Any, NoReturn

from .link import Link

_TRACE_LINES = 8


class _Output(io.BufferedIOBase):
    """Keeps what is printed until the next message."""

    def __init__(self, link: "Student", limit_mib: int) -> None:
        self._link, self._limit_mib = link, limit_mib
        self.pending = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.pending += data
        if len(self.pending) > self._limit_mib << 20:
            self._link.end("too large", f"it printed more than {self._limit_mib} MiB")
        return len(data)


class _Input(io.TextIOBase):
    """Reads whatever the test has made its own standard input."""

    def __init__(self, link: "Student") -> None:
        self._link = link

    def read(self, size: int | None = -1) -> Any:
        return self._link.request("read", False, size)

    def readline(self, size: int | None = -1) -> Any:
        return self._link.request("read", True, size)


class Student(Link):
    def __init__(self, printed_mib: int) -> None:
        super().__init__(os.dup(0), -1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._root = self._their_root = self.files.root
        self._imported: set[str] = set()
        self._unpatched: dict[tuple[str, str], Any] = {}
        self._outputs = {name: _Output(self, printed_mib) for name in ("stdout", "stderr")}
        self._streams = [io.TextIOWrapper(each, "utf-8") for each in self._outputs.values()]  # type: ignore[type-var]
        sys.stdin, (sys.stdout, sys.stderr) = _Input(self), self._streams
        warnings.simplefilter("always")  # the test's own filters decide
        warnings.showwarning = lambda message, *_, **__: self.events.append(("warning", message))

    def end(self, status: str, message: str = "") -> NoReturn:
        if status == "too large":
            self.write(dumps(["too large", message, [], [], [], []]).encode())
        _exit(0)

    def serve(self) -> NoReturn:
        # The turn is given up while the submission runs, so that its threads can call back too.
        self.turn.acquire()
        while True:
            request = self.receive()[1]
            self.turn.release()
            reply = self.carry_out(request)
            self.turn.acquire()
            del request
            self.send(*reply)
            del reply

    # A path in one working folder stands for the same path in the other.
    def text_out(self, text: str) -> str:
        return text.replace(self._root, self._their_root)

    def text_in(self, text: str) -> str:
        return text.replace(self._their_root, self._root)

    def note_events(self) -> None:
        for stream, (name, output) in zip(self._streams, self._outputs.items(), strict=True):
            with suppress(ValueError):  # the submission has closed it
                stream.flush()
            if output.pending:
                self.events.append(("printed", name, output.pending.decode(errors="replace")))
                output.pending.clear()

    def trace_of(self, error: BaseException) -> tuple[str, ...]:
        lines, step = [], error.__traceback__
        while step:
            code = step.tb_frame.f_code
            if code.co_filename.startswith(f"{self._root}/"):
                name = code.co_filename.removeprefix(f"{self._root}/")
                lines.append(f"line {step.tb_lineno} of {name}, in {code.co_name}")
            step = step.tb_next
        return tuple(lines[-_TRACE_LINES:])

    def on_root(self, root: str) -> None:
        self._their_root = root

    def on_test(self) -> None:
        self.files.forget_copied()

    def on_file(self, name: str, content: Any) -> None:
        self.files.receive(name, content)

    def on_patch(self, module: str, name: str, *value: Any) -> None:
        """Without a value, puts the original back."""
        target = import_module(module)
        original = self._unpatched.setdefault((module, name), getattr(target, name, None))
        setattr(target, name, value[0] if value else original)

    def on_arguments(self, *words: str) -> None:
        sys.argv[:] = words

    def on_recursion_limit(self, depth: int) -> None:
        sys.setrecursionlimit(depth)

    def on_variable(self, name: str, value: str | None) -> None:
        if value is None:
            environ.pop(name, None)
        else:
            environ[name] = value

    def on_folder(self, name: str) -> None:
        self.files.receive(name, True)
        chdir(f"{self._root}/{name}")

    def on_seed(self, state: Any) -> None:
        import_module("random").setstate(state)

    def do_import(self, name: str) -> Any:
        """A test that imports the module again, or reloads it, has it run again."""
        if name in self._imported or name in sys.stdlib_module_names:
            sys.modules.pop(name, None)
        self._imported.add(name)
        return import_module(name)

    def do_subclass(self, name: str, bases: Any, members: Any) -> Any:
        wrappers: Any = {"property": property, "classmethod": classmethod, "staticmethod": staticmethod}
        namespace = {key: wrappers[kind](*parts) if kind else parts[0] for key, kind, *parts in members}
        return new_class(name, bases, exec_body=lambda body: body.update(namespace))

    def do_super(self, kind: Any, target: Any) -> Any:
        return super(kind, target)

    def do_start(self, words: Any, options: Any) -> Any:
        return import_module("subprocess").Popen([sys.executable, *words], **dict(options))

    def do_fields(self, target: Any) -> Any:
        return import_module("dataclasses").fields(target)

    def do_plain(self, target: Any) -> Any:
        """The plain collection that an object such as `dict.keys()` is equal to, if there is one."""
        kinds: Any = (Mapping, dict), (Set, set), (list | UserList, list), (UserString, str)
        return next((convert(target) for kind, convert in kinds if isinstance(target, kind)), None)

    def do_equals_anything(self, target: Any) -> bool:
        """Whether it claims to equal a stranger, or an object of its class that has nothing in common."""
        with suppress(Exception):
            if target == object():
                return True
        with suppress(Exception):
            unlike = object.__new__(type(target))
            vars(unlike).update((name, object()) for name in vars(target))
            return bool(vars(unlike)) and bool(target == unlike)
        return False


def main(settings: dict[str, Any]) -> None:
    student = Student(settings["printed_mib"])
    sys.path.insert(0, student.files.root)
    student.serve()
