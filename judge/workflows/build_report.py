"""Builds a static site from recorded runs or from reference solutions, for `judge report`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.errors import SandboxError, UsageError
from judge.folders import cache_folder, data_folder
from judge.grading import Judge
from judge.grading.admission import admit
from judge.model import Frozen, Problem, Verdict
from judge.packages import list_problems, load_problem
from judge.records.batch import Batch, Entry
from judge.records.results import rank_records, rank_untimed
from judge.records.store import Record, load_records, save_record
from judge.reports.folder import check_folder
from judge.reports.site import write_site
from judge.reports.translation import Translator
from judge.standings.model import Standings
from judge.unit_tests.caution import isolated_loading
from judge.workflows.session import Session


class Built(Frozen):
    index: Path
    standings: Standings
    submissions: int


class _Material(Frozen):
    standings: Standings
    records: Sequence[Record]
    problems: Mapping[str, Problem]
    skipped: Sequence[tuple[str, str]] = ()


def build_report(
    session: Session,
    names: Sequence[str],
    out: Path | None,
    *,
    reference: bool,
    every: bool,
    title: str | None,
    language: str,
) -> Built:
    """With `names`, only those problems are shown. With `reference`, their own solutions are judged."""
    out = (out or data_folder() / ("reference-report" if reference else "report")).resolve()
    check_folder(out)
    translator, judge = Translator(language), None
    if reference:
        judge = session.judge
        found = _references(
            session, names, title or translator.gettext("Reference solutions"), language, every
        )
    else:
        found = _recorded(session, names, title or translator.gettext("Recorded runs"), language)
        if any(each.visualiser or each.unanswered_samples() for each in found.problems.values()):
            try:
                judge = session.judge
            except SandboxError as error:
                session.warn(f"the samples will lack the pictures and outputs that programs make: {error}")
    index = write_site(
        out,
        found.standings,
        found.records,
        {name: session.with_sample_outputs(each) if judge else each for name, each in found.problems.items()},
        language=language,
        picture=judge.picture if judge else None,
        unplaced=found.skipped,
    )
    return Built(index, found.standings, len(found.records))


@isolated_loading()
def _recorded(session: Session, names: Sequence[str], title: str, language: str) -> _Material:
    records, warnings = load_records()
    session.warn(*warnings)
    if names:
        recorded = {record.problem for record in records}
        paths = (name for name in names if name not in recorded)
        wanted = recorded.intersection(names) | {
            load_problem(path, session.config, needs_answers=False).name for path in paths
        }
        records = [record for record in records if record.problem in wanted]
    if not records:
        session.warn(
            "no runs are recorded yet. `judge run` records them; `judge report --reference` shows an example."
        )
    records = _told_apart(records)
    problems = {}
    for name, source in {record.problem: record.problem_source for record in records}.items():
        try:
            problems[name] = replace(load_problem(source, session.config, needs_answers=False), name=name)
        except UsageError as error:
            session.warn(f"{name} will have no statement: {error}")
    titles = {name: problem.title(language) for name, problem in problems.items()}
    return _Material(rank_records(title, records, titles=titles), records, problems)


def _told_apart(records: Sequence[Record]) -> list[Record]:
    """Renames problems that share a name after the ends of their paths, as in `week1/tests`."""
    sources = defaultdict(set)
    for record in records:
        sources[record.problem].add(record.problem_source)
    names: dict[tuple[str, str], str] = {}
    for name, paths in sources.items():
        for length in count(2):
            ends = {path: "/".join(path.split("/")[-length:]) for path in paths}
            if len(set(ends.values())) == len(paths):
                break
        names |= {(name, path): end if len(paths) > 1 else name for path, end in ends.items()}
    return [replace(each, problem=names[each.problem, each.problem_source]) for each in records]


def _references(session: Session, names: Sequence[str], title: str, language: str, every: bool) -> _Material:
    loaded = (session.load(each) for each in names or list_problems().values())
    problems = {problem.name: problem for problem in loaded}
    entries, skipped = _reference_entries(session.judge, problems.values(), every=every)
    for name, reason in skipped:
        session.warn(f"{name} is left out: {reason}")
    if not entries:
        raise UsageError(f"there is no reference solution to judge in {', '.join(problems)}")
    # These records only save the next report from judging again, so they are kept in the cache.
    kept = cache_folder() / "reference" / "records"
    batch = Batch(session.judge, entries, load_records(kept)[0])
    session.run_batch(batch, lambda record: save_record(record, kept))
    rows = sorted({each.who for each in entries})
    standings = rank_untimed(title, problems.values(), rows, batch.records, language)
    return _Material(standings, batch.records, problems, skipped)


def _reference_entries(
    judge: Judge, problems: Iterable[Problem], *, every: bool
) -> tuple[list[Entry], list[tuple[str, str]]]:
    """The solutions to judge, and those that cannot run here with the reason.

    A row is named for a folder of solutions and a language, such as "wrong answer · C++", and holds one
    solution to each problem. `every` adds the rest, in rows with a number, and those meant to time out.
    """
    entries, skipped = [], []
    for problem in problems:
        taken = Counter[str]()
        for solution in sorted(problem.solutions, key=lambda each: each.program != problem.main_solution):
            program = solution.program
            if not every and any(rule.required == {Verdict.TLE} for rule in solution.expectations):
                continue
            try:
                language_id = admit(problem, program, judge.config).language or ""
                language = judge.config.languages.get(language_id)
                if language and not language.is_output:
                    judge.toolbox.builder.toolchain(language)
            except UsageError as error:
                skipped.append((f"{problem.name}/{program.name}", str(error)))
                continue
            kind = PurePosixPath(program.name).parent.name.replace("_", " ") or "solution"
            row = f"{kind} · {language.name if language else language_id}"
            taken[row] += 1
            if taken[row] > 1 and not every:
                continue
            who = row if taken[row] == 1 else f"{row} ({taken[row]})"
            known = replace(program, language=language_id) if language else program
            entries.append(Entry(who, problem, str(problem.folder), known))
    return entries, skipped
