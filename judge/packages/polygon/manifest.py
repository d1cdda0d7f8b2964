"""problem.xml, parsed within limits, and the files and programs that it names."""

import itertools
import re
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import Element, TreeBuilder

from judge.config import Config
from judge.errors import PackageError
from judge.model import Content, Program
from judge.packages.findings import HEADER_SUFFIXES, Findings, headers_below, read_small
from judge.packages.paths import inside
from judge.packages.testlib import omitted_testlib
from judge.packages.xml_stream import XmlStream

T = TypeVar("T")

MAX_XML_ELEMENTS = 500_000

# judge's language for the start of a source's type, such as `cpp.g++17`. The first match is used.
_LANGUAGES = (
    ("cpp.", "cpp"), ("c.", "c"), ("python.2", "python2"), ("python.pypy2", "python2"),
    ("python.pypy", "pypy"), ("python", "python"), ("javascript", "javascript"), ("js", "javascript"),
    ("java", "java"), ("rust", "rust"), ("go", "go"), ("pas", "pascal"), ("delphi", "pascal"),
    ("kotlin", "kotlin"), ("csharp", "csharp"), ("ruby", "ruby"), ("php", "php"),
)  # fmt: skip
# Typical Polygon types of each language. A grader is for a language if its `for-types` matches one.
_TYPICAL_TYPES = {
    "cpp": ("cpp.g++17",), "c": ("c.gcc",), "python": ("python.3",), "pypy": ("python.pypy3", "python.3"),
    "java": ("java8", "java11", "java21", "java.8"), "rust": ("rust",), "go": ("go",),
    "kotlin": ("kotlin", "kotlin16", "kotlin17", "kotlin19"), "csharp": ("csharp.mono",),
    "pascal": ("pas.fpc", "pas.dpr"), "ruby": ("ruby", "ruby.3"), "php": ("php.5", "php.7", "php.8"),
}  # fmt: skip
_DELPHI = ("-Mdelphi",)
_USES_TESTLIB = re.compile(rb"\buses\b[^;]{0,500}\btestlib\b", re.IGNORECASE)
_WINDOWS_UNIT = Path(__file__).with_name("windows.pas")
_STATEMENT_SUFFIXES = (".sty", ".tex", ".ftl", ".exe")


def parse_xml(path: Path) -> Element:
    stream, builder, count = XmlStream(path), TreeBuilder(), itertools.count(1)

    def opened(attributes: dict[str, str]) -> None:
        if next(count) > MAX_XML_ELEMENTS:
            stream.refuse(f"there are more than {MAX_XML_ELEMENTS:,} elements")
        builder.start(stream.tags[-1], attributes)

    read_small(path)  # refuses a file that is too large, or a barred link
    stream.read(opened, builder.data, lambda: builder.end(stream.tags[-1]))
    return builder.close()


class Manifest:
    def __init__(self, folder: Path, config: Config) -> None:
        self.folder = folder
        self.config = config
        self.path = folder / "problem.xml"
        self.findings = Findings()
        self.root = parse_xml(self.path)
        if self.root.tag != "problem":
            raise PackageError(f"{self.path}: starts with <{self.root.tag}>, not Polygon's <problem>")
        self._resources = self._read_resources()
        self._headers = {
            name: file for name, file in self._resources.items() if name.endswith(HEADER_SUFFIXES)
        }

    def fault(self, cause: str) -> None:
        self.findings.fault(self.path, cause)

    def warn(self, cause: str) -> None:
        self.findings.warn(self.path, cause)

    def parsed(self, what: str, text: str | None, parse: Callable[[str], T]) -> T | None:
        if text is None:
            self.fault(f"{what} is missing")
        else:
            with self.findings.collecting(f"{self.path}: {what}"):
                return parse(text)
        return None

    def file(self, element: Element, *, needed: bool = True) -> Path | None:
        """The file that an element's `path` names."""
        if_missing = f"is missing, though {self.path.name} names it"
        return self.findings.named_file(self.path, element.get("path", ""), if_missing, needed=needed)

    def solution(self, element: Element, *, needed: bool) -> Program | None:
        return self._program(element, self._headers, needed)

    def tool(self, element: Element, *, needed: bool = True) -> Program | None:
        """A checker, interactor, generator or validator. If it cannot be used, this records why."""
        program = self._program(element, self._resources, needed)
        if program and program.language not in self.config.languages:
            report = self.fault if needed else self.warn
            report(f"{program.name} cannot be run: {program.language} is not a supported language")
            return None
        return program

    def graders(self) -> dict[str, Program]:
        """The resources that are built with each solution, by language."""
        included: dict[str, Program] = {}
        for element in self.root.iterfind("files/resources/file"):
            if not _is_for_solutions(element) or not (path := self.file(element)):
                continue
            patterns = re.split(r"[;,\s]+", element.get("for-types") or "*")
            for language, types in _TYPICAL_TYPES.items():
                if any(
                    _language(each) == language or fnmatchcase(kind, each)
                    for each in patterns
                    for kind in types
                ):
                    earlier = included.get(language, Program("grader", {}))
                    entry = path.name if element.get("main") == "true" else None
                    sources = {**earlier.sources, path.name: path}
                    included[language] = Program(earlier.name, sources, entry=entry or earlier.entry)
        return included

    def _program(self, element: Element, support: dict[str, Content], needed: bool) -> Program | None:
        source = element.find("source")
        if source is None:
            (self.fault if needed else self.warn)(
                f"<{element.tag}> has no <source>, and binaries are not run"
            )
            return None
        copy = element.find("copy")  # of a checker, at the top of the package
        with suppress(PackageError):
            if copy is not None and not inside(self.folder, source.get("path", "")).exists():
                source = Element("source", {**source.attrib, **copy.attrib})
        path = self.file(source, needed=needed)
        if path is None:
            return None
        kind = source.get("type", "")
        by_extension = (
            name for name, each in self.config.languages.items() if path.suffix in each.extensions
        )
        language = _language(kind) or next(by_extension, None) or kind.partition(".")[0] or path.suffix
        others = {name: content for name, content in support.items() if name != path.name}
        flags = _flags(language, kind)
        if language == "pascal" and _USES_TESTLIB.search(read_small(path)):
            # Windows ignores the case of names, and fpc looks for a unit in small letters.
            others = {_WINDOWS_UNIT.name: _WINDOWS_UNIT.read_bytes()} | {
                name.lower(): each for name, each in others.items()
            }
            flags = _DELPHI  # which testlib.pas is written in
            if needed and not {"testlib.pas", "testlib.pp"} & others.keys():
                self.fault(
                    f"{path.name} uses testlib.pas, which the package lacks and judge does not include; "
                    "copy the one that it was written for into files/, or choose a C++ program in Polygon"
                )
        elif language == "cpp":
            with self.findings.tolerating(self.path):
                others |= omitted_testlib({path.name: path}, others, ())
        return Program(path.name, {path.name: path}, others, language, flags=flags)

    def _read_resources(self) -> dict[str, Content]:
        resources: dict[str, Content] = {}
        # Packages made by other tools hold testlib without listing it.
        for name in ("testlib.h", "testlib.pas"):
            for unlisted in filter(Path.is_file, (self.folder / name, self.folder / "files" / name)):
                resources[name] = unlisted
        resources |= headers_below(self.folder / "files")
        for element in self.root.iterfind("files/resources/file"):
            if element.get("path", "").endswith(_STATEMENT_SUFFIXES) or _is_for_solutions(element):
                continue
            if path := self.file(element, needed=False):
                resources[path.name] = path
        return resources


def _is_for_solutions(element: Element) -> bool:
    return any(asset.get("name", "").lower() == "solution" for asset in element.iterfind("assets/asset"))


def _language(kind: str) -> str | None:
    return next((language for start, language in _LANGUAGES if kind.startswith(start)), None)


def _flags(language: str, kind: str) -> tuple[str, ...]:
    """The standard or dialect that the type names, since an old source may not compile under a later one."""
    if language == "pascal":
        return _DELPHI if kind.startswith("delphi") or kind.endswith(".dpr") else ()
    if language != "cpp":
        return ()
    standard = "11" if kind == "cpp.g++" else next(iter(re.findall(r"\+\+(11|14|17|23)\b", kind)), None)
    return (f"-std=gnu++{standard.replace('23', '2b')}",) if standard else ()
