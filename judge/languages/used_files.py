"""Finds the user's own headers and modules that a one-file program uses, and adds them to the program.

Only source code is ever taken, so a program cannot bring in a test's answer by naming it.
"""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config, Language
from judge.errors import UsageError
from judge.languages.imports import RULES, Import, c_code
from judge.languages.sources import MAX_FILES, as_utf8, detect_language
from judge.model import Frozen, Program

_MAX_TRIED = 100_000
_C_FUNCTION = r"(?<![\w:~])(?!(?:if|for|while|switch|catch)\b)([\w:~]++)\s*+\([^;{}]{0,300}\)[\w\s]{0,40}\{"


class File(Frozen):
    path: Path
    name: str  # relative to the source's folder, so it may start with "../"
    is_at_top: bool = False  # `name` is relative to the top of the build folder instead
    is_linked: bool = False  # nothing imports it, so it is compiled beside the source


class Search:
    """Follows the imports of one source. With `within`, it takes no file from outside that folder."""

    def __init__(self, source: Path, language: Language, config: Config, within: Path | None = None) -> None:
        self.start = File(source.absolute(), source.name)
        self.tried: dict[Path, None] = {}  # every path that was looked at, in order, found or not
        self._rules = RULES[language.imports or ""]
        self._linked_extensions = language.extensions if language.imports == "c" else ()
        self._weighed: set[Path] = set()  # the sources that `_definitions` has considered
        self._extensions = {*language.extensions, *self._rules.extensions}
        self._folders = [self.start.path.parent, *map(Path, () if within else config.library_folders)]
        self._within = within and within.resolve()
        self._limit_bytes = config.source_limit_kib * 1024

    def text(self, path: Path) -> str:
        with path.open("rb") as file:
            return as_utf8(file.read(self._limit_bytes + 1)).decode(errors="surrogateescape")

    def imports(self, file: File) -> Iterator[tuple[Import, File]]:
        """Those of the file's imports that lead to one of the user's files."""
        for wanted in self._rules.scan(self.text(file.path), file.path.stem):
            if found := next(filter(self._may_take, self._candidates(file, wanted)), None):
                yield wanted, found

    def used(self) -> list[File]:
        """The files that the source needs, directly or not. Raises UsageError if they are too many."""
        files, paths, size_bytes = [self.start], {(self.start.name, False): self.start.path}, 0
        for file in files:
            for _, found in self.imports(file):
                if (place := (found.name, found.is_at_top)) not in paths:
                    paths[place] = found.path
                    files.append(found)
                    size_bytes += found.path.stat().st_size
                elif not paths[place].samefile(found.path):
                    raise _clash(paths[place], found.path)
            if file is files[-1] and (found_source := self._definitions(files)):
                paths[found_source.name, found_source.is_at_top] = found_source.path
                files.append(found_source)
                size_bytes += found_source.path.stat().st_size
            if len(files) > MAX_FILES or size_bytes > self._limit_bytes:
                raise UsageError(
                    f"{self.start.name}: the files that it uses are over the limit of {MAX_FILES:,} files "
                    f"or {self._limit_bytes // 1024:,} KiB. Import only those that it needs."
                )
        included = {
            found.path.resolve() for file in files if file.is_linked for _, found in self.imports(file)
        }
        return [
            replace(each, is_linked=False) if each.path.resolve() in included else each for each in files[1:]
        ]

    def _definitions(self, files: list[File]) -> File | None:
        """A source such as `add.cpp`, which defines what the header `add.h` among the files declares."""
        for header, suffix in product(files[1:], self._linked_extensions):
            name = posixpath.splitext(header.name)[0] + suffix
            source = File(header.path.with_suffix(suffix), name, header.is_at_top, is_linked=True)
            if source.path in self._weighed or header.path.suffix in self._linked_extensions:
                continue
            self._weighed.add(source.path)
            if not self._may_take(source) or any(source.path.samefile(each.path) for each in files):
                continue
            # Another program, or another version of this one, would clash with it.
            defined = self._functions(source)
            is_new = (
                defined.difference(*map(self._functions, files)) if defined else any(self.imports(source))
            )
            if is_new and "main" not in defined:
                return source
        return None

    def _functions(self, file: File) -> set[str]:
        return set(re.findall(_C_FUNCTION, c_code(self.text(file.path))))

    def _candidates(self, file: File, wanted: Import) -> Iterator[File]:
        for name in wanted.near:
            place = posixpath.normpath(posixpath.join(posixpath.dirname(file.name), name))
            yield File(file.path.parent / name, place, file.is_at_top)
        for folder in self._folders:
            yield from (File(folder / name, posixpath.normpath(name), True) for name in wanted.searched)

    def _may_take(self, file: File) -> bool:
        if file.name.startswith(("/", "../") if file.is_at_top else "/") or "\0" in file.name:
            return False
        if len(self.tried) > _MAX_TRIED:
            raise UsageError(f"{self.start.name} names too many files to look for; judge its folder instead")
        self.tried[Path(os.path.normpath(file.path))] = None
        if not os.path.isfile(file.path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            return False
        real = file.path.resolve()
        if self._within and not real.is_relative_to(self._within):
            return False
        if not real.suffix:  # such as <atcoder/all>, which only includes other headers
            return any(self._rules.scan(self.text(real), real.stem))
        return bool({real.suffix, real.suffix.lower()} & self._extensions)


def search_for(program: Program, config: Config, within: Path | None = None) -> Search | None:
    """None unless the program is one file on disk, in a language that has `imports`."""
    source, *others = program.sources.values()
    with suppress(UsageError):  # judging it will say that its language is unknown
        language = config.languages[detect_language(program, config)]
        if language.imports and isinstance(source, Path) and not others:
            return Search(source, language, config, within)
    return None


def with_used_files(program: Program, config: Config, within: Path | None = None) -> Program:
    """The one-file program, with the files that it uses as its `support`. Raises UsageError or OSError.

    Give `within` for someone else's program: it then gets files from that folder only, and from no library.
    """
    search = search_for(program, config, within)
    if search is None or not (used := search.used()):
        return program
    # To make room for `../lib/x.h`, the source lies as many folders deep in the build as its imports climb.
    depth = max(file.name.split("/").count("..") for file in used)
    folders = ("_",) * depth + search.start.path.parent.resolve().parts[1:]
    paths: dict[str, Path] = {}
    compiled: dict[str, None] = {}
    for file in (search.start, *used):
        above = () if file.is_at_top else folders[len(folders) - depth :]
        name = posixpath.normpath(posixpath.join(*above, file.name))
        first = paths.setdefault(name, file.path)
        if file is search.start or file.is_linked:
            compiled[name] = None
        if not first.samefile(file.path):
            raise _clash(first, file.path)
    if len(paths) == 1:
        return program  # `random.py` that imports random means the standard module
    return replace(program, sources={name: paths.pop(name) for name in compiled}, support=paths)


def paths_to_watch(program: Program, config: Config) -> list[Path]:
    """The program's sources, the files that they use, and those that they would use if they existed."""
    paths = [each for each in program.sources.values() if isinstance(each, Path)]
    if search := search_for(program, config):
        with suppress(UsageError, OSError):
            search.used()
        paths += search.tried
    return list(dict.fromkeys(path.absolute() for path in paths))


def _clash(first: Path, second: Path) -> UsageError:
    names = " and ".join(map(os.path.normpath, (first, second)))
    return UsageError(f"the program uses both {names}, which get the same name in its build: rename one")
