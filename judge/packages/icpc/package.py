"""The package being loaded: which of its files count, and how they make up programs."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError
from judge.languages.included import is_driver
from judge.model import MIB, Content, Program
from judge.packages.findings import HEADER_SUFFIXES, MAX_TEXT_MIB, Findings, read_small
from judge.packages.icpc.metadata import read_metadata
from judge.packages.paths import files_below, is_metadata

CHECKTESTDATA = "Checktestdata"
SCRIPTS = ("build", "run")
INVALID_NAME = "is ignored: a name may have only A-Z, a-z, 0-9, _, . and -, and may not start with -"

# The format's language codes, where judge's ids differ.
_LANGUAGE_IDS = {"python3": ("python", "pypy"), "python": ("python", "pypy")}
# Languages of the format that config.yaml may lack, by extension. Messages use these to name the language.
_EXTENSIONS = {
    ".py2": "python2", ".fs": "fsharp", ".hs": "haskell", ".ml": "ocaml",
    ".pl": "prolog", ".pm": "perl", ".lisp": "lisp", ".cl": "lisp",
    ".scala": "scala", ".sh": "bash", ".ts": "typescript", ".jl": "julia", ".d": "d",
    ".lua": "lua", ".swift": "swift", ".zig": "zig", ".nim": "nim", ".dart": "dart", ".adb": "ada",
    ".f90": "fortran", ".cpy": "python", ".ctd": CHECKTESTDATA, ".viva": "VIVA",
}  # fmt: skip
# Files that are no program by themselves. Templates leave folders that hold nothing else.
_NOT_PROGRAMS = (
    ".md", ".txt", ".rst", ".pdf", ".yaml", ".bak", ".orig", ".disabled", ".template", "readme", "license",
    "makefile", *HEADER_SUFFIXES,
)  # fmt: skip
# The format's rule for names has no "+", although its table of languages has the extension ".c++".
_VALID_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]*(\.c\+\+)?")
_CONSTANT = re.compile(rb"\{\{([a-zA-Z_][\w.]*)\}\}")


def language_ids(code: str) -> tuple[str, ...]:
    return _LANGUAGE_IDS.get(code, (code,))


def entries(folder: Path) -> list[Path]:
    """A folder's entries in order, without those that `is_leftover` names. A missing folder has none."""
    if not folder.is_dir():
        return []
    return sorted(path for path in folder.iterdir() if not is_leftover(path.name))


def is_leftover(name: str) -> bool:
    """Whether the file is hidden, or was left behind by an editor, Python or the operating system."""
    return name.startswith(".") or name.endswith("~") or name == "__pycache__" or is_metadata(name)


def is_valid_name(relative: str) -> bool:
    return all(map(_VALID_NAME.fullmatch, relative.split("/")))


def has_script(path: Path) -> bool:
    return any((path / script).is_file() for script in SCRIPTS)


def _has_code(names: Iterable[str]) -> bool:
    return any((path.suffix or path.name).lower() not in _NOT_PROGRAMS for path in map(PurePosixPath, names))


class Package:
    def __init__(self, folder: Path, config: Config) -> None:
        self.folder = folder
        self.config = config
        self.findings = Findings()
        self.metadata = read_metadata(folder, config, self.findings)
        self._constants = {name.encode(): text.encode() for name, text in self.metadata.constants.items()}
        self._languages = dict(_EXTENSIONS)
        for language_id, language in reversed(list(config.languages.items())):
            if not language.is_output or "submit-answer" in self.metadata.kinds:
                self._languages.update(dict.fromkeys(language.extensions, language_id))

    def fill(self, text: bytes, pattern: re.Pattern[bytes] = _CONSTANT) -> bytes:
        """`text` with the values of constants in place of their names."""
        if not self._constants:
            return text
        if sum(len(self._constants.get(name, b"")) for name in pattern.findall(text)) > MAX_TEXT_MIB * MIB:
            raise PackageError(f"{self.folder}: constants expand to more than {MAX_TEXT_MIB} MiB in one file")
        return pattern.sub(lambda found: self._constants.get(found[1], found[0]), text)

    def well_named(self, paths: Mapping[str, Path]) -> dict[str, Path]:
        """Those of `paths` whose relative names the format allows. The rest are ignored, with a warning."""
        kept = {}
        for name, path in paths.items():
            if is_valid_name(name):
                kept[name] = path
            else:
                self.findings.warn(path, INVALID_NAME)
        return kept

    def entries(self, folder: Path) -> list[Path]:
        """A folder's entries whose names the format allows."""
        return list(self.well_named({path.name: path for path in entries(folder)}).values())

    def programs_in(self, folder: Path) -> list[Path]:
        """The validators or graders in a folder. With a `build` or `run` script, the folder itself is one."""
        if has_script(folder):
            return [folder]
        programs = {path.name: path for path in entries(folder) if self.is_program(path)}
        return list(self._program_parts(programs).values())

    def is_program(self, path: Path) -> bool:
        """False for notes, headers and backups, and for a folder that holds nothing else."""
        if not path.is_dir():
            return path.exists() and _has_code([path.name])
        files = self._program_parts(files_below(path))
        if files and not _has_code(files):
            self.findings.warn(path, "is ignored, as it holds no program")
        return _has_code(files)

    def files(self, path: Path) -> dict[str, Content]:
        """The files of a program, which is one file or a folder, with constants filled in."""
        files: dict[str, Content] = {}
        found = self._program_parts(files_below(path)) if path.is_dir() else {path.name: path}
        for name, file in found.items():
            files[name] = file
            if (self._constants or name in SCRIPTS) and file.is_file():
                with self.findings.collecting():
                    files[name] = self._prepared(name, file)
        return files

    def program(
        self, path: Path, name: str, language: str | None = None, entry: str | None = None
    ) -> Program:
        """A program that is compiled as its language is. The language is None if the files do not show it."""
        files = self.files(path)
        language = language or self._language(files)
        return Program(
            name,
            sources={file: content for file, content in files.items() if file not in SCRIPTS},
            support={file: content for file, content in files.items() if file in SCRIPTS},
            language=language,
            entry=entry
            and next((file for file in files if file == entry.replace(".", "/") + ".java"), entry),
            from_package=True,
        )

    def tool_program(self, path: Path) -> Program:
        """A validator or grader, which may be built by its own scripts."""
        name = path.relative_to(self.folder).as_posix()
        if has_script(path):
            return Program(name, self.files(path))
        program = self.program(path, name)
        if path.is_file():  # DOMjudge builds it with what lies beside it, such as testlib.h
            headers = (each for each in entries(path.parent) if each.suffix.lower() in HEADER_SUFFIXES)
            beside = {file: content for each in headers for file, content in self.files(each).items()}
            program = replace(program, support=beside)
        if program.language == "bash" and "bash" not in self.config.languages and path.is_file():
            with self.findings.collecting():
                return Program(name, {"run": self._prepared("run", path)})
        return program

    def tool_of_files(self, name: str, paths: list[Path]) -> Program:
        """A program whose files lie in several places. The first file starts it."""
        files = {file: content for path in paths for file, content in self.files(path).items()}
        if files.keys() & SCRIPTS:
            return Program(name, files)
        return Program(name, files, {}, self._language(files), next(iter(files), None), from_package=True)

    def included(self, folder: Path) -> Program:
        """A folder of include/. Drivers and code to compile are its sources; the rest lies beside them."""
        files = self.files(folder)
        compiled = {name for name, language in self.config.languages.items() if language.compile}
        sources = {name for name in files if is_driver(name) or self._language({name: b""}) in compiled}
        return Program(
            f"include/{folder.name}",
            sources={name: content for name, content in files.items() if name in sources},
            support={name: content for name, content in files.items() if name not in sources},
            from_package=True,
        )

    def obstacle(self, program: Program) -> str | None:
        """Why no machine with this configuration could build the validator or grader; None if one could."""
        if program.language in self.config.languages or any(name in program.sources for name in SCRIPTS):
            return None
        if program.language:
            return f"{program.language} is not a supported language"
        return "its files are not in one supported language, and it has no `build` or `run` script"

    def _program_parts(self, paths: dict[str, Path]) -> dict[str, Path]:
        """As `well_named`. But DOMjudge takes any name, so a legacy package never loses its only source."""
        has_source = _has_code(filter(is_valid_name, paths))
        return paths if self.metadata.legacy and not has_source else self.well_named(paths)

    def _prepared(self, name: str, file: Path) -> Content:
        """A text file with constants filled in, or its path if nothing in it changes."""
        if file.stat().st_size > MAX_TEXT_MIB * MIB:
            return file
        original = read_small(file)
        if b"\0" in original:
            return file
        filled = self.fill(original)
        if name in SCRIPTS:  # a shell takes CR as part of the command
            filled = filled.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        return file if filled == original else filled

    def _language(self, files: Mapping[str, Content]) -> str | None:
        suffixes = {PurePosixPath(name).suffix for name in files}
        found = {self._languages.get(suffix) or self._languages.get(suffix.lower()) for suffix in suffixes}
        found -= {None}
        if len(found) > 1:
            found &= set(self.config.languages)  # a helper script in an unknown language does not count
        if found == {"c", "cpp"}:
            return "cpp"
        if found == {"python"} and self.metadata.legacy and any(map(_is_python2, files.values())):
            return "python2"
        return found.pop() if len(found) == 1 else None


def _is_python2(content: Content) -> bool:
    with suppress(PackageError):  # the build will report that it cannot be read
        return re.match(rb"#!.{0,190}(python|pypy)2", read_small(content)) is not None
    return False
