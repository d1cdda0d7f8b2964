"""A DMOJ package's Python checkers and interactive graders. They are parsed here, and run in the sandbox."""

import ast
import re
import warnings
from pathlib import Path

from judge.errors import PackageError
from judge.model import Tool
from judge.packages.findings import read_small
from judge.packages.hosted import hosted_tool

MAX_SOURCE_KIB = 1024
BUILT_IN = (
    "easy", "floats", "floatsabs", "floatsrel", "identical", "linecount", "linematches", "rstripped",
    "sorted", "standard", "unordered",
)  # fmt: skip

_MODULES = ("dmoj_host", "dmoj_checkers")
_PACKAGED = "packaged.py"
_IMPORTABLE = re.compile(
    r"dmoj(\.(error(\.InternalError)?|result(\.(Checker)?Result)?|utils\.unicode(\.utf8(bytes|text))?"
    r"|graders\.interactive(\.(InteractiveGrader|Interactor|WrongAnswer))?"
    rf"|checkers(\.(Checker(Result|Output)|_checker\.standard|({'|'.join(BUILT_IN)})(\.check)?))?))?(\.\*)?"
)
# What DMOJ tells a checker besides the test's data. A checker that reads one of the last is refused.
_TOLD = ("point_value", "case_position", "batch")
_WITHHELD = ("submission_source", "submission_language", "execution_time", "problem_id", "case", "result")


def built_in_checker(name: str, options: dict[str, object]) -> Tool:
    settings = {"name": name, "options": options}
    return hosted_tool(name, _MODULES, "own_check", settings, gives_scores=name.startswith("line"))


def packaged_checker(path: Path, options: dict[str, object], binary: bool) -> tuple[Tool, tuple[str, ...]]:
    """The checker, and the names of what it must be told about each test."""
    source, tree = _parsed(path)
    checks = [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef) and each.name == "check"]
    taken = {each.arg for check in checks for each in (*check.args.args[2:], *check.args.kwonlyargs)}
    used = {each.id for check in checks for each in ast.walk(check) if isinstance(each, ast.Name)} & taken
    for keywords in (check.args.kwarg.arg for check in checks if check.args.kwarg):
        pattern = rb"\b%s\s*(?:\[|\.get\()\s*['\"](\w+)" % re.escape(keywords.encode())
        used |= {name.decode() for name in re.findall(pattern, source)}
    if lacking := [name for name in _WITHHELD if name in used]:
        raise PackageError(f"{path.name} reads the argument {lacking[0]}, which is not supported")
    if b"run_on_error" in source:
        raise PackageError(f"{path.name} sets run_on_error, which is not supported")
    unread = dict.fromkeys((*_TOLD[1:], *_WITHHELD))
    settings = {"name": None, "options": {**unread, "binary_data": binary, **options}}
    scores = b"CheckerResult" in source or b"dmoj.checkers.line" in source
    tool = hosted_tool(path.name, _MODULES, "own_check", settings, {_PACKAGED: path}, gives_scores=scores)
    return tool, tuple(name for name in _TOLD if name in used or (scores and name == _TOLD[0]))


def interactive_grader(path: Path, points: float) -> Tool:
    source, tree = _parsed(path)
    graders = [each for each in tree.body if isinstance(each, ast.ClassDef) and each.name == "Grader"]
    methods = {each.name for grader in graders for each in grader.body if isinstance(each, ast.FunctionDef)}
    is_interactive = any("InteractiveGrader" in ast.unparse(base) for each in graders for base in each.bases)
    replaced = methods & {"__init__", "grade", "check_result", "_interact_with_process", "_generate_binary"}
    inner = re.search(
        rb"\b(self\.(source|language|problem|judge|binary|_current_proc)|interactor\.process"
        rb"|case\.(config|position|batch|problem))\b",
        source,
    )
    if not is_interactive or replaced or inner:
        raise PackageError(
            f"{path.name} is not supported: a custom_judge must be an InteractiveGrader that uses only its "
            "interactor, and the test's data and points"
        )
    scores = b"CheckerResult" in source
    worth = points if scores else 1
    return hosted_tool(path.name, _MODULES, "own_interact", worth, {_PACKAGED: path}, gives_scores=scores)


def _parsed(path: Path) -> tuple[bytes, ast.Module]:
    if len(source := read_small(path)) > MAX_SOURCE_KIB << 10:
        raise PackageError(f"{path.name} is larger than {MAX_SOURCE_KIB} KiB")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, path.name)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise PackageError(f"{path.name} is not valid Python 3: {error}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in (start + each.name for each in node.names):
                if name.startswith("dmoj.") and not _IMPORTABLE.fullmatch(name):
                    raise PackageError(f"{path.name} imports {name}, which is not supported")
    return source, tree
