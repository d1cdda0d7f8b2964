"""Reads the `unit_tests` key of problem.yaml, and lists the tests that it names."""

import ast
import builtins
import math
import sys
from collections import Counter
from contextlib import suppress
from fnmatch import fnmatchcase
from fractions import Fraction
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.errors import PackageError, suggestion
from judge.model import (
    MIB,
    Aggregation,
    Group,
    Problem,
    Program,
    TestCase,
    UnitTest,
    UnitTests,
    Visibility,
    read_content,
)
from judge.naming import natural_order
from judge.packages.findings import FULL_SCORE, MAX_TESTS, summed
from judge.packages.native.package import Package
from judge.packages.native.spec import ProblemSpec, UnitTestSpec
from judge.packages.paths import files_below
from judge.unit_tests.commands import LANGUAGE, NO_PYTEST, pytest_packages
from judge.unit_tests.listing import Listed, list_tests

_KEY = "unit_tests"
_MAX_FILES, _MAX_MIB = 2000, 256
_NOT_FOR_TESTS = ("problem.yaml", "statement.*", "editorial.*", "solutions/*")
_FOR_OTHER_KINDS = (
    "checker", "tolerance", "ignore_case", "validator", "generator", "visualiser", "constraints", "tests",
    "scoring", "groups", "unjudged_samples", "interactor", "passes", "input_file", "output_file",
    "accepts_text", "output_only", "include", "open_to_hacks",
)  # fmt: skip
# The tests' own process cannot do without these, so it cannot take them from a submission.
_RESERVED = frozenset(sys.stdlib_module_names) - {"calendar", "queue", "statistics", "turtle", "wave"}


def with_unit_tests(package: Package, spec: UnitTestSpec, problem: Problem) -> Problem:
    """Fills in the problem's tests. Raises PackageError."""
    defaults = ProblemSpec()
    for key in _FOR_OTHER_KINDS:
        if getattr(package.spec, key) != getattr(defaults, key):
            package.fault((key,), "this cannot go with `unit_tests`")
    suite = _suite(package, spec, problem)
    if package.faults:
        raise PackageError(package.faults)
    listed = list_tests(package.config, suite, package.folder)
    if not 0 < len(listed) <= MAX_TESTS:
        advice = "A test's name must start with `test`, and it must not be marked as skipped"
        cause = f"there are over {MAX_TESTS:,} tests" if listed else f"no test was found. {advice}"
        raise PackageError(package.locate((_KEY, "file"), cause))
    given = package.spec.points
    worth = FULL_SCORE if given is None else package.points(("points",), given)
    cases = _cases(package, spec, listed)
    # Tests run in the order of their files, and are shown in the order of their numbers.
    numbers = {each.key: (each.number is None, natural_order(str(each.number))) for each in listed}
    shown = dict(sorted(cases.items(), key=lambda item: numbers[item[1].key]))
    group = Group("tests", _sharing(Fraction(worth), shown), Fraction(worth), Aggregation.SUM)
    return replace(
        problem,
        root=summed("", [group]),
        unit_tests=replace(suite, cases=cases),
        languages=(LANGUAGE,),
        samples=(),
    )


def _as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _named_files(package: Package, key: str, value: str | list[str], patterns: tuple[str, ...]) -> list[str]:
    """A folder stands for those of its files whose names match."""
    names = []
    for relative in _as_list(value):
        path = package.path((_KEY, key), relative)
        if path and not path.is_relative_to(package.folder):
            package.fault((_KEY, key), f"{relative} is outside the problem's folder")
        elif path:
            inner = files_below(path).values() if path.is_dir() else ()
            found = [each for each in inner if any(fnmatchcase(each.name, one) for one in patterns)]
            if path.is_dir() and not found:
                package.fault((_KEY, key), f"{relative} holds no file named {' or '.join(patterns)}")
            names += [
                each.relative_to(package.folder).as_posix() for each in found or [path] if each.is_file()
            ]
    return list(dict.fromkeys(names))


def _suite(package: Package, spec: UnitTestSpec, problem: Problem) -> UnitTests:
    modules = tuple(name.removesuffix(".py") for name in _as_list(spec.module))
    for name in modules:
        if not all(part.isidentifier() for part in name.split(".")):
            package.fault((_KEY, "module"), f"'{name}' is not a name that Python can import, such as bank")
        elif name.partition(".")[0] in (*_RESERVED, "pytest"):
            package.fault(
                (_KEY, "module"), f"{name} is a module of Python's own: give the submission another name"
            )
    test_files = _named_files(package, "file", spec.file, ("test*.py", "*_test.py"))
    shared = _named_files(package, "shared", spec.shared, ("*",))
    solutions = {path for each in problem.solutions for path in each.program.sources.values()}
    in_place = [
        pattern.format(name.replace(".", "/")) for name in modules for pattern in ("{}.py", "{}/*.py")
    ]
    files = {
        name: path
        for name, path in files_below(package.folder).items()
        if name in test_files
        or not (path in solutions or any(fnmatchcase(name, each) for each in (*_NOT_FOR_TESTS, *in_place)))
    }
    if len(files) > _MAX_FILES or sum(path.stat().st_size for path in files.values()) > _MAX_MIB * MIB:
        cause = f"the tests' folder may hold at most {_MAX_FILES:,} files, of {_MAX_MIB} MiB in all"
        raise PackageError(package.locate((_KEY,), cause))
    for name in test_files:
        if name not in files or not name.endswith(".py"):
            package.fault((_KEY, "file"), f"{name} is not a Python file")
    conftests = [name for name in files if PurePosixPath(name).name == "conftest.py"]
    for name in shared:
        if name in (*test_files, *conftests) or name not in files:
            package.fault((_KEY, "shared"), f"{name} must not be given to submissions")
    trees = [_parse(package, files[name]) for name in test_files if name in files]
    return UnitTests(
        files,
        tuple(test_files),
        modules,
        {name: files[name] for name in shared if name in files},
        _pytest_version(package) if conftests or any(map(_needs_pytest, trees)) else None,
        problem.main_solution,
        _replaced_builtins(problem.main_solution),
        any(b"subprocess" in path.read_bytes() for name, path in files.items() if name.endswith(".py")),
    )


def _parse(package: Package, path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError as error:
        package.faults.append(f"{path}{f', line {error.lineno}' if error.lineno else ''}: {error.msg}")
    except (ValueError, RecursionError, MemoryError) as error:
        package.faults.append(f"{path}: this is not Python source in UTF-8: {error}")
    return ast.Module([], [])


def _needs_pytest(tree: ast.Module) -> bool:
    """Whether the file imports pytest, or has tests that unittest would not find."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [getattr(node, "module", None), *(alias.name for alias in node.names)]
            if "pytest" in names:
                return True
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    bases = {ast.unparse(base) for node in classes for base in node.bases}
    plain = [node.name for node in classes if {*map(ast.unparse, node.bases)} <= {"object"}]
    functions = [node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    has_classes = any(name.startswith("Test") and name not in bases for name in plain)
    return has_classes or any(name.startswith("test") for name in functions)


def _pytest_version(package: Package) -> str | None:
    if not pytest_packages():
        package.fault((_KEY, "file"), NO_PYTEST)
        return None
    from _pytest import __version__

    return __version__


def _replaced_builtins(solution: Program | None) -> tuple[str, ...]:
    names: set[str] = set()
    for source in solution.sources.values() if solution else ():
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # judging it will say so
            body = ast.parse(read_content(source)).body
            names |= {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return tuple(sorted(names & set(vars(builtins))))


def _sharing(worth: Fraction, cases: dict[str, UnitTest]) -> tuple[TestCase, ...]:
    """Shares the points by weight or, if no test has any, equally."""
    total = sum(case.weight or 0 for case in cases.values())
    return tuple(
        TestCase(
            name,
            b"",
            b"",
            sample=case.visibility is Visibility.VISIBLE,
            points=worth * (case.weight or 0) / total if total else worth / len(cases),
        )
        for name, case in cases.items()
    )


def _cases(package: Package, spec: UnitTestSpec, listed: list[Listed]) -> dict[str, UnitTest]:
    rules = spec.visibility if isinstance(spec.visibility, dict) else {"*": spec.visibility}
    for pattern in rules:
        if not any(_matches(each, pattern) for each in listed):
            hint = suggestion(pattern, [each.name for each in listed])
            package.fault((_KEY, "visibility", pattern), f"no test has such a name.{hint}")
    cases, taken, alike = {}, Counter[str](), Counter(each.name for each in listed)
    for each in listed:
        name = each.name if alike[each.name] == 1 else f"{PurePosixPath(each.file).stem}.{each.name}"
        name = name if each.number is None else f"{each.number} {name}"
        taken[name] += 1
        name += f" ({taken[name]})" * (taken[name] > 1)
        by_rule = next((rules[pattern] for pattern in rules if _matches(each, pattern)), Visibility.VISIBLE)
        message = str(each.hide_errors) if each.hide_errors else None
        cases[name] = UnitTest(each.key, _visibility(package, each, by_rule), _weight(package, each), message)
    return cases


def _matches(test: Listed, pattern: str) -> bool:
    """A pattern may name the test, its function, its class or its file."""
    function = test.name.partition("[")[0]
    names = (test.name, function, *function.split("."), test.file)
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)


def _weight(package: Package, test: Listed) -> Fraction | None:
    if (weight := test.weight) is None:
        return None
    if isinstance(weight, int | float) and 0 <= weight < math.inf:
        return Fraction(str(weight + 0))
    cause = f"the weight of {test.name} must be a number of at least 0, not {weight!r}"
    package.faults.append(f"{package.folder / test.file}: {cause}")
    return None


def _visibility(package: Package, test: Listed, default: Visibility) -> Visibility:
    try:
        return default if test.visibility is None else Visibility(str(test.visibility))
    except ValueError:
        cause = (
            f"the visibility of {test.name} must be one of {', '.join(Visibility)}, not {test.visibility!r}"
        )
        package.faults.append(f"{package.folder / test.file}: {cause}")
        return Visibility.HIDDEN
