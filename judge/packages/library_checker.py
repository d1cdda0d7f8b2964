"""Library Checker's problems: info.toml, with generators and a checker that use the collection's headers."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

import msgspec
from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError
from judge.model import (
    Aggregation,
    Content,
    Convention,
    Expectation,
    Frozen,
    Generated,
    Group,
    Limits,
    Markup,
    Problem,
    Program,
    Solution,
    Statement,
    TestCase,
    Tool,
    Verdict,
)
from judge.model.problem import MAX_TIME_S
from judge.packages.findings import (
    FULL_SCORE,
    MAX_TESTS,
    Findings,
    headers_below,
    read_small,
    read_small_text,
)
from judge.packages.links import why_not_followed
from judge.packages.paths import check_tree, may_show
from judge.packages.samples import samples_of

_MEMORY_MIB = 1024  # the packages state no memory limit
_MAX_INFO_KIB = 256
_MAX_DOTS = 64
_MAX_PARAM_LENGTH = 1024
_MAX_MACROS = 10_000  # each may expand to a param
_FLAGS = ("-std=c++17",)
_COMMON_INCLUDE = re.compile(rb'#\s*include\s*"(testlib\.h|random\.h|fastio\.h)"')
_RESULTS = {
    "AC": frozenset({Verdict.AC}),
    "WA": frozenset({Verdict.WA, Verdict.OLE}),
    # Library Checker tests its solutions with no memory limit, so here a slow one may get MLE first.
    "TLE": frozenset({Verdict.TLE, Verdict.MLE}),
    "RE": frozenset({Verdict.RTE, Verdict.MLE}),
}
_MACRO = re.compile(r"@\{(\w+)\.(\w+)\}")
_FENCE = re.compile(r"^(```|~~~)\w*[ \t]*\n([^`~]*)^\1[ \t]*$", re.MULTILINE)
_KEYWORDS = {
    "en": {
        "statement": "Problem statement",
        "constraints": "Constraints",
        "input": "Input",
        "output": "Output",
    },
    "ja": {"statement": "問題文", "constraints": "制約", "input": "入力", "output": "出力"},
}


class _Tests(Frozen):
    name: str
    number: int


class _Solution(Frozen):
    name: str
    expect: str = ""
    allow_wa: bool = False
    allow_tle: bool = False
    allow_re: bool = False
    function: bool = False


class _Info(Frozen):
    timelimit: float
    tests: tuple[_Tests, ...]
    title: str = ""
    solutions: tuple[_Solution, ...] = ()
    params: Mapping[str, int | float | str] = {}
    checker: str = "checker.cpp"
    verifier: str = "verifier.cpp"


def load(folder: Path, config: Config) -> Problem:
    package = _Package(folder)
    info = package.info
    tests = list(package.tests())
    groups = (
        Group(name, members, aggregation=Aggregation.ALL)
        for name, is_sample in (("sample", True), ("main", False))
        if (members := tuple(test for test in tests if test.sample == is_sample))
    )
    main = package.program("sol/correct.cpp")
    checker = package.program(info.checker)
    verifier = package.program(info.verifier, needed=False)
    solutions = [Solution(replace(main, name="correct.cpp"), (Expectation(_RESULTS["AC"]),))] if main else []
    return Problem(
        name=folder.resolve().name,
        folder=folder,
        format="library-checker",
        root=Group("total", tuple(groups), FULL_SCORE, Aggregation.ALL),
        titles={"en": info.title} if info.title else {},
        source="Library Checker",
        limits=Limits(info.timelimit, _MEMORY_MIB, config.limits.output_mib),
        statements=tuple(package.statements()),
        samples=samples_of(tests),
        checkers=(Tool(checker, Convention.TESTLIB),) if checker else (),
        validators=(Tool(verifier, Convention.TESTLIB),) if verifier else (),
        main_solution=solutions[0].program if solutions else None,
        solutions=(*solutions, *package.solutions()),
        hashes=package.hashes(tests),
        warnings=package.findings.conclude(),  # last, as it raises the faults found above
    )


class _Package:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.findings = Findings()
        self._path = folder / "info.toml"
        self.info = _read_info(self._path)
        if not 0 < self.info.timelimit <= MAX_TIME_S:
            self.findings.fault(self._path, f"timelimit: must be above 0 and at most {MAX_TIME_S:,}")
        # Sources include headers by paths such as ../params.h, so each keeps its place in the package.
        self._headers: dict[str, Content] = {**_common_headers(folder), **headers_below(folder)}
        self._headers["params.h"] = "".join(self._defines()).encode()

    def program(self, relative: str, *, needed: bool = True) -> Program | None:
        path = self._file(relative, needed)
        if path is None:
            return None
        name = Path(os.path.relpath(path, self.folder)).as_posix()
        if path.suffix == ".py":
            return Program(name, {path.name: path}, language="python")
        if path.suffix != ".cpp":
            self.findings.fault(path, "only .cpp and .py programs are supported")
        if "testlib.h" not in self._headers:
            self._check_includes(path)
        return Program(name, {name: path}, self._headers, "cpp", flags=_FLAGS)

    def tests(self) -> Iterator[TestCase]:
        numbers = [each.number for each in self.info.tests]
        if min(numbers, default=0) < 0 or not 0 < sum(numbers) <= MAX_TESTS:
            self.findings.fault(self._path, f"tests: there must be from 1 to {MAX_TESTS:,}")
            return
        seen = set()
        for each in self.info.tests:
            stem, suffix = PurePosixPath(each.name).stem, PurePosixPath(each.name).suffix
            if stem in seen:
                self.findings.fault(self._path, f"tests: {stem} is listed twice")
            seen.add(stem)
            generator = None if suffix == ".in" else self.program(f"gen/{each.name}")
            for index in range(each.number):
                name = f"{stem}_{index:02}"
                if generator:
                    made = Generated(Tool(generator, Convention.TESTLIB), (str(index),))
                    yield TestCase(name, made, sample=stem == "example")
                elif suffix == ".in" and (path := self._file(f"gen/{name}.in", needed=True)):
                    yield TestCase(name, path, sample=stem == "example")

    def solutions(self) -> Iterator[Solution]:
        for each in self.info.solutions:
            if each.expect and each.expect not in _RESULTS:
                self.findings.fault(self._path, f"{each.name}: expect: must be one of {', '.join(_RESULTS)}")
            program = None if each.name == "correct.cpp" else self.program(f"sol/{each.name}", needed=False)
            if program and each.function and (grader := self._file("grader/grader.cpp", needed=True)):
                sources = {**program.sources, "grader/grader.cpp": grader}
                program = replace(
                    program, sources=sources, support={**headers_below(grader.parent), **program.support}
                )
            if program:
                allowed = {"AC": True, "WA": each.allow_wa, "TLE": each.allow_tle, "RE": each.allow_re}
                required = _RESULTS.get(each.expect, frozenset())
                permitted = required.union(*(_RESULTS[result] for result in allowed if allowed[result]))
                yield Solution(replace(program, name=each.name), (Expectation(permitted, required),))

    def hashes(self, tests: list[TestCase]) -> dict[str, str]:
        path = self.folder / "hash.json"
        if not path.is_file():
            return {}
        try:
            stored = msgspec.json.decode(read_small_text(path), type=dict[str, str])
        except (msgspec.DecodeError, PackageError) as error:
            self.findings.warn(path, f"is not used: {error}")
            return {}
        names = {f"{test.name}.out": f"{test.name}.ans" for test in tests}
        names.update((f"{test.name}.in",) * 2 for test in tests if isinstance(test.input, Generated))
        return {names[name]: digest for name, digest in stored.items() if name in names}

    def statements(self) -> Iterator[Statement]:
        if not may_show(path := self.folder / "task.md", self.folder):
            return
        with self.findings.collecting():
            text = read_small_text(path).replace("\r\n", "\n")
            if text.count("@{") > _MAX_MACROS:
                raise PackageError(f"{path}: a statement may hold at most {_MAX_MACROS:,} macros")
            for language in [each for each in _KEYWORDS if f"@{{lang.{each}}}" in text] or ["en"]:
                content = expand_macros(text, language, self.info.params).encode()
                yield Statement(language, Markup.MARKDOWN, content, self.folder)

    def _file(self, relative: str, needed: bool) -> Path | None:
        return self.findings.named_file(self._path, relative, "is missing", needed=needed)

    def _check_includes(self, path: Path) -> None:
        with self.findings.collecting():
            for header in _COMMON_INCLUDE.findall(read_small(path)):
                if not any(PurePosixPath(name).name == header.decode() for name in self._headers):
                    self.findings.fault(
                        self.folder,
                        f"{header.decode()} is missing: keep the problem inside a checkout of "
                        "library-checker-problems, or copy that checkout's common/ folder into it",
                    )

    def _defines(self) -> Iterator[str]:
        for name, value in self.info.params.items():
            if not re.fullmatch(r"\w+", name) or len(str(value)) > _MAX_PARAM_LENGTH:
                raise PackageError(f"{self._path}: params: {name} is not a C name with a short value")
            literal = f'"{value}"' if isinstance(value, str) else str(value)
            yield f"#define {name} {'(long long)' if isinstance(value, int) else ''}{literal}\n"


def expand_macros(text: str, language: str, params: Mapping[str, int | float | str]) -> str:
    """task.md as plain Markdown in one language."""
    kept, shown = [], True
    for line in text.split("\n"):
        if found := re.fullmatch(r"@\{lang\.(\w+)\}", line.strip()):
            shown = found[1] in (language, "end")
        elif shown and "@{keyword.sample}" not in line:  # samples come with headings of their own
            kept.append(line)

    def expand(found: re.Match[str]) -> str:
        kind, name = found.groups()
        if kind == "keyword":
            return _KEYWORDS[language].get(name, name.capitalize())
        if kind == "param" and name in params:
            return _as_maths(params[name])
        return {"example": "\n{{nextsample}}\n", "lang": ""}.get(kind, found[0])

    return _FENCE.sub(_as_quote, _MACRO.sub(expand, "\n".join(kept)))


def _as_quote(block: re.Match[str]) -> str:
    """Turns a code block that holds maths into a quotation, since maths in code is not rendered."""
    if "$" not in block[2]:
        return block[0]
    return "  \n".join(f"> {line.strip()}" for line in block[2].splitlines() if line.strip()) + "\n"


def _as_maths(value: int | float | str) -> str:
    """Writes round numbers as powers, which are easier to read than a row of zeros."""
    if not isinstance(value, int) or abs(value) < 100_000:
        return str(value)
    sign, size = "-" * (value < 0), abs(value)
    digits = str(size).rstrip("0")
    if len(digits) == 1:
        factor = "" if digits == "1" else f"{digits} \\times "
        return f"{sign}{factor}10^{{{len(str(size)) - 1}}}"
    return f"{sign}2^{{{size.bit_length() - 1}}}" if size.bit_count() == 1 else str(value)


def _read_info(path: Path) -> _Info:
    text = read_small_text(path)
    if len(text) > _MAX_INFO_KIB * 1024:
        raise PackageError(f"{path}: is larger than {_MAX_INFO_KIB} KiB")
    # A dotted key nests one table for each dot, and tomllib's cost grows with the square of their number.
    if any(line.count(".") > _MAX_DOTS for line in text.split("\n")):
        raise PackageError(f"{path}: nests too deeply: a line may hold at most {_MAX_DOTS} dots")
    try:
        return msgspec.convert(tomllib.loads(text), _Info)
    except (ValueError, msgspec.ValidationError) as error:
        raise PackageError(f"{path}: {error}") from None
    except RecursionError:
        raise PackageError(f"{path}: nests too deeply") from None


def _common_headers(folder: Path) -> dict[str, Path]:
    """The headers in common/, which lies in the problem's folder or up to two levels above it."""
    real = folder.resolve()
    for parent in (real, *real.parents[:2]):
        common = parent / "common"
        has_headers = any((common / name).is_file() for name in ("testlib.h", "random.h"))
        if has_headers and not why_not_followed(common, parent):
            check_tree(common, parent)
            return headers_below(common)
    return {}
