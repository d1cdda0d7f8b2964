"""`judge gen`"""

import shutil
from pathlib import Path

import click

from judge.atomic_write import write_atomically
from judge.authoring.editing import encode_hashes, require_editable
from judge.authoring.wording import counted
from judge.checking.ruling import open_content
from judge.cli.options import jobs_option, json_option, sandbox_option, warn_if_unisolated
from judge.cli.progress import ProgressBar
from judge.cli.terminal import echo, emit_json, paint, printable, warn
from judge.config import load_config
from judge.errors import UsageError
from judge.grading import Judge
from judge.model import Problem
from judge.model.results import JSON_FORMAT
from judge.packages import load_problem
from judge.packages.formats import format_of
from judge.packages.native import HASHES_FILE
from judge.sandbox import Level
from judge.testdata import TestStore

_LISTED = 10


@click.command("gen")
@click.argument("problem")
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write NAME.in and NAME.ans here.",
)
@click.option("--update-hashes", is_flag=True, help=f"Write the package's {HASHES_FILE} from these tests.")
@json_option
@jobs_option
@sandbox_option
def command(
    problem: str,
    out: Path | None,
    update_hashes: bool,
    as_json: bool,
    jobs: int | None,
    sandbox: Level | None,
) -> None:
    """Generate and validate PROBLEM's tests. Exits with 1 if one differs from its recorded hash."""
    config = load_config()
    loaded = load_problem(problem, config)
    if update_hashes:
        require_editable(loaded)
    for warning in loaded.warnings:
        warn(warning)
    with Judge(config, sandbox, jobs) as judge, ProgressBar() as bar:
        warn_if_unisolated(judge.level)
        store = judge.generate(loaded, bar.listen)
        tests = loaded.tests()
        hashes = {name: value for test in tests for name, value in store.hashes(test).items()}
        differing = [] if update_hashes else [name for test in tests for name in store.differing(test)]
        if out:
            _write_tests(loaded, store, out)
    if update_hashes:
        write_atomically(loaded.folder / HASHES_FILE, encode_hashes(hashes))
    unrecorded = [] if update_hashes else [name for name in hashes if name not in loaded.hashes]

    if as_json:
        facts = {
            "tests": [test.name for test in tests],
            "hashes": hashes,
            "differing": differing,
            "unrecorded": unrecorded,
        }
        emit_json({"format": JSON_FORMAT, "problem": loaded.name, **facts})
    else:
        validated = loaded.validators or any(test.validators for test in tests)
        state = "ready and valid" if validated else "ready, with no validator to check them"
        place = f", in {out}" if out else ""
        echo(printable(f"{loaded.name}: {counted(len(tests), 'test')} {state}{place}"))
        _print_hash_findings(loaded, len(hashes), differing, unrecorded, update_hashes)
    raise click.exceptions.Exit(1 if differing else 0)


def _write_tests(problem: Problem, store: TestStore, out: Path) -> None:
    try:
        for test in problem.tests():
            data, stem = store.data(test), out / test.name
            if not stem.resolve().is_relative_to(out.resolve()):
                raise UsageError(f"the test name {test.name} leads out of {out}")
            stem.parent.mkdir(parents=True, exist_ok=True)
            for suffix, content in ((".in", data.input), (".ans", data.answer)):
                target = Path(f"{stem}{suffix}")
                if isinstance(content, bytes) or not (target.exists() and target.samefile(content)):
                    with open_content(content) as source, target.open("wb") as copy:
                        shutil.copyfileobj(source, copy)
    except OSError as error:
        raise UsageError(f"{error.filename or out}: cannot be written: {error.strerror}") from None


def _print_hash_findings(
    problem: Problem, count: int, differing: list[str], unrecorded: list[str], updated: bool
) -> None:
    for name in differing[:_LISTED]:
        echo(f"{paint('The hash differs:', 'red', bold=True)} {printable(name)}")
    if differing:
        echo(
            f"{len(differing)} of {count} generated files differ from the recorded hashes. "
            "If you changed the tests, run `judge gen --update-hashes`; "
            "if not, a generator or the main solution is not repeatable."
        )
    elif updated:
        echo(f"Wrote {count} hashes to {printable(str(problem.folder / HASHES_FILE))}")
    elif unrecorded and format_of(problem).editable:
        echo(f"{len(unrecorded)} files have no recorded hash: `judge gen --update-hashes` adds them")
    elif count and not unrecorded:
        echo(f"All {count} generated files match the recorded hashes")
