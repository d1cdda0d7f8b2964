"""A problem as the Competitive Companion browser extension sends it, and as the editor CPH stores it."""

import re
from contextlib import suppress

import msgspec

from judge.errors import PackageError
from judge.model import Frozen, Limits
from judge.model.problem import MAX_SIZE_MIB, MAX_TIME_S
from judge.packages.paths import FileName
from judge.text import decode_lossy

MAX_BYTES = 32 << 20
_MAX_TESTS = 1000
_MAX_NAME_CHARACTERS = 100


class Example(Frozen):
    input: str | None = None
    output: str | None = None


class Stream(Frozen, rename="camel"):
    type: str = ""
    file_name: str | None = None

    @property
    def file(self) -> str | None:
        """The file that replaces standard input or output, if it has a name that problem.yaml allows."""
        if self.type == "file" and re.fullmatch(rf"\S{{1,{_MAX_NAME_CHARACTERS}}}", self.file_name or ""):
            with suppress(msgspec.ValidationError):
                return str(msgspec.convert(self.file_name, FileName))
        return None


class Batch(Frozen):
    id: str = ""
    size: int = 1


class Task(Frozen, rename="camel"):
    name: str
    tests: list[Example]
    group: str = ""
    url: str = ""
    interactive: bool | None = None
    time_limit: float | None = None  # in milliseconds
    memory_limit: float | None = None  # in MiB
    input: Stream = Stream()
    output: Stream = Stream()
    batch: Batch = Batch()
    custom_checker_path: str | None = None  # CPH's own

    def limits(self, default: Limits) -> Limits:
        """A limit that is missing or out of range gets its default."""
        time_s, memory_mib = (self.time_limit or 0) / 1000, self.memory_limit or 0
        return Limits(
            time_s if 0.001 <= time_s <= MAX_TIME_S else default.time_s,
            int(memory_mib) if 1 <= memory_mib <= MAX_SIZE_MIB else default.memory_mib,
            default.output_mib,
        )


def read_task(content: bytes, name: object) -> Task:
    """Raises PackageError, whose message starts with `name`."""
    try:
        task = msgspec.json.decode(decode_lossy(content), type=Task, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise PackageError(f"{name}: not a problem as Competitive Companion describes one: {error}") from None
    if len(task.tests) > _MAX_TESTS:
        raise PackageError(f"{name}: a problem may have at most {_MAX_TESTS:,} tests")
    return task
