"""The folder that a class's grading is written to, and what it remembers for the next grading."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from judge.atomic_write import write_atomically
from judge.classroom.gradebook import Mark
from judge.classroom.readers.folders import MEMORY_FOLDER
from judge.errors import UsageError
from judge.model import Frozen
from judge.naming import fold
from judge.overwriting import refuse_overwrite
from judge.records.store import Record, load_records, save_record
from judge.standings.model import Standings

MARKS_FORMAT = 1
_MAX_NAME_BYTES = 200


class _Marks(Frozen):
    format: int
    marks: list[Mark] = []


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.grades_path = folder / "grades.csv"
        self.standings_path = folder / "standings.json"
        self.hand_back_folder = folder / "hand-back"
        self._memory = folder / MEMORY_FOLDER
        self._records_folder = self._memory / "records"
        self._marks_path = self._memory / "marks.json"
        refuse_overwrite("--out", (self.grades_path, self.standings_path), lambda _: self._memory.is_dir())
        self.records, self.warnings = load_records(self._records_folder)
        self.marks = self._load_marks()  # from the last complete grading; None if there was none

    def keep(self, record: Record) -> None:
        save_record(record, self._records_folder)

    def write_results(self, standings: Standings, grades_csv: bytes) -> None:
        write_atomically(self.standings_path, msgspec.json.format(msgspec.json.encode(standings.to_json())))
        write_atomically(self.grades_path, grades_csv)

    def finish(self, records: Sequence[Record], marks: list[Mark]) -> None:
        """Stores the marks for the next grading to compare with, and deletes the replaced records."""
        write_atomically(self._marks_path, msgspec.json.encode(_Marks(MARKS_FORMAT, marks)))
        for id in {record.id for record in self.records} - {record.id for record in records}:
            (self._records_folder / f"{id}.json").unlink(missing_ok=True)

    def _load_marks(self) -> list[Mark] | None:
        try:
            stored = msgspec.json.decode(self._marks_path.read_bytes(), type=_Marks)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
            self.warnings.append(f"{self._marks_path}: damaged ({error}), so changed scores cannot be listed")
            return None
        if stored.format > MARKS_FORMAT:
            raise UsageError(
                f"{self._marks_path}: a newer judge wrote this; upgrade, or choose another --out"
            )
        return stored.marks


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
