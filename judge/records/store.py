"""Judged submissions with their sources, each kept as one versioned JSON file."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from judge.atomic_write import write_atomically
from judge.errors import UsageError
from judge.folders import data_folder
from judge.model import Frozen, Program, SubmissionResult, read_content
from judge.naming import storable

RECORD_FORMAT = 1


class Record(Frozen):
    """A new field needs a default, so that older files still load."""

    id: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-z-]{1,64}\Z")]  # safe as a file name and in a URL
    who: str
    when: Annotated[datetime, msgspec.Meta(tz=True)]
    problem: str  # its name
    problem_source: str  # what `load_problem` takes: an absolute path, or a bundled problem's name
    program: str  # the submission's name, as shown to users
    sources: Mapping[str, bytes]
    result: SubmissionResult
    fingerprint: str = ""  # `Judge.fingerprint` at the time, if the result may be reused
    format: int = RECORD_FORMAT
    changed_rules: bool = False  # it ran with other limits or checking than the problem's, and is not ranked
    cause: str = ""  # of a crash, as the sanitizers found it


class _Version(Frozen):
    format: int


def records_folder() -> Path:
    """Where `judge run` keeps its records."""
    return data_folder() / "records"


def new_record(who: str, problem_source: str, program: Program, result: SubmissionResult) -> Record:
    """The record of a run that has just ended. Ids sort by time."""
    now = datetime.now(UTC)
    return Record(
        id=f"{now:%Y%m%d-%H%M%S-%f}-{os.urandom(3).hex()}",
        who=storable(who),
        when=now,
        problem=result.problem,
        problem_source=storable(problem_source),
        program=storable(program.name),
        sources=read_sources(program),
        result=result,
    )


def outline_of(record: Record) -> Record:
    """The record without its sources and test data, which is enough for lists and statistics."""
    tests = tuple(replace(test, evidence=None) for test in record.result.tests)
    return replace(record, sources={}, result=replace(record.result, compile_output="", tests=tests))


def read_sources(program: Program) -> dict[str, bytes]:
    files = {**program.sources, **program.support}
    return {storable(name): read_content(content) for name, content in files.items()}


def save_record(record: Record, folder: Path | None = None) -> Path:
    path = (folder or records_folder()) / f"{record.id}.json"
    write_atomically(path, msgspec.json.encode(record, enc_hook=str))
    return path


def load_records(folder: Path | None = None) -> tuple[list[Record], list[str]]:
    """The records, oldest first, and a warning for each file that was skipped and left as it is."""
    records, warnings = [], []
    for path in sorted((folder or records_folder()).glob("*.json")):
        try:
            records.append(load_record(path))
        except UsageError as error:
            warnings.append(f"{error}; skipped")
    records.sort(key=lambda record: (record.when, record.id))
    return records, warnings


def load_record(path: Path) -> Record:
    try:
        content = path.read_bytes()
        version = msgspec.json.decode(content, type=_Version).format
        if version > RECORD_FORMAT:
            raise UsageError(
                f"{path}: a newer judge wrote this record (format {version}); upgrade to read it"
            )
        return msgspec.json.decode(content, type=Record, dec_hook=_decode_fraction)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{path}: damaged record: {error}") from error


def _decode_fraction(_type: type, text: object) -> Fraction:
    numerator, _, denominator = str(text).partition("/")
    if int(denominator or 1) == 0:
        raise ValueError("a fraction over zero")
    return Fraction(int(numerator), int(denominator or 1))
