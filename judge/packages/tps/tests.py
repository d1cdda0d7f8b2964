"""A task's tests and subtasks: from tests/ where they are all there, and else from gen/data."""

import re
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from judge.errors import PackageError
from judge.model import Convention, Generated, Program, TestCase, Tool
from judge.packages.findings import FULL_SCORE, read_small
from judge.packages.olympiad import (
    UNGROUPED,
    Generators,
    Subtask,
    Task,
    copied_file,
    require_size,
    split_words,
)
from judge.packages.tps.settings import Subtasks, SubtaskSettings, read_json

# Copies a handwritten input, so that a header can be put before it without reading it when the task loads.
_COPIER = Tool(Program("copy", {"run": b"#!/bin/sh\nexec cat input\n"}), Convention.TESTLIB)

Members = dict[str, dict[str, None]]  # the names of each subtask's tests, in order


def standard_flags(task: Task, subfolder: str) -> tuple[str, ...]:
    """The C++ standard that a folder's Makefile names. The Makefile is never run."""
    makefile = task.files(subfolder, needed=False).get("Makefile")
    found = makefile and re.search(r"^[^#\n]*?(-std=(?:gnu|c)\+\+\w\w)", task.text(makefile), re.MULTILINE)
    return (found[1],) if found else ()


def read_exported(task: Task) -> tuple[list[Subtask], dict[str, TestCase]]:
    """An export has a file for each subtask. Without any, the tests share 100 points."""
    tests = _stored(task)
    files = task.files("subtasks")
    require_size(task.folder / "subtasks", len(tests), len(files))
    subtasks = []
    for path in files.values():
        settings = read_json(path, SubtaskSettings)
        if missing := next((name for name in settings.testcases if name not in tests), None):
            task.findings.fault(path, f"names the test {missing[:100]}, but tests/ does not have it")
        subtasks.append(Subtask(path.stem, _points(settings), list(dict.fromkeys(settings.testcases))))
    return subtasks or [Subtask(UNGROUPED, FULL_SCORE, list(tests))], tests


def read_repository(
    task: Task, is_output_only: bool
) -> tuple[list[Subtask], dict[str, TestCase], tuple[Tool, ...]]:
    """The subtasks, the tests, and the validators that every input must pass."""
    path = task.folder / "subtasks.json"
    declared = read_json(path, Subtasks)
    tests = _stored(task)
    require_size(path, len(tests), len(declared.subtasks))
    members = _read_mapping(task)
    if not members or any(name not in tests for names in members.values() for name in names):
        members, tests = _GenData(task, tests, is_output_only).read()
    for name in members.keys() - declared.subtasks.keys():
        task.findings.fault(path, f"lacks the subtask {name}, which has tests")
    ordered = sorted(declared.subtasks.items(), key=lambda item: item[1].index)
    subtasks = [Subtask(name, _points(each), list(members.get(name, ()))) for name, each in ordered]

    validators = cache(partial(_validators, task, standard_flags(task, "validator")))
    everywhere = [each for each in declared.global_validators if "{subtask}" not in each]
    for_each = [each for each in declared.global_validators if each not in everywhere]
    for_each += declared.subtask_sensitive_validators
    commands = {name: dict.fromkeys(everywhere) for name in tests}
    for subtask in subtasks:
        own = (*for_each, *declared.subtasks[subtask.name].validators)
        filled = dict.fromkeys(each.replace("{subtask}", subtask.name) for each in own)
        for name in filter(commands.__contains__, subtask.tests):
            commands[name] |= filled
    tests = {name: replace(test, validators=validators(*commands[name])) for name, test in tests.items()}
    return subtasks, tests, validators(*everywhere)


def _points(settings: SubtaskSettings) -> Fraction:
    return Fraction(str(settings.score))


def _stored(task: Task) -> dict[str, TestCase]:
    files = task.files("tests")
    names = (name.removesuffix(".in") for name in files if name.endswith(".in"))
    return {name: TestCase(name, files[f"{name}.in"], files.get(f"{name}.out")) for name in names}


def _read_mapping(task: Task) -> Members:
    members: Members = {}
    path = task.files("tests").get("mapping")
    for place, line in task.lines(path) if path else ():
        subtask, *tests = line.split()
        if len(tests) != 1:
            raise PackageError(f"{place}: expected the name of a subtask and that of a test")
        members.setdefault(subtask, {})[tests[0]] = None
    return members


class _GenData:
    """Reads gen/data. A *testset* there is a named list of tests, and a subtask is a testset with points."""

    def __init__(self, task: Task, stored: dict[str, TestCase], is_output_only: bool) -> None:
        self._task, self._stored, self._is_output_only = task, stored, is_output_only
        self._source = cache(partial(task.find, task.files("gen", needed=False)))
        self._generators = Generators(task, "gen", standard_flags(task, "gen"))
        paths = (task.folder / "gen" / name for name in ("input.header", "input.footer"))
        self._header, self._footer = (
            read_small(path).replace(b"\r\n", b"\n") if path.exists() else b"" for path in paths
        )

    def read(self) -> tuple[Members, dict[str, TestCase]]:
        testsets: Members = {}
        subtasks: Members = {}
        tests: dict[str, TestCase] = {}
        current: dict[str, None] | None = None
        prefix, in_testset, in_task, subtask_index = "", 0, 0, -1
        for place, line in self._task.lines(self._task.folder / "gen/data"):
            match line.split():
                case [comment, *_] if comment.startswith("#"):
                    pass
                case ["@subtask" | "@testset" as kind, name, *_]:
                    current, prefix, in_testset = testsets.setdefault(name, {}), name, 0
                    current.clear()
                    if kind == "@subtask":
                        subtask_index += 1
                        subtasks[name], prefix = current, str(subtask_index)
                case _ if current is None:
                    raise PackageError(f"{place}: `@subtask NAME` or `@testset NAME` must come first")
                case ["@include", *names]:
                    for name in dict.fromkeys(names):
                        if name not in testsets:
                            raise PackageError(f"{place}: no earlier subtask or testset is named {name}")
                        current |= testsets[name]
                case [command, *_] if command.startswith("@"):
                    raise PackageError(
                        f"{place}: expected `@subtask NAME`, `@testset NAME` or `@include NAME`"
                    )
                case _:
                    in_testset, in_task = in_testset + 1, in_task + 1
                    name = f"{in_task:02}" if self._is_output_only else f"{prefix}-{in_testset:02}"
                    if name in tests or "/" in name:
                        raise PackageError(
                            f"{place}: the test's name, {name}, is taken or has a slash; rename the testset"
                        )
                    current[name] = None
                    with self._task.findings.collecting(place):
                        tests[name] = self._stored.get(name) or TestCase(name, self._input(split_words(line)))
            require_size(place, in_task, len(testsets))
        return {name: dict.fromkeys(sorted(names, key=_natural)) for name, names in subtasks.items()}, tests

    def _input(self, words: list[str]) -> Path | Generated:
        command, *args = words
        if command in ("manual", "copy"):
            if len(args) != 1:
                raise PackageError(f"`{command}` takes the name of one file")
            path = copied_file(self._task, args[0], "gen/manual" if command == "manual" else "gen")
            if not (self._header or self._footer):
                return path
            recipe = Generated(_COPIER, (args[0],), files={"input": path})
        else:
            if (source := self._source(command)) is None:
                raise PackageError(f"gen/ has no generator named {command}")
            recipe = self._generators.input(source, args)
        return replace(recipe, header=self._header, footer=self._footer)


def _natural(name: str) -> list[tuple[int, str]]:
    """Puts 2-01 before 10-01."""
    return [(len(part), part) for part in name.split("-")]


def _validators(task: Task, flags: tuple[str, ...], *commands: str) -> tuple[Tool, ...]:
    """Each command is a file of validator/, and then its arguments."""
    files, tools = task.files("validator", needed=False), []
    with task.findings.collecting(task.folder / "subtasks.json"):
        for name, *args in filter(None, map(split_words, commands)):
            if (path := files.get(name) or task.find(files, name.removesuffix(".exe"))) is None:
                task.findings.warn(task.folder / "validator" / name, "is missing, so it checks no test")
            elif program := task.validator(path, "validator", flags):
                tools.append(Tool(program, Convention.TESTLIB, tuple(args)))
    return tuple(tools)
