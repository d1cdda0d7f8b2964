"""Reads the list of a task's tests: gen/GEN, or task-maker's gen/cases.gen."""

import re
from fractions import Fraction
from functools import partial
from pathlib import Path

from judge.errors import PackageError
from judge.kit.cms import INPUT_FILE
from judge.model import Frozen
from judge.packages.findings import blaming, parse_points
from judge.packages.olympiad import Subtask, Task, require_size, split_words

_DIRECTIVE = re.compile(r"(ST|STNAME|STDEP|COPY):(.*)")


class Line(Frozen):
    """How one test's input is made and validated. A program that is None is the one of the usual name."""

    place: str
    copied: str | None = None  # the path of the input, if it is not generated
    generator: str | None = None
    args: tuple[str, ...] = ()
    validator: str | None = None
    validator_args: tuple[str, ...] = (INPUT_FILE, "1", "TM_SUBTASK=0")


class Listing:
    def __init__(self) -> None:
        self.lines: dict[str, Line] = {}  # by the test's name
        self.subtasks: list[Subtask] = []
        self._dependencies: list[tuple[str, int, list[str]]] = []

    def add_test(self, line: Line) -> None:
        name = f"{len(self.lines):03}"
        self.lines[name] = line
        if self.subtasks:
            self.subtasks[-1].tests.append(name)

    def add_subtask(self, points: Fraction, name: str = "") -> None:
        if self.lines and not self.subtasks:
            raise PackageError("some tests come before the first subtask")
        self.subtasks.append(Subtask(name or f"subtask{len(self.subtasks) + 1}", points, []))

    def rename_subtask(self, name: str) -> None:
        last = self._last()
        self.subtasks[-1] = Subtask(name, last.points, last.tests)

    def add_dependencies(self, place: str, names: list[str]) -> None:
        self._last()
        self._dependencies.append((place, len(self.subtasks) - 1, names))

    def variables(self) -> tuple[str, ...]:
        """What task-maker puts in a validator's environment."""
        if not self.subtasks:
            return ("TM_SUBTASK=0",)
        return f"TM_SUBTASK={len(self.subtasks) - 1}", f"TM_SUBTASK_NAME={self.subtasks[-1].name}"

    def resolve_dependencies(self) -> None:
        """A subtask also has the tests of those that it depends on, directly or not."""
        indices = {subtask.name: index for index, subtask in enumerate(self.subtasks)}
        needs: dict[int, set[int]] = {}
        for place, index, names in self._dependencies:
            if unknown := next((name for name in names if name != "*" and name not in indices), None):
                raise PackageError(f"{place}: there is no subtask named {unknown}")
            needs.setdefault(index, set()).update(
                indices.values() if "*" in names else map(indices.__getitem__, names)
            )
        own = [list(subtask.tests) for subtask in self.subtasks]
        for index in needs:
            reached, pending = {index}, {index}
            while pending:
                new = needs.get(pending.pop(), set()) - reached
                reached, pending = reached | new, pending | new
            self.subtasks[index].tests[:] = (name for each in sorted(reached) for name in own[each])

    def _last(self) -> Subtask:
        if not self.subtasks:
            raise PackageError("this must follow the start of a subtask")
        return self.subtasks[-1]


def read_listing(task: Task, path: Path) -> Listing:
    listing = Listing()
    read_line = _Cases(listing).read_line if path.name == "cases.gen" else partial(_read_gen_line, listing)
    for place, text in task.lines(path):
        with blaming(place):
            read_line(place, text)
        require_size(place, len(listing.lines), len(listing.subtasks))
    listing.resolve_dependencies()
    return listing


def _read_gen_line(listing: Listing, place: str, text: str) -> None:
    """A line of GEN is a generator's arguments, or a comment that may be a directive such as `#ST: 10`."""
    args, _, comment = text.partition("#")
    directive = _DIRECTIVE.match(comment.strip())
    kind, words = (directive[1], directive[2].partition("#")[0].split()) if directive else (None, [])
    if args and kind:
        raise PackageError(f"a test and #{kind} must be on separate lines")
    if kind and kind != "STDEP" and not words:
        raise PackageError(f"#{kind} needs a value")
    if kind == "ST":
        listing.add_subtask(parse_points(words[0]))
    elif kind == "STNAME":
        listing.rename_subtask(words[0])
    elif kind == "STDEP":
        listing.add_dependencies(place, words)
    elif args or kind:
        checked_with = (INPUT_FILE, str(len(listing.subtasks) or 1), *listing.variables())
        listing.add_test(Line(place, " ".join(words) or None, None, tuple(args.split()), None, checked_with))


class _Cases:
    """A line of cases.gen is a generator's arguments, or a command such as `: SUBTASK 10`."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._programs: dict[tuple[str, str], list[str]] = {}  # each one's path, and then its parameters
        self._chosen: dict[str, str] = {}

    def read_line(self, place: str, text: str) -> None:
        text = text.partition("#")[0]
        words = split_words(text.removeprefix(":"))
        if not text.startswith(":"):
            if words:
                self._add_test(place, None, self._chosen.get("GEN", "default"), words)
            return
        match words:
            case ["GEN" | "VAL" as role, name]:
                self._chosen[role] = name
            case ["GEN" | "VAL" as role, name, *definition]:
                self._programs[role, name] = definition
            case ["SUBTASK", points, *name_words]:
                self._listing.add_subtask(parse_points(points), "".join(name_words))
                self._chosen.clear()
            case ["STDEP", *names]:
                self._listing.add_dependencies(place, names)
            case ["COPY", path]:
                self._add_test(place, path, None, [])
            case ["RUN", name, *args]:
                self._add_test(place, None, name, args)
            case ["CONSTRAINT", *_]:
                pass  # it only checks a generator's arguments
            case _:
                raise PackageError(f"the command {text.strip()[:40]!r} is not supported")

    def _add_test(self, place: str, copied: str | None, generator: str | None, args: list[str]) -> None:
        listing, path, parameters = self._listing, None, []
        if generator is not None:
            path, *parameters = self._program("GEN", generator)
        values = {f"${name}": value for name, value in zip(parameters, args, strict=False)}
        values |= {"$INPUT": INPUT_FILE, "$ST_NUM": str(max(len(listing.subtasks) - 1, 0))}
        values["$ST_NAME"] = listing.subtasks[-1].name if listing.subtasks else ""
        validator, wanted = "", []
        if "VAL" in self._chosen or ("VAL", "default") in self._programs:
            validator, *wanted = self._program("VAL", self._chosen.get("VAL", "default"))
        checked_with = (
            *(values.get(word, word) for word in wanted or ("$INPUT", "$ST_NUM")),
            *listing.variables(),
        )
        listing.add_test(Line(place, copied, path, tuple(args), validator, checked_with))

    def _program(self, role: str, name: str) -> list[str]:
        if (role, name) not in self._programs:
            raise PackageError(f"no earlier line `: {role} {name} PATH` defines {name}")
        return self._programs[role, name]
