"""Finds a program's files, and tells its language from their names."""

import codecs
import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from judge.config import Config, Language
from judge.errors import UsageError, suggestion
from judge.model import Content, Program

MAX_FILES = 1000
_CLUTTER = ("__pycache__", "__MACOSX", "CMakeFiles", "node_modules", "target", "venv")


def is_clutter(folder_name: str) -> bool:
    """Whether a folder of this name is a tool's, and no part of the program beside it."""
    return folder_name.startswith(".") or folder_name in _CLUTTER


def read_program(path: Path, name: str | None = None) -> Program:
    """The program in a file or a folder. Hidden files, and links out of the folder, are left out."""
    if path.is_file():
        return Program(name or path.name, {path.name: path})
    if not path.is_dir():
        siblings = os.listdir(path.parent) if path.parent.is_dir() else []  # noqa: PTH208
        cause = "this is not a regular file" if path.exists() else "no such file or folder"
        raise UsageError(f"{path}: {cause}.{'' if path.exists() else suggestion(path.name, siblings)}")
    root = path.resolve()
    sources: dict[str, Content] = {}
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(each for each in subfolders if not is_clutter(each))
        for file in (Path(folder, each) for each in sorted(files) if each[0] != "."):
            if file.is_file() and file.resolve().is_relative_to(root):
                sources[file.relative_to(root).as_posix()] = file
        if len(sources) > MAX_FILES:
            raise UsageError(f"{path}: a program may have at most {MAX_FILES} files; name its own folder")
    if not sources:
        raise UsageError(f"{path}: this folder has no source files")
    return Program(name or root.name, sources)


def as_utf8(source: bytes) -> bytes:
    """Drops a byte order mark, which some compilers refuse, and converts UTF-16, which Windows tools save."""
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return source.decode("utf-16", "replace").encode()
    return source.removeprefix(codecs.BOM_UTF8)


def detect_language(program: Program, config: Config) -> str:
    """The id of the program's language."""
    languages = config.languages
    if program.language is not None:
        if program.language in languages:
            return program.language
        hint = config.language_hint(program.language)
        raise UsageError(f"{program.name}: unknown language '{program.language}'.{hint}")
    files = {name: language for name in program.sources if (language := _language_of(name, config))}
    # Notes, sample outputs and helper scripts lie beside many a program.
    files = {name: each for name, each in files.items() if not languages[each].is_output} or files
    found = {
        each
        for name, each in files.items()
        if not languages[each].is_fallback or PurePosixPath(name).stem.lower() == "main"
    } or set(files.values())
    if len(found) == 1:
        return found.pop()
    if found:
        names = " and ".join(sorted(languages[each].name for each in found))
        raise UsageError(f"{program.name} has sources in {names}; choose one with --lang")
    known = " ".join(dict.fromkeys(language.extensions[0] for language in languages.values()))
    raise UsageError(
        f"{program.name}: cannot tell the language from the file name. "
        f"Give the source file, ending in one of {known}, or name the language with --lang."
    )


def _language_of(name: str, config: Config) -> str | None:
    suffix = PurePosixPath(name).suffix
    languages = sorted(config.languages.items(), key=lambda each: each[1].is_fallback)
    for spelling in (suffix, suffix.lower()):  # `.C` is C++, but `.PY` is Python
        for identifier, language in languages:
            if spelling in language.extensions:
                return identifier
    return None


def sources_in(language: Language, names: Iterable[str]) -> list[str]:
    """Those of `names` that have one of the language's extensions."""
    suffixes = {name: PurePosixPath(name).suffix for name in names}
    return sorted(
        name for name, suffix in suffixes.items() if {suffix, suffix.lower()} & set(language.extensions)
    )
