"""Judges many submissions in parallel, and reuses earlier results that still hold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from msgspec.structs import replace

from judge.cache import digest
from judge.checking.ruling import content_size
from judge.config import Config
from judge.errors import PackageError, UsageError
from judge.execution.waiting import next_from
from judge.grading import Judge, Options
from judge.grading.admission import admit
from judge.languages import read_program
from judge.model import MIB, Frozen, Problem, Program, Verdict, judge_error_result, read_content
from judge.naming import storable
from judge.packages.archive import MAX_SUBMISSION_MIB, unpack
from judge.packages.catalogue import Catalogue
from judge.packages.paths import is_archive
from judge.records.store import Record, new_record, outline_of, read_sources


class Entry(Frozen):
    """A submission that is waiting to be judged."""

    who: str
    problem: Problem
    problem_source: str
    program: Program  # with its language set


def read_work(path: Path, shown: str) -> Program:
    """The program in a file, folder or zip that someone handed in. Raises UsageError."""
    try:
        folder = unpack(path, strict_names=True, max_mib=MAX_SUBMISSION_MIB) if is_archive(path) else path
        return read_program(folder, shown)
    except PackageError as error:  # the submission's fault, and not the problem's
        raise UsageError(str(error)) from error


def entry_for(who: str, catalogue: Catalogue, problem_name: str, program: Program, config: Config) -> Entry:
    """Raises UsageError if the problem does not accept such a submission."""
    problem = catalogue.load(problem_name)
    program = replace(program, language=admit(problem, program, config).language)
    try:
        # This is far above any limit on source code, which judging enforces. It only bounds memory.
        if sum(map(content_size, program.sources.values())) > MAX_SUBMISSION_MIB * MIB:
            raise UsageError(f"{program.name}: larger than {MAX_SUBMISSION_MIB} MiB")
        _in_memory(program)
    except OSError as error:
        raise UsageError(f"{program.name}: cannot be read: {error.strerror}") from error
    return Entry(who, problem, catalogue.source(problem_name), program)


def _in_memory(program: Program) -> Program:
    """Reads the files once, so that a record holds exactly what was judged."""
    sources, support = (
        {storable(name): read_content(content) for name, content in files.items()}
        for files in (program.sources, program.support)
    )
    return replace(program, sources=sources, support=support)


def judge_error(record: Record) -> str | None:
    """The cause of the judge error, or None if the record has another verdict."""
    result = record.result
    if result.verdict is not Verdict.JE:
        return None
    return result.cause or Verdict.JE.label


class Batch:
    """`records` has one record for each entry, in their order, once `run` has ended."""

    def __init__(
        self,
        judge: Judge,
        entries: Sequence[Entry],
        earlier: Iterable[Record] = (),
        *,
        pictures: bool = True,
        outlines: bool = False,
    ) -> None:
        """An `earlier` record is reused if its sources, problem, limits and toolchain are unchanged.

        With `outlines`, `records` lack their sources and test data, so that a large class fits in memory.
        """
        self._judge = judge
        self._entries = entries
        self._options = Options(pictures=pictures)
        self._kept: Callable[[Record], Record] = outline_of if outlines else lambda record: record
        self._fingerprints: dict[tuple[str, str | None], str] = {}
        reusable = {
            (each.who, each.problem, each.program, each.fingerprint, digest(each.sources)): self._kept(each)
            for each in earlier
            if each.result.verdict is not Verdict.JE
        }
        self._records: dict[int, Record] = {}
        for index, entry in enumerate(entries if reusable else ()):
            program = _in_memory(entry.program)
            key = entry.who, entry.problem.name, program.name, self._fingerprint(entry.problem, program)
            if record := reusable.get((*key, digest(read_sources(program)))):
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
            finished: SimpleQueue[Future[Record]] = SimpleQueue()
            for future in waiting:
                future.add_done_callback(finished.put)
            while waiting:
                done = next_from(finished)
                record = done.result()
                self._records[waiting.pop(done)] = self._kept(record)
                yield record
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # closing the judge stops those running

    def _record(self, entry: Entry) -> Record:
        problem, program = entry.problem, _in_memory(entry.program)
        try:
            result = self._judge.run(problem, program, self._options)
        except UsageError as error:  # such as a missing compiler, which must not stop the rest
            language, level = program.language or "", self._judge.level.value
            result = judge_error_result(
                problem.name, language, level, problem.root.max_score, problem.limits, str(error)
            )
        record = new_record(entry.who, entry.problem_source, program, result)
        return replace(record, fingerprint=self._fingerprint(problem, program))

    def _fingerprint(self, problem: Problem, program: Program) -> str:
        key = problem.name, program.language
        if key not in self._fingerprints:
            self._fingerprints[key] = self._judge.fingerprint(problem, program.language)
        language = self._judge.config.languages.get(program.language or "")
        if language and language.compile is None:  # only a compiler reads files that depend on the source
            return self._fingerprints[key]
        admitted = admit(problem, program, self._judge.config)
        return self._judge.toolbox.builder.result_key(self._fingerprints[key], admitted)
