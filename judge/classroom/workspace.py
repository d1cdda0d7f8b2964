"""The folder that a class's grading is written to, and what it remembers for the next grading."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from judge.atomic_write import write_atomically
from judge.classroom.gradebook import Mark
from judge.classroom.readers.folders import MEMORY_FOLDER
from judge.config import Config
from judge.errors import UsageError
from judge.model import Frozen
from judge.naming import fold
from judge.overwriting import refuse_overwrite
from judge.records.store import Record, load_record, save_record

MARKS_FORMAT = 1
_MAX_NAME_BYTES = 200


class Memory(Frozen):
    """What a complete grading leaves for the next one to compare with."""

    format: int = MARKS_FORMAT
    marks: list[Mark] = []
    totals: dict[str, int | float | None] = {}  # the final scores, by student's id
    options: list[str] = []  # those that were given and that bear on the grades, such as "--roster"


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.grades_path = folder / "grades.csv"
        self.standings_path = folder / "standings.json"
        self.hand_back_folder = folder / "hand-back"
        self._own_folder = folder / MEMORY_FOLDER
        self._records_folder = self._own_folder / "records"
        self._marks_path = self._own_folder / "marks.json"
        self._stored: set[str] = set()
        self.warnings: list[str] = []
        refuse_overwrite(
            "--out", (self.grades_path, self.standings_path), lambda _: self._own_folder.is_dir()
        )
        self.last = self._load_memory()  # None if there was no complete grading

    def require_apart_from(self, source: Path, config: Config) -> None:
        """This folder is not searched, so a student's work in it would be left out without a word."""
        out, source = self.folder.resolve(), source.resolve()
        is_new_inside = out.is_relative_to(source) and not self._own_folder.is_dir()
        if out == source or (is_new_inside and any(config.is_code(path.name) for path in out.rglob("*"))):
            raise UsageError(f"{self.folder}: holds the students' files; give --out a folder of its own")

    def stored_records(self) -> Iterator[Record]:
        """Yields the earlier records one at a time. A damaged one gets a warning, and is left as it is."""
        for path in sorted(self._records_folder.glob("*.json")):
            try:
                record = load_record(path)
            except UsageError as error:
                self.warnings.append(f"{error}; skipped")
            else:
                self._stored.add(record.id)
                yield record

    def keep(self, record: Record) -> None:
        save_record(record, self._records_folder)

    def whole(self, outline: Record) -> Record:
        return load_record(self._records_folder / f"{outline.id}.json")

    def write_results(self, standings: Mapping[str, Any], grades_csv: bytes) -> None:
        write_atomically(self.standings_path, msgspec.json.format(msgspec.json.encode(standings)))
        write_atomically(self.grades_path, grades_csv)

    def finish(self, records: Iterable[Record], memory: Memory) -> None:
        """Stores the marks for the next grading to compare with, and deletes the replaced records."""
        write_atomically(self._marks_path, msgspec.json.encode(memory))
        for id in self._stored - {record.id for record in records}:
            (self._records_folder / f"{id}.json").unlink(missing_ok=True)

    def _load_memory(self) -> Memory | None:
        try:
            stored = msgspec.json.decode(self._marks_path.read_bytes(), type=Memory)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
            self.warnings.append(f"{self._marks_path}: damaged ({error}), so changed scores cannot be listed")
            return None
        if stored.format > MARKS_FORMAT:
            raise UsageError(
                f"{self._marks_path}: a newer judge wrote this; upgrade, or choose another --out"
            )
        return stored


def page_names(students: Iterable[str]) -> dict[str, str]:
    """Gives each student a file name that is valid and unique on Linux, macOS and Windows."""
    names: dict[str, str] = {}
    taken = set()
    for student in students:
        stem = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]|^\.', "_", student)
        stem = name = stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
        copies = 1
        while fold(name) in taken:
            copies += 1
            name = f"{stem} ({copies})"
        taken.add(fold(name))
        names[student] = f"{name}.html"
    return names
