"""Writes a contest as DOMjudge imports it, for `judge export`."""

from pathlib import Path

from judge.authoring.export import Exported, Version, package_files
from judge.authoring.export.bundle import write
from judge.authoring.export.contest import ContestSettings, Listed, contest_files, external_id
from judge.booklet import Chapter, Typesetter
from judge.errors import ToolError, UsageError
from judge.model import Content, Frozen
from judge.overwriting import Receipt, real_path, refuse_overwrite
from judge.packages.paths import files_below
from judge.standings.model import Rules
from judge.workflows.make_booklet import cover_of, ready_to_print, statement_pdfs, typeset
from judge.workflows.read_contest import read_contest
from judge.workflows.session import Session


class ExportedContest(Frozen):
    name: str
    problems: list[tuple[Listed, Exported]]
    notes: list[str]


def export_contest(
    session: Session, path: Path, out: Path, version: Version, language: str, *, force: bool
) -> ExportedContest:
    """Writes everything or nothing. Raises UsageError, which names each problem that cannot be exported."""
    contest, typesetter, receipt = read_contest(session, path), Typesetter(), Receipt(out)
    entries = contest.labelled()
    problems = [session.load(each.path).with_listed_limit(each.time_s) for each in entries]
    if len({external_id(each.name) for each in entries} - {""}) < len(entries):
        raise UsageError(f"{path}: DOMjudge allows no '.' in a problem's id, so two ids would be the same")
    if earlier := _files_in(out):
        refuse_overwrite("--out", earlier, receipt.covers, (problems, Path(contest.path)))
        if not force:
            raise UsageError(f"{out} holds an earlier export: give --force to replace it")
    files: dict[str, Content] = {}
    chapters, done, refusals = [], [], []
    for entry, problem in zip(entries, problems, strict=True):
        try:
            chapters.append(Chapter(entry.label, ready_to_print(session, problem)))
            pdfs = statement_pdfs(session, typesetter, chapters[-1], language)
            own, exported = package_files(session.judge, problem, version, pdfs, session.listen)
        except (ToolError, UsageError) as error:
            refusals.append(f"{entry.label}: {error}")
            continue
        time_s = chapters[-1].problem.limits.time_s
        listed = Listed(external_id(entry.name), entry.label, problem.title(language), time_s, entry.color)
        files |= {f"{listed.id}/{name}": content for name, content in own.items()}
        done.append((listed, exported))
    if refusals:
        raise UsageError("\n".join(refusals))
    given = contest.settings
    penalty_min = given.penalty_min if given.rules == Rules.ICPC.value else None
    settings = ContestSettings(
        contest.id, given.name, given.start, given.duration, given.freeze_duration, penalty_min
    )
    described, notes = contest_files(settings, [listed for listed, _ in done])
    booklet = typeset(session, typesetter, cover_of(contest, language), chapters, language)
    write({**files, **described, "problemset.pdf": booklet}, out)
    receipt.add(_files_in(out))
    return ExportedContest(given.name, done, notes)


def _files_in(out: Path) -> list[Path]:
    real = real_path(out)
    return list(files_below(real).values()) if real.is_dir() else [out] if real.exists() else []
