"""Generates and validates a problem's tests, for `judge gen`."""

from pathlib import Path

from judge.atomic_write import write_atomically
from judge.authoring.editing import encode_hashes, require_editable
from judge.cache import sha256
from judge.errors import UsageError
from judge.model import Content, Frozen, Problem
from judge.overwriting import Receipt, real_path, refuse_overwrite
from judge.packages.native import HASHES_FILE
from judge.testdata import TestStore
from judge.workflows.session import Session


class GeneratedTests(Frozen):
    problem: Problem
    hashes: dict[str, str]  # of each generated file, by its name
    differing: list[str]  # the files whose hash is not the recorded one
    unrecorded: list[str]  # the files that have no recorded hash


def generate_tests(session: Session, name: str, out: Path | None, *, update_hashes: bool) -> GeneratedTests:
    problem = session.load(name)
    if update_hashes:
        require_editable(problem)
    store, tests = session.judge.generate(problem, session.listen), problem.tests()
    hashes = {file: value for test in tests for file, value in store.hashes(test).items()}
    if out:
        _write_tests(problem, store, out)
    if update_hashes:
        write_atomically(problem.folder / HASHES_FILE, encode_hashes(hashes))
        return GeneratedTests(problem, hashes, [], [])
    differing = [file for test in tests for file in store.differing(test)]
    return GeneratedTests(problem, hashes, differing, [file for file in hashes if file not in problem.hashes])


def _write_tests(problem: Problem, store: TestStore, out: Path) -> None:
    """Writes nothing unless every file may be written. A file with the right content is left as it is."""
    files: dict[Path, Content] = {}
    for test in problem.tests():
        data, stem = store.data(test), out / test.name
        if not real_path(stem).is_relative_to(real_path(out)):
            raise UsageError(f"the test name {test.name} leads out of {out}")
        files |= {Path(f"{stem}.in"): data.input, Path(f"{stem}.ans"): data.answer}
    changed = [path for path in files if not path.is_file() or sha256(path) != sha256(files[path])]
    receipt = Receipt(out)
    refuse_overwrite("--out", changed, receipt.covers, problem)
    written = []
    try:
        for path in changed:
            write_atomically(real_path(path), files[path])
            written.append(path)
    finally:
        receipt.add(written)
