"""Verifies one or more problems, for `judge verify`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from judge.atomic_write import write_atomically
from judge.authoring.verify import Check, Report, verify
from judge.authoring.verify.readiness import Readiness
from judge.contest_file import ContestFile, is_contest
from judge.errors import PackageError, ToolError, UsageError
from judge.model import Frozen, Problem
from judge.overwriting import check_page, real_path
from judge.packages import find_problem, list_problems, load_problem, problems_at
from judge.packages.formats import detect_format
from judge.workflows.read_contest import read_contest
from judge.workflows.session import Session

if TYPE_CHECKING:
    from judge.authoring.mutants import MutantReport


class Verified(Frozen):
    name: str  # the problem as the user named it
    report: Report
    strength: "MutantReport | None" = None

    def to_json(self) -> dict[str, Any]:
        return self.report.to_json() | ({"mutants": self.strength.to_json()} if self.strength else {})


def named_contest(session: Session, names: Sequence[str]) -> ContestFile | None:
    """The contest that `names` consists of. Without names, that of this folder, unless it has ./problems."""
    paths = [Path(name) for name in names] or ([] if Path("problems").is_dir() else [Path()])
    if not any(map(is_contest, paths)):
        return None
    if len(paths) > 1:
        raise UsageError("give either one contest or some problems")
    return read_contest(session, paths[0])


def verify_problems(
    session: Session, names: Sequence[str] | ContestFile, *, fresh: bool, mutants: bool, html: Path | None
) -> Iterator[Verified]:
    """Yields each problem's report as soon as it is known. Without `names`, it takes the problems at hand."""
    # All are found first, so that a misspelt name does not come to light after minutes of work.
    if isinstance(names, ContestFile):
        paths = [(str(each.path), each.path, each.time_s) for each in names.problems]
    else:
        paths = []
        for name in dict.fromkeys(names or _at_hand()):
            found = problems_at(find_problem(name))
            paths += [(str(path) if len(found) > 1 else name, path, None) for path in found]
    check_page(html, [path for _, path, _ in paths])
    config = session.config  # a fault in the settings is not a fault of a package
    for name, path, time_s in paths:
        try:
            problem = load_problem(name, config).with_listed_limit(time_s)
        except PackageError as error:
            check = Check("package", "cannot be read", error.faults)
            yield Verified(name, Report(path.resolve().name, (check,), unreadable=True))
        else:
            yield _verify(session, name, problem, fresh=fresh, mutants=mutants)


def write_verify_page(
    path: Path, reports: Sequence[Report], language: str, contest: str = "", rows: Sequence[Readiness] = ()
) -> None:
    from judge.reports.environment import render

    page = render("verify.html", language, reports=reports, contest=contest, readiness=rows)
    write_atomically(real_path(path), page.encode())


def _at_hand() -> list[str]:
    if (format := detect_format(Path.cwd())) and format.module:
        return ["."]
    known = list_problems()
    return [name for name, path in known.items() if not path.is_absolute()] or list(known)


def _verify(session: Session, name: str, problem: Problem, *, fresh: bool, mutants: bool) -> Verified:
    def progress(label: str, done: int, total: int) -> None:
        session.update(f"{problem.name}: {label}", done, total)

    report = verify(session.judge, problem, fresh=fresh, progress=progress)
    if not mutants:
        return Verified(name, report)
    from judge.authoring.mutants import measure_strength

    try:
        strength = measure_strength(session.judge, problem, progress=session.update)
        check = _mutants_check(strength)
    except (ToolError, UsageError) as error:
        unreported = () if report.fault_count else (str(error),)
        strength, check = None, Check("mutants", "cannot be made", unreported, skipped=True)
    return Verified(name, replace(report, checks=(*report.checks, check)), strength)


def _mutants_check(strength: "MutantReport") -> Check:
    if strength.skipped:
        return Check("mutants", f"none were made, as {strength.skipped}", skipped=True)
    faults = tuple(
        f"`{each.after}` in place of `{each.before}` (line {each.line}) is wrong, but passes every test"
        for each in strength.exposed
    )
    summary = f"the tests catch {strength.killed} of {strength.total} small mistakes in {strength.solution}"
    return Check("mutants", summary, faults)
