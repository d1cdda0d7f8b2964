"""Finds slips that break no rule, but are seldom what the setter meant. Each one is a warning."""

import math
import mmap
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from decimal import Decimal
from pathlib import Path

from judge.authoring.verify.subject import Subject
from judge.authoring.wording import some
from judge.model import Content, Generated, StandardChecker
from judge.packages.formats import format_of

_MAX_DIGITS = 1000
_NOT_CRLF = re.compile(rb"\r(?!\n)|(?<!\r)\n")


def unsorted_solutions(subject: Subject) -> Iterator[str]:
    """Sources that lie beside the verdicts' folders, and not in one of them."""
    problem = subject.original
    folders = {problem.folder / "submissions", problem.folder / "solutions"}
    used: set[Content] = set()
    for program in (each.program for each in problem.solutions):
        used.update(program.sources.values(), program.support.values())
        for path in program.sources.values():
            if isinstance(path, Path) and "/" in program.name and f"/{program.name}" in str(path):
                folders.add(Path(str(path).rpartition(f"/{program.name}")[0]))  # it may have another name
    for folder in sorted(folders) if format_of(problem).sorts_solutions else ():
        for path in sorted(folder.glob("[!.]*")):
            if path.is_file() and path not in used and subject.judge.config.is_code(path.name):
                yield (
                    f"{folder.name}/{path.name} is not judged, because it is in no verdict's folder: "
                    "move it into accepted/, wrong_answer/ or another"
                )


def stray_carriage_returns(subject: Subject) -> Iterator[str]:
    problem, names = subject.problem, []
    for test in problem.tests():
        # Judge converts a file that ends every line with CRLF, but not what a generator prints.
        source = test.input
        allows_crlf = problem.text_data and not (
            isinstance(source, Generated) or format_of(problem).requires_lf
        )
        with _mapped(subject.data[test.name].input if isinstance(source, Generated) else source) as text:
            is_suspect = text.find(b"\r") >= 0 and text.find(b"\0") < 0  # binary data may hold any byte
            if is_suspect and (not allows_crlf or _NOT_CRLF.search(text)):
                names.append(test.name)
    if names:
        yield (
            f"there is a stray carriage return (CR, \\r) in the input of {some(names)}: "
            "it can break solutions that read whole lines, so end every line with LF alone"
        )


def loose_tolerances(subject: Subject) -> Iterator[str]:
    """Finds an answer with an integer so large that the next one is within the relative tolerance."""
    for test in subject.problem.tests():
        for checker in test.checkers or subject.problem.checkers:
            if not (isinstance(checker, StandardChecker) and (tolerance := checker.relative_tolerance)):
                continue
            if found := _large_integer(
                subject.data[test.name].answer, math.ceil(1 / Decimal(repr(tolerance)))
            ):
                yield (
                    f"the relative tolerance of {tolerance:g} lets {found + 1} pass for the integer {found} "
                    f"in test {test.name}: if integers must be exact, use an absolute tolerance or a checker"
                )
                return


def _large_integer(content: Content, least: int) -> int | None:
    token = re.compile(rb"(?<!\S)[+-]?\d{%d,%d}(?!\S)" % (len(str(least)), _MAX_DIGITS))
    with _mapped(content) as text:
        return next((n for match in token.finditer(text) if abs(n := int(match[0])) >= least), None)


def _mapped(content: Content) -> AbstractContextManager[bytes | mmap.mmap]:
    """The content for searching, without loading a large file into memory."""
    if isinstance(content, bytes):
        return nullcontext(content)
    with content.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if file.read(1) else nullcontext(b"")
