"""Writes a problem as an ICPC package, for `judge export`."""

from pathlib import Path

from judge.authoring.export import SIDE_FILE, Exported, Version, export
from judge.booklet import Chapter, Typesetter
from judge.errors import JudgeError
from judge.model import Problem
from judge.overwriting import Receipt, real_path, refuse_overwrite
from judge.packages import find_problem
from judge.packages.paths import files_below
from judge.workflows.make_booklet import ready_to_print, statement_pdfs
from judge.workflows.session import Session


def export_problem(
    session: Session, name: str, out: Path, version: Version, language: str, *, force: bool
) -> tuple[Problem, Exported]:
    problem, receipt = session.load(name), Receipt(out)
    if force:
        # An export from another machine or an earlier version has no receipt, and is replaced as a whole.
        is_own = receipt.covers if receipt.hashes else Path.is_file
        refuse_overwrite("--out", _exported_files(out), is_own, (problem, find_problem(name)))
    try:
        chapter = Chapter("", ready_to_print(session, problem))
        pdfs = statement_pdfs(session, Typesetter(), chapter, language)
    except JudgeError as error:  # other judges can still use the package
        session.warn(f"the package gets no PDF for DOMjudge: {error}")
        pdfs = {}
    done = export(session.judge, problem, out, version, replace=force, pdfs=pdfs, listen=session.listen)
    receipt.add(_exported_files(out))
    return problem, done


def _exported_files(out: Path) -> list[Path]:
    """The zip, or the files of an export's folder. `export` itself refuses any other folder."""
    real = real_path(out)
    if (real / SIDE_FILE).is_file():
        return list(files_below(real).values())
    return [out] if real.is_file() else []
