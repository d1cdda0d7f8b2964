"""Copies the files that one side writes in its working folder to the other side's."""

# Tests patch `open` and `os`, so this module holds on to the real functions.
# ruff: noqa: PTH102, PTH109, PTH116, PTH118, PTH120

import sys
from contextlib import suppress
from io import FileIO
from os import O_RDWR, O_WRONLY, PathLike, fsdecode, getcwd, mkdir, remove, rmdir, stat
from os.path import dirname, join, normpath
from stat import S_ISDIR
from typing import Any

_FOLDER, _GONE = True, None  # in place of a file's content
_DESCRIPTOR_AT = {"os.mkdir": 2, "os.remove": 1, "os.rmdir": 1, "os.rename": 2}
_UNSENT = object()


class Files:
    def __init__(self) -> None:
        self.root = getcwd()
        self._watched: dict[str, object] = {}  # by relative name: its state when it was last copied
        sys.addaudithook(self._notice)

    def name_of(self, path: Any) -> str | None:
        """The path's name in the working folder, if it is inside."""
        whole = normpath(join(getcwd(), fsdecode(path)))
        return whole[len(self.root) + 1 :] if whole.startswith(f"{self.root}/") else None

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            paths = arguments[:1] if arguments[2] & (O_WRONLY | O_RDWR) else ()
        elif event in _DESCRIPTOR_AT and arguments[_DESCRIPTOR_AT[event]] in (-1, None):
            paths = arguments[: 2 if event == "os.rename" else 1]
        else:
            return
        for path in paths:
            with suppress(OSError):  # the current folder may be gone
                if isinstance(path, str | bytes | PathLike) and (name := self.name_of(path)):
                    self.watch(name)

    def watch(self, name: str) -> None:
        self._watched[name] = _UNSENT

    def forget_copied(self) -> None:
        self._watched = {name: state for name, state in self._watched.items() if state is _UNSENT}

    def _state(self, name: str) -> object:
        try:
            status = stat(join(self.root, name))
        except OSError:
            return _GONE
        return _FOLDER if S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns)

    def changes(self) -> list[tuple[str, str, Any]]:
        """Events for the other side's `receive`."""
        events = []
        for name, before in list(self._watched.items()):
            if (state := self._state(name)) != before:
                self._watched[name] = content = state
                if isinstance(state, tuple):
                    with FileIO(join(self.root, name)) as file:
                        content = file.readall()
                events.append(("file", name, content))
        return events

    def receive(self, name: str, content: Any) -> None:
        path = join(self.root, name)
        with suppress(OSError):
            if content is _GONE:
                (rmdir if self._state(name) is _FOLDER else remove)(path)
            else:
                self._make_folder(name if content is _FOLDER else dirname(name))
            if type(content) is bytes:
                with FileIO(path, "w") as file:
                    file.write(content)
        self._watched[name] = self._state(name)

    def _make_folder(self, name: str) -> None:
        if name and self._state(name) is _GONE:
            self._make_folder(dirname(name))
            mkdir(join(self.root, name))
