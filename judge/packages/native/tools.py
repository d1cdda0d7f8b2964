"""A package's checker, interactor, validator, generator and visualiser, with the files that they use."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from judge.errors import PackageError
from judge.languages.imports import RULES, Rules
from judge.languages.sources import sources_in
from judge.model import Content, Convention, Program, Scale, Tool, read_content
from judge.packages.native.package import Package
from judge.packages.native.spec import ToolSpec
from judge.packages.paths import files_below, is_whole
from judge.packages.plain import unused_programs
from judge.packages.testlib import omitted_testlib
from judge.text import decode_lossy
from judge.yamlfile import Keys

# The roles that decide a verdict or an input's validity, and the function that judge.kit calls for each.
_FUNCTIONS = {"checker": "check", "interactor": "interact", "validator": "validate"}
_COMMENT = re.compile(r"(?:^|[ \t])#.*", re.MULTILINE)
_IMPORTS_KIT = re.compile(r"^[ \t]*(?:from|import) +judge\b", re.MULTILINE)
_READS_ARGUMENTS = re.compile(r"\b(?:argv|argparse)\b")
_READS_STDIN = re.compile(r"\b(?:stdin\b|fileinput\b|input\(\)|(?:open|read)\(0)")


def load_tool(package: Package, role: str, given: str | ToolSpec | None) -> Tool | None:
    """The program that problem.yaml names for `role`, or else the file `ROLE.py` if there is one."""
    if given is None:
        if not (package.folder / f"{role}.py").is_file():
            if role in _FUNCTIONS:
                package.warnings += unused_programs(package.folder, role, package.config)
            return None
        given = f"{role}.py"
    spec = ToolSpec(given) if isinstance(given, str) else given
    if role in ("validator", "visualiser") and not is_whole(package.folder / spec.path):
        return None  # judging can do without it
    program = load_program(package, (role,), spec.path)
    if program is None:
        return None
    must_be_python = role == "visualiser" or spec.convention is Convention.PYTHON
    if must_be_python and not _python_sources(program):
        package.fault((role,), "this must be a Python file")
        return None
    convention = spec.convention or (Convention.PYTHON if must_be_python else usual_convention(program, role))
    args = spec.args
    # A plain validator may take any argument for a file name, so it gets none that it does not know.
    if role == "validator" and convention is Convention.TESTLIB and "--testset" not in args:
        args += ("--testset", "tests") if spec.convention or program.mentions("--group") else ()
    return Tool(program, convention, args, Scale.PERCENT if spec.points_are_percent else Scale.POINTS)


def usual_convention(program: Program, role: str) -> Convention:
    """How to call a program for which no convention is given."""
    uses_kit = _python_sources(program) and not _is_script(program, role)
    return Convention.PYTHON if uses_kit else Convention.TESTLIB


def only_defines(program: Program, function: str) -> bool:
    """Whether the Python program defines `function` and never calls it, leaving that to judge.kit."""
    text = _python_text(program)
    return defines(program, function) and len(re.findall(rf"(?<![\w.]){function}\(", text)) <= 1


def defines(program: Program, function: str) -> bool:
    """Whether the program is in Python and has this function at its top level."""
    pattern = rf"^(?:def +{function}\(|{function} *=|from .* import .*\b{function}\b)"
    return re.search(pattern, _python_text(program), re.MULTILINE) is not None


def _is_script(program: Program, role: str) -> bool:
    """Whether a Python program fetches its own data, instead of being called through judge.kit.

    In doubt it is not: run as a script, a checker whose function is misnamed would accept every output.
    """
    text = _python_text(program)
    fetches_data = _READS_STDIN if role == "validator" else _READS_ARGUMENTS
    if _IMPORTS_KIT.search(text) or not fetches_data.search(text):
        return False
    function = _FUNCTIONS.get(role)
    return not (function and f"def {function}(" in text and only_defines(program, function))


def _python_sources(program: Program) -> list[Content]:
    return [each for name, each in program.sources.items() if name.lower().endswith((".py", ".py3"))]


def _python_text(program: Program) -> str:
    return _COMMENT.sub("", "\n".join(decode_lossy(read_content(each)) for each in _python_sources(program)))


def load_program(package: Package, keys: Keys, relative: str) -> Program | None:
    path = package.path(keys, relative)
    if path is None:
        return None
    sources, support = (
        (files_below(path), {}) if path.is_dir() else ({path.name: path}, _used_files(package, path))
    )
    try:
        in_cpp = {name: file for name, file in sources.items() if name.endswith((".cpp", ".cc", ".cxx"))}
        support |= omitted_testlib(in_cpp, sources | support, (package.folder,))
    except PackageError as error:
        package.warnings.append(package.locate(keys, error.faults[0]))
    return Program(path.name, sources, support)


def _used_files(package: Package, path: Path) -> dict[str, Path]:
    """The modules and headers that `path` uses, so that a change to any other file rebuilds nothing."""
    kinds = (each.imports for each in package.config.languages.values() if sources_in(each, [path.name]))
    rules, found = RULES[next(kinds, None) or "c"], {path.name: path}
    pending, tried = [path.name], {path.name}
    while pending:
        user = pending.pop()
        for wanted in _wanted_names(user, found[user], rules):
            if wanted not in tried:
                tried.add(wanted)
                files = _files_named(package, wanted, (path.parent, package.folder))
                pending += [name for name in files if name.endswith(".py") or name == wanted]
                found = files | found
    return {name: file for name, file in sorted(found.items()) if name != path.name}


def _wanted_names(name: str, file: Path, rules: Rules) -> Iterator[str]:
    """Where the files that a source imports or includes could be. A folder's name ends in a slash."""
    for wanted in rules.scan(decode_lossy(file.read_bytes()), file.stem):
        near = (str(Path(name).parent / each) for each in wanted.near)
        for place in map(os.path.normpath, (*near, *wanted.searched)):
            if not place.startswith(("/", "../")):
                # A Python package is taken whole, with its data.
                yield re.sub(r"/.*\.py$", "/", place)


def _files_named(package: Package, name: str, folders: tuple[Path, ...]) -> dict[str, Path]:
    """The file `name`, or the files of the Python package `name`, from the first folder that has it."""
    is_there = os.path.isdir if name.endswith("/") else os.path.isfile
    path = next(filter(is_there, (folder / name for folder in folders)), None)
    if path is None or not package.path((), str(path)):
        return {}
    if not name.endswith("/"):
        return {name: path}
    files = files_below(path, (".py",))
    # Without `__init__.py`, it may be a folder of tests that happens to have a module's name.
    return {
        name + each: file for each, file in files.items() if each.endswith(".py") or "__init__.py" in files
    }
