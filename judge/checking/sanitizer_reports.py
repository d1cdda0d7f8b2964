"""Turns what AddressSanitizer and UndefinedBehaviorSanitizer print into plain words."""

import re
from collections.abc import Sequence

from judge.languages import Executable
from judge.model import Frozen

_START = re.compile(r"runtime error: |ERROR: AddressSanitizer: ")
_PLACE = re.compile(r"(?:^ *#\d+ .* |^)(?P<path>[^\s:]+):(?P<line>\d+)(?::\d+)?(?:$|: runtime error)")
_FOREIGN = re.compile(r"^/usr/|/libsanitizer/|/compiler-rt/|/sysdeps/|/include/c\+\+/")
_LINE_CHARACTERS = 1000
_LINES_BEFORE = 30  # where the C++ library says why it aborts

# The first pattern that matches a report gives the words that follow "line 7 of main.cpp".
_UNDEFINED = {
    r"signed integer overflow: (.*) cannot be .* type '(.*?)'": r"overflows: \1 does not fit in \2",
    r"index (\S+) out of bounds for type '.*?\[(\d+)\]": r"uses index \1 of an array of \2 elements",
    r"division by zero": "divides by zero",
    r"division of (\S+) by -1": r"overflows: \1 / -1 does not fit in its type",
    r"negation of (\S+) cannot be represented in type '(.*?)'": r"overflows: -(\1) does not fit in \2",
    r"shift exponent (\S+) is too large for (\d+)-bit": r"shifts a \2-bit value by \1 bits",
    r"shift exponent (\S+) is negative": r"shifts by \1 bits",
    r"null pointer": "uses a null pointer",
    r"reached the end of a value-returning function": "starts a function that ends without returning a value",
    r"with insufficient space for an object": "reaches outside an array",
    r"variable length array bound evaluates to non-positive value (\S+)": r"declares an array of \1 elements",
    r"runtime error: (.*)": r"has undefined behaviour: \1",
}
_FATAL = {
    r"out-of-bounds\s+index\s+(\S+),\s+but\s+container\s+only\s+holds\s+(\d+)": (
        r"uses index \1 of a container of \2 elements"
    ),
    r"Error: attempt to access an element in an empty": "takes an element from an empty container",
    r"Error: comparison doesn't meet": "sorts with a comparison that is not strict: use < instead of <=",
    r"(?m)^Error: ([^.]*)": r"misuses the standard library: \1",
    r"Assertion '__(?:n|pos) <=? (?:this->)?size\(\)' failed": "uses an index outside its container",
    r"Assertion '!(?:this->)?empty\(\)' failed": "takes an element from an empty container",
    r"Assertion [`'](.*)' failed": r"fails the assertion \1",
    r"instance of '(.*)'\n +what\(\): +(.*)": r"throws \1, which nothing catches: \2",
    r"instance of '(.*)'": r"throws \1, which nothing catches",
    r"Sanitizer: stack-overflow": "overflows the stack: recursion is too deep, or a local array too large",
    r"(?s)-buffer-(?:over|under)flow.*?\nREAD": "reads outside an array",
    r"-buffer-(?:over|under)flow": "writes outside an array",
    r"heap-use-after-free": "uses freed memory, as through a reference into a vector that has since grown",
    r"stack-use-after-(?:return|scope)": "uses a local variable that no longer exists",
    r"double-free": "frees the same memory twice",
    r"Sanitizer: FPE": "divides by zero",
    r"(?s)Sanitizer: SEGV.*?zero page": "uses a null pointer",
    r"Sanitizer: (?:SEGV|BUS)": "uses an invalid address: an index far out of range, or a bad pointer",
    r"Sanitizer: ABRT": "aborts the program",
    r"Sanitizer: (?:requested allocation|allocator is out|out.of.memory)": "asks for far too much memory",
    r"Sanitizer: (?:attempting )?([\w-]+)": r"misuses memory (\1)",
}


class Finding(Frozen):
    cause: str  # such as "divides by zero"
    is_fatal: bool
    file: str | None = None  # the innermost place in the program's own files
    line: int | None = None

    def sentence(self, executable: Executable) -> str:
        if self.file is None:
            return f"the program {self.cause}"
        return f"line {self.line} of {executable.renamed.get(self.file, self.file)} {self.cause}"


def findings_of(executable: Executable, stderr: bytes) -> list[Finding]:
    built = {known: name for name, known in executable.renamed.items()}
    return read_findings(
        stderr.decode(errors="replace"), [built.get(each, each) for each in executable.files()]
    )


def read_findings(stderr: str, files: Sequence[str]) -> list[Finding]:
    """The reports, in order. `files` are the program's own, as they were compiled."""
    lines = [line[:_LINE_CHARACTERS] for line in stderr.splitlines()]
    starts = [index for index, line in enumerate(lines) if _START.search(line)]
    findings = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        is_fatal = "AddressSanitizer" in lines[start]
        before = _LINES_BEFORE if "ABRT" in lines[start] else 0
        text = "\n".join(lines[max(0, start - before) : end]) if is_fatal else lines[start]
        causes = (_FATAL if is_fatal else _UNDEFINED).items()
        cause = next(
            (match.expand(words) for each, words in causes if (match := re.search(each, text))), None
        )
        if cause:
            findings.append(Finding(" ".join(cause.split()), is_fatal, *_own_place(lines[start:end], files)))
    return findings


def _own_place(report: Sequence[str], files: Sequence[str]) -> tuple[str | None, int | None]:
    for line in report:
        place = _PLACE.search(line)
        if place and not _FOREIGN.search(place["path"]):
            own = [name for name in files if f"/{place['path']}".endswith(f"/{name}")]
            if own:
                return max(own, key=len), int(place["line"])
    return None, None
