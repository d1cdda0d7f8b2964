"""Notices what a test changes around the submission, so that the student's side can do the same."""

# Tests patch `os`, so this module holds on to the real functions.
# ruff: noqa: PTH109

import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from os import environ, getcwd
from typing import Any

from .link import Event

# A patch of one of these modules reaches the submission.
_PATCHED = ("builtins", "datetime", "getpass", "os", "os.path", "random", "time")
_ABSENT = object()


class Surroundings:
    def __init__(self, root: str) -> None:
        self._root, self._folder = root, root
        self._seeded = False
        self._seed, random.seed = random.seed, self._note_seed
        self._modules = {name: vars(import_module(name)) for name in _PATCHED}
        self._originals = {name: dict(members) for name, members in self._modules.items()}
        self._known = {name: dict(members) for name, members in self._modules.items()}
        self._arguments = list(sys.argv)
        self._recursion_limit = sys.getrecursionlimit()
        self._variables = dict(environ)
        self._raw_variables = dict(vars(environ)["_data"])  # far quicker to compare

    def _note_seed(self, *args: Any, **kwargs: Any) -> None:
        self._seed(*args, **kwargs)
        self._seeded = True

    def changes(self) -> Iterator[Event]:
        for module, members in self._modules.items():
            if members != self._known[module]:
                yield from self._patches(module, members)
        if self._seeded:
            self._seeded = False
            yield "seed", random.getstate()
        if sys.argv != self._arguments:
            self._arguments = list(sys.argv)
            yield "arguments", *sys.argv
        if sys.getrecursionlimit() != self._recursion_limit:
            self._recursion_limit = sys.getrecursionlimit()
            yield "recursion_limit", self._recursion_limit
        if vars(environ)["_data"] != self._raw_variables:
            before, self._variables = self._variables, dict(environ)
            self._raw_variables = dict(vars(environ)["_data"])
            for name in {*before, *environ} - {"PYTEST_CURRENT_TEST"}:  # which holds the test's parameters
                if before.get(name) != environ.get(name):
                    yield "variable", name, environ.get(name)
        with suppress(OSError):  # the current folder may be gone
            if (folder := getcwd()) != self._folder and f"{folder}/".startswith(f"{self._root}/"):
                self._folder = folder
                yield "folder", folder[len(self._root) + 1 :]

    def _patches(self, module: str, members: dict[str, Any]) -> Iterator[Event]:
        known, self._known[module] = self._known[module], dict(members)
        for name, original in self._originals[module].items():
            if (value := members.get(name, _ABSENT)) is not known.get(name, _ABSENT):
                yield "patch", module, name, *(() if value is original or value is _ABSENT else (value,))
