"""Notices changes to the files outside a program that its build or its runs may read.

There are two sources of such files. A language's *libraries* are the folders that its settings name. They
are covered whole, so a file that is added or removed is noticed too. A compiler may also list the files
that it *read*, wherever they lie, and that list is kept with the build.
"""

import glob
import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from judge.cache import digest, find
from judge.config import Language
from judge.folders import cache_folder
from judge.languages.toolchain import Toolchain, expand_home
from judge.model import Frozen

# A compiler lists what it reads in this file of its working folder, as a Makefile rule or a path a line.
REPORT = ".files-read"
# These make gcc and clang write it, whatever their command lines are.
REPORT_ENVIRONMENT = {"SUNPRO_DEPENDENCIES": REPORT, "CC_PRINT_HEADERS": "1", "CC_PRINT_HEADERS_FILE": REPORT}

REJECTIONS = "rejections"  # the kind of cache entry that holds the list of a compile that failed
_STAMPS = ".files-read.msgpack"
_MAX_REPORT_BYTES = 4 << 20
_WHOLE_FOLDER = "/**"

Stamp = tuple[int, ...]  # differs after any change to a file; empty if there is no such file
Stamps = dict[bytes, Stamp]  # by path


class Libraries(Frozen):
    names_key: str  # changes when a file is added or removed
    key: str  # also changes when a file is edited


class OutsideFiles:
    """A snapshot: each file is looked at once, when it is first needed. Safe to share between threads."""

    def __init__(self) -> None:
        self._stamps: Stamps = {}
        self._libraries: dict[object, Libraries] = {}
        self._keys: dict[str, str] = {}

    def libraries(self, language: Language, toolchain: Toolchain) -> Libraries:
        settings = (language.readable, language.libraries, toolchain.prefixes, *language.env.items())
        if settings not in self._libraries:
            paths = sorted(
                {path for each in _library_patterns(language, toolchain) for path in _matches(each)}
            )
            self._libraries[settings] = Libraries(digest(paths), digest(paths, list(map(self._stamp, paths))))
        return self._libraries[settings]

    def current_key(self, kind: str, key: str) -> str:
        """The key of a cached build, given the `key` of its sources and settings.

        That is `key` itself until a file that the build read has changed. Then it also covers the changes.
        So the answer is the same just before a build is made and after it, and needs no compiler.
        """
        if key not in self._keys:
            read = files_read(find(kind, key) or find(REJECTIONS, key))
            changes = {path: now for path, then in read.items() if (now := self._stamp(path)) != then}
            self._keys[key] = self.current_key(kind, digest(key, changes)) if changes else key
        return self._keys[key]

    def record(self, build: Path, started_ns: int, inherited: Stamps) -> None:
        """Keeps with a new build the files that its compiler listed, and the `inherited` ones."""
        read, in_cache = dict(inherited), os.fsencode(cache_folder()) + b"/"
        for path in _reported(build / REPORT):
            is_new = path not in self._stamps
            if not path.startswith(in_cache) and (stamp := self._stamp(path)):
                # The compiler may have seen either version of a file that changed while it ran.
                read[path] = () if is_new and started_ns <= stamp[-1] <= time.time_ns() else stamp
        (build / _STAMPS).write_bytes(msgspec.msgpack.encode(read))

    def _stamp(self, path: bytes) -> Stamp:
        if path not in self._stamps:
            try:
                status = os.stat(path)  # noqa: PTH116 (pathlib would triple the cost)
                self._stamps[path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
            except (OSError, ValueError):
                self._stamps[path] = ()
        return self._stamps[path]


def files_read(build: Path | None) -> Stamps:
    """The outside files that a build's compiler listed, as they were then."""
    with suppress(OSError):
        if build is not None:
            return msgspec.msgpack.decode((build / _STAMPS).read_bytes(), type=Stamps)
    return {}


def _reported(report: Path) -> list[bytes]:
    """Whatever in the report could be an absolute path. The program's own files have relative ones."""
    try:
        with report.open("rb") as file:
            text = file.read(_MAX_REPORT_BYTES)
    except OSError:
        return []
    words = [re.sub(rb"\\([ #])|\$(\$)", rb"\1\2", word) for word in re.findall(rb"(?:\\ |\S)+", text)]
    return [path for path in dict.fromkeys((*words, *text.splitlines())) if path.startswith(b"/")]


def _library_patterns(language: Language, toolchain: Toolchain) -> Iterator[str]:
    named = [expand_home(folder) for folder in language.readable]
    # At level none, a search path such as PYTHONPATH works without being listed as readable.
    for name, value in language.env.items():
        if name.endswith("PATH") and name != "PATH":
            named += [folder.rstrip("*") for folder in value.split(os.pathsep) if folder.startswith("/")]
    yield from (glob.escape(folder.rstrip("/")) + _WHOLE_FOLDER for folder in named)
    for pattern in language.libraries:
        yield from (str(Path(glob.escape(str(prefix)), pattern)) for prefix in toolchain.prefixes)


def _matches(pattern: str) -> Iterator[bytes]:
    for path in glob.iglob(os.fsencode(pattern.removesuffix(_WHOLE_FOLDER))):  # noqa: PTH207
        yield from _files_in(path, set()) if pattern.endswith(_WHOLE_FOLDER) else [path]


def _files_in(path: bytes, seen: set[tuple[int, int]]) -> Iterator[bytes]:
    """Follows links, and leaves out what changes by itself: hidden files and caches."""
    with suppress(OSError):
        status = os.stat(path)  # noqa: PTH116
        if not stat.S_ISDIR(status.st_mode):
            yield path
        elif (status.st_dev, status.st_ino) not in seen and path != os.fsencode(cache_folder()):
            seen.add((status.st_dev, status.st_ino))
            for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
                if not entry.name.startswith((b".", b"__pycache__")):
                    yield from [entry.path] if entry.is_file() else _files_in(entry.path, seen)
