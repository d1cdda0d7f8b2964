"""judge's own format: a folder with a short `problem.yaml`. docs/problems.md describes it."""

from pathlib import Path

import msgspec

from judge.config import Config
from judge.errors import PackageError, UsageError
from judge.model import (
    Checker,
    Comparison,
    Convention,
    Group,
    Limits,
    Markup,
    Problem,
    StandardChecker,
    Statement,
    Tool,
)
from judge.naming import storable, tidy
from judge.packages.findings import as_tags, read_small_text, statement_files
from judge.packages.native.groups import GroupLoader, load_samples
from judge.packages.native.package import Package
from judge.packages.native.programs import check_language, load_included, load_solutions
from judge.packages.native.spec import Bounds, ToleranceSpec
from judge.packages.native.tools import load_tool
from judge.packages.paths import is_followed
from judge.packages.plain import no_answer
from judge.packages.samples import read_attachments
from judge.text import decode

HASHES_FILE = "hashes.json"

_COMPARISONS = {"tokens": Comparison.TOKENS, "lines": Comparison.LINES, "exact": Comparison.EXACT}
_MAX_STATEMENT_BYTES = 4 << 20


def load(folder: Path, config: Config) -> Problem:
    package = Package(folder, config)
    spec = package.spec
    bounds = package.bounds(("constraints",), spec.constraints)
    generator = load_tool(package, "generator", spec.generator)
    validator = load_tool(package, "validator", spec.validator)
    samples, sample_tests = load_samples(package)
    solutions, main_solution = load_solutions(package)
    for language in spec.time_limits:
        check_language(package, ("time_limits", language), list(config.languages))
    titles = spec.title if isinstance(spec.title, dict) else {"en": spec.title or storable(folder.name)}
    summaries = spec.summary if isinstance(spec.summary, dict) else {"en": spec.summary}
    checker, interactor = _checker(package), load_tool(package, "interactor", spec.interactor)
    needs_answers = not (main_solution or interactor or isinstance(checker, Tool))
    groups = GroupLoader(package, generator, validator, bounds, sample_tests, needs_answers=needs_answers)
    problem = Problem(
        folder.name,
        folder,
        "native",
        Group("", ()) if spec.unit_tests else groups.load(),
        unanswered=tuple(groups.unanswered),
        titles=titles,
        source=spec.source,
        summaries={language: tidy(text) for language, text in summaries.items() if text.strip()},
        tags=as_tags(spec.tags.split(",") if isinstance(spec.tags, str) else spec.tags),
        difficulty=spec.difficulty,
        limits=Limits(
            spec.time_limit or config.limits.time_s,
            spec.memory_limit or config.limits.memory_mib,
            spec.output_limit or config.limits.output_mib,
        ),
        states_time_limit=spec.time_limit is not None,
        time_limits_s=spec.time_limits,
        statements=_texts(package, "statement", bounds),
        editorials=_texts(package, "editorial", bounds),
        attachments=read_attachments(folder),
        samples=tuple(samples),
        constraints=bounds,
        checkers=(checker,),
        validators=(validator,) if validator else (),
        generator=generator if generator and generator.convention is Convention.PYTHON else None,
        visualiser=load_tool(package, "visualiser", spec.visualiser),
        main_solution=main_solution,
        solutions=solutions,
        hashes=_hashes(package),
        open_to_hacks=spec.open_to_hacks,
        interactor=interactor,
        max_passes=spec.passes,
        input_file=spec.input_file,
        output_file=spec.output_file,
        accepts_text=spec.accepts_text,
        output_only=spec.output_only,
        included=load_included(package),
        submission_stem="solution",
        warnings=tuple(dict.fromkeys(package.warnings)),
    )
    if spec.unit_tests:
        from judge.packages.native.unit_tests import with_unit_tests

        problem = with_unit_tests(package, spec.unit_tests, problem)
    _check_whole(package, problem)
    if package.faults:
        raise PackageError(dict.fromkeys(package.faults))
    return problem


def _checker(package: Package) -> Checker:
    spec = package.spec
    word = spec.checker.lower() if isinstance(spec.checker, str) else None
    tolerance = spec.tolerance
    if not isinstance(tolerance, ToleranceSpec):
        tolerance = ToleranceSpec(tolerance, tolerance)
    if word and word.isalpha() and word not in _COMPARISONS and not (package.folder / word).exists():
        cause = f"expected {', '.join(_COMPARISONS)} or the path of a program, got {word}"
        package.fault(("checker",), f"{cause}. For numbers, give `tolerance`.")
    elif word not in _COMPARISONS and (tool := load_tool(package, "checker", spec.checker)):
        for key in ("tolerance", "ignore_case"):
            if getattr(spec, key):
                package.fault((key,), f"this is for the standard checkers, but {tool.program.name} decides")
        return tool
    comparison = _COMPARISONS.get(word or "", Comparison.TOKENS)
    if spec.tolerance is not None and comparison is not Comparison.TOKENS:
        package.fault(("tolerance",), "a tolerance needs `checker: tokens`")
    return StandardChecker(comparison, spec.ignore_case, tolerance.absolute, tolerance.relative)


def _texts(package: Package, stem: str, bounds: Bounds) -> tuple[Statement, ...]:
    statements = []
    for tag, markup, path in statement_files(package.folder, stem, package.folder):
        language = tag.lower()
        if markup is Markup.PDF:
            statements.append(Statement(language, markup, path, package.folder))
        elif path.stat().st_size > _MAX_STATEMENT_BYTES:
            package.faults.append(f"{path}: this file may be at most {_MAX_STATEMENT_BYTES >> 20} MiB")
        else:
            try:
                text = package.fill_bounds(decode(path.read_bytes(), path).replace("\r\n", "\n"), bounds)
                statements.append(Statement(language, markup, text.encode(), package.folder))
            except UsageError as error:
                package.faults.append(str(error))
            except KeyError as error:
                package.faults.append(f"{path}: problem.yaml has no constraint named {error}")
    return tuple(statements)


def _hashes(package: Package) -> dict[str, str]:
    path = package.folder / HASHES_FILE
    is_there = is_followed(path) and path.is_file()
    try:
        return msgspec.json.decode(read_small_text(path), type=dict[str, str]) if is_there else {}
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        package.faults.append(f"{path}: {error}; delete it, and run `judge gen --update-hashes`")
        return {}


def _check_whole(package: Package, problem: Problem) -> None:
    """Finds settings that are each valid, but do not go together."""
    program_decides = problem.interactor or isinstance(problem.checkers[0], Tool)
    if problem.main_solution is None and not program_decides and not package.faults:
        for test in problem.tests():
            if test.answer is None and isinstance(test.input, Path):
                package.faults.append(no_answer(test.input))
            elif test.answer is None:
                package.fault(("solutions",), "generated tests need answers: add solutions/accepted/main.py")
    if problem.max_passes > 1 and not program_decides:
        package.fault(("passes",), "only a checker program or an interactor can ask for another pass")
    for key in ("input_file", "output_file", "output_only", "accepts_text") if problem.interactor else ():
        if getattr(problem, key):
            package.fault((key,), "this cannot go with an interactor")
