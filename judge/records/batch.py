"""Judges many submissions in parallel, and reuses earlier results that still hold."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from msgspec.structs import replace

from judge.checking.ruling import content_size
from judge.config import Config
from judge.errors import PackageError, UsageError
from judge.grading import Judge, Options
from judge.grading.admission import admit
from judge.languages import read_program
from judge.model import MIB, Frozen, Problem, Program, Verdict, judge_error_result
from judge.packages.archive import MAX_SUBMISSION_MIB, unpack
from judge.packages.catalogue import Catalogue
from judge.packages.paths import is_archive
from judge.records.store import Record, new_record, read_sources

# Far above any limit on source code, which judging enforces: this one only bounds what is held in memory.


class Entry(Frozen):
    """A submission that is waiting to be judged."""

    who: str
    problem: Problem
    problem_source: str
    program: Program  # with its language set


def read_entry(
    who: str, catalogue: Catalogue, problem_name: str, path: Path, shown: str, config: Config
) -> Entry:
    """Loads a file, folder or zip into memory, so that the record holds exactly what is judged.

    Raises UsageError if the problem does not accept such a submission.
    """
    problem = catalogue.load(problem_name)
    try:
        folder = unpack(path, strict_names=True, max_mib=MAX_SUBMISSION_MIB) if is_archive(path) else path
        program = read_program(folder, shown)
    except PackageError as error:  # the submission's fault, and not the problem's
        raise UsageError(str(error)) from error
    language = admit(problem, program, config).language
    try:
        if sum(map(content_size, program.sources.values())) > MAX_SUBMISSION_MIB * MIB:
            raise UsageError(f"{shown}: larger than {MAX_SUBMISSION_MIB} MiB")
        sources = read_sources(program)
    except OSError as error:
        raise UsageError(f"{shown}: cannot be read: {error.strerror}") from error
    return Entry(who, problem, catalogue.source(problem_name), Program(shown, sources, language=language))


def judge_error(record: Record) -> str | None:
    """The cause of the judge error, or None if the record has another verdict."""
    result = record.result
    if result.verdict is not Verdict.JE:
        return None
    return result.cause or Verdict.JE.label


class Batch:
    """`records` has one record for each entry, in their order, once `run` has ended."""

    def __init__(
        self, judge: Judge, entries: Sequence[Entry], earlier: Iterable[Record] = (), *, pictures: bool = True
    ) -> None:
        """An `earlier` record is reused if its sources, problem, limits and toolchain are unchanged."""
        self._judge = judge
        self._entries = entries
        self._options = Options(pictures=pictures)
        self._fingerprints: dict[tuple[str, str | None], str] = {}
        reusable = {
            (
                record.who,
                record.problem,
                record.program,
                record.fingerprint,
                *sorted(record.sources.items()),
            ): record
            for record in earlier
            if record.result.verdict is not Verdict.JE
        }
        self._records: dict[int, Record] = {}
        for index, entry in enumerate(entries):
            key = entry.who, entry.problem.name, entry.program.name, self._fingerprint(entry)
            if record := reusable.get((*key, *sorted(read_sources(entry.program).items()))):
                self._records[index] = record
        self.reused = len(self._records)
        self.waiting = len(entries) - self.reused  # how many `run` judges

    @property
    def records(self) -> list[Record]:
        return [self._records[index] for index in range(len(self._entries))]

    def run(self) -> Iterator[Record]:
        """Judges the entries with no reusable record, and yields each new record as soon as it is known."""
        # One thread more than the judge has slots, so that no core waits while a result is being stored.
        pool = ThreadPoolExecutor(self._judge.slots.count + 1, "submission")
        try:
            waiting = {
                pool.submit(self._record, entry): index
                for index, entry in enumerate(self._entries)
                if index not in self._records
            }
            for done in as_completed(waiting):
                record = self._records[waiting[done]] = done.result()
                yield record
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # closing the judge stops those running

    def _record(self, entry: Entry) -> Record:
        problem = entry.problem
        try:
            result = self._judge.run(problem, entry.program, self._options)
        except UsageError as error:  # such as a missing compiler, which must not stop the rest
            language, level = entry.program.language or "", self._judge.level.value
            result = judge_error_result(
                problem.name, language, level, problem.root.max_score, problem.limits, str(error)
            )
        record = new_record(entry.who, entry.problem_source, entry.program, result)
        return replace(record, fingerprint=self._fingerprint(entry))

    def _fingerprint(self, entry: Entry) -> str:
        key = entry.problem.name, entry.program.language
        if key not in self._fingerprints:
            self._fingerprints[key] = self._judge.fingerprint(entry.problem, entry.program.language)
        admitted = admit(entry.problem, entry.program, self._judge.config)
        return self._judge.toolbox.builder.result_key(self._fingerprints[key], admitted)
