"""Joins a source and the user's files that it uses into one file, to submit to another judge."""

import ast
import re
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.config import Config
from judge.errors import UsageError
from judge.languages.imports import C_NOT_CODE, c_code, is_system_header
from judge.languages.sources import as_utf8, detect_language
from judge.languages.used_files import File, Search, search_for
from judge.model import Frozen, Program

_DIRECTIVE = re.compile(rf"^[ \t]*#[ \t]*(?P<word>if|else|elif|endif|pragma[ \t]+once\b)|{C_NOT_CODE}", re.M)
_GUARD = re.compile(r"\s*#\s*(?:ifndef\s+|if\s*!\s*defined[\s(]*)(\w+)[\s)]*#\s*define\s+\1\b")
_QUOTED_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+\.\w+)"', re.MULTILINE)
_MAX_NESTING = 200  # as in gcc

# It goes where Python would look beside the source: after the built-in modules, and before the installed.
_FINDER = """
    import importlib.machinery, sys

    class Bundled:
        def find_spec(self, name, path=None, target=None):
            base = name.replace(".", "/")
            for file in (base + "/__init__.py", base + ".py"):
                if file in sources:
                    is_package = file != base + ".py"
                    return importlib.machinery.ModuleSpec(name, self, origin=file, is_package=is_package)

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            module.__file__ = file = module.__spec__.origin
            exec(compile(sources[file], file, "exec", dont_inherit=True), vars(module))

    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), Bundled())


_install_bundled_modules()
del _install_bundled_modules

"""


class Bundle(Frozen):
    source: bytes
    missing: tuple[str, ...] = ()  # headers that are still included, as they were not found


def bundle(program: Program, config: Config) -> Bundle:
    """Takes a program whose one source is on disk. Raises UsageError or OSError."""
    language = config.languages[detect_language(program, config)]
    if language.imports not in ("c", "python"):
        raise UsageError(f"{program.name}: judge can bundle C, C++ and Python, but not {language.name}")
    search = search_for(program, config)
    assert search is not None
    used = search.used()
    if language.imports == "python":
        return Bundle(_python_bundle(search, used))
    inliner, compiled = _Inliner(search, config.source_limit_kib), [each for each in used if each.is_linked]
    text = "\n".join(inliner.expand(file, is_certain=True) for file in (search.start, *compiled))
    missing = (name for name in _QUOTED_INCLUDE.findall(c_code(text)) if not is_system_header(name))
    return Bundle(text.encode(errors="surrogateescape"), tuple(dict.fromkeys(missing)))


def files_to_send(program: Program, config: Config) -> Program:
    """The program with the files that it uses among its sources, and its entry named, as a site takes it."""
    if not program.support:
        return program
    entry, source = next(iter(program.sources.items()))
    is_c = config.languages[detect_language(program, config)].imports == "c"
    if is_c and any(map(config.is_code, program.support)):  # a site would compile an included lib.cpp again
        whole = bundle(replace(program, sources={entry: source}), config).source
        return replace(program, sources={PurePosixPath(entry).name: whole}, support={})
    return replace(program, sources={**program.sources, **program.support}, support={}, entry=entry)


def _is_guarded(text: str) -> bool:
    """Whether the whole header lies between `#ifndef X`, `#define X` and their `#endif`."""
    code, depth = c_code(text), 0
    for directive in _DIRECTIVE.finditer(code) if _GUARD.match(code) else ():
        depth += {"if": 1, "endif": -1}.get(directive["word"], 0)
        if depth == 0 or (depth == 1 and directive["word"] in ("else", "elif")):
            return depth == 0 and not code[directive.end() :].strip()
    return False


class _Inliner:
    """Replaces each #include by its header. Conditions are left to the other judge's compiler."""

    def __init__(self, search: Search, limit_kib: int) -> None:
        self._search, self._limit_kib = search, limit_kib
        self._size = 0
        self._open: list[Path] = []
        self._given: set[Path] = set()  # guarded headers that the compiler is sure to have seen
        self._numbers: dict[Path, int] = {}

    def expand(self, file: File, *, is_certain: bool) -> str:
        """`is_certain` says that no #if surrounds the file."""
        path, text = file.path.resolve(), self._search.text(file.path)
        if path in self._given:
            return ""
        directives = [each for each in _DIRECTIVE.finditer(text) if each["word"]]
        edits = {each.span(): "" for each in directives if each["word"].startswith("pragma")}
        is_once, is_guarded = bool(edits), _is_guarded(text)
        if is_once or is_guarded:
            if path in self._open:
                return ""
            if is_certain:
                self._given.add(path)
        self._size += len(text)
        if len(self._open) > _MAX_NESTING or self._size > self._limit_kib * 1024:
            raise UsageError(
                f"{file.path.name} is included too often for one file of at most {self._limit_kib:,} KiB. "
                "Start each header with #pragma once."
            )
        self._open.append(path)
        for wanted, header in self._search.imports(file):
            before = [each["word"] for each in directives if each.start() < wanted.span[0]]
            is_outside_if = before.count("if") - before.count("endif") <= is_guarded
            inner = self.expand(header, is_certain=is_certain and is_outside_if)
            edits[wanted.span] = inner and f"{inner.rstrip()}\n"
        self._open.pop()
        for (start, end), replacement in sorted(edits.items(), reverse=True):
            text = text[:start] + replacement + text[end:]
        # `#pragma once` cannot guard a part of a file, so a header that may come twice gets a macro.
        if is_once and (path in self._numbers or not is_certain):
            macro = f"BUNDLED_HEADER_{self._numbers.setdefault(path, len(self._numbers) + 1)}"
            return f"#ifndef {macro}\n#define {macro}\n{text}\n#endif"
        return text


def _python_bundle(search: Search, used: list[File]) -> bytes:
    # A lone source that is named for a standard module, and imports it, means the standard one.
    if all(file.name == search.start.name for file in used):
        return as_utf8(search.start.path.read_bytes())
    main, modules = _python_text(search.start.path), {file.name: _python_text(file.path) for file in used}
    folders = {folder for name in modules for folder in PurePosixPath(name).parents[:-1]}
    modules = {f"{folder}/__init__.py": "" for folder in sorted(folders)} | modules
    lines = main.split("\n")
    # The output is UTF-8, whatever encoding the source declares.
    lines[:2] = [re.sub(r"^([ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", line) for line in lines[:2]]
    start = _first_movable_line(main, search.start.name)
    installer = "def _install_bundled_modules():\n    sources = {\n" + "".join(_entries(modules)) + "    }\n"
    return "\n".join([*lines[:start], installer + _FINDER, *lines[start:]]).encode()


def _python_text(path: Path) -> str:
    try:
        return decode_source(as_utf8(path.read_bytes()))
    except (SyntaxError, UnicodeDecodeError):
        raise UsageError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def _entries(modules: dict[str, str]) -> Iterator[str]:
    """Keeps each module readable, with one string for each line."""
    for name, text in modules.items():
        lines = "".join(f"            {line!r}\n" for line in text.splitlines(keepends=True) or [""])
        yield f"        {name!r}: (\n{lines}        ),\n"


def _first_movable_line(text: str, name: str) -> int:
    """The number of lines that must stay at the top: `#!`, the docstring, and imports from __future__."""
    try:
        module = ast.parse(text)
    except (SyntaxError, ValueError) as error:
        raise UsageError(f"{name} has a syntax error: {error}") from None
    fixed = [each for each in module.body if isinstance(each, ast.ImportFrom) and each.module == "__future__"]
    docstring = module.body[:1] if ast.get_docstring(module) is not None else []
    return max([int(text.startswith("#!")), *(each.end_lineno or 0 for each in (*docstring, *fixed))])
