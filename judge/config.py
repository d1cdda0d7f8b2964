"""Default limits and the languages, from the bundled `config.yaml` and the user's changes to it."""

import os
import re
import shlex
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from judge.cache import cached, digest
from judge.errors import JudgeError, PackageError, suggestion
from judge.folders import bundled_folder, config_folder
from judge.model import Frozen, Limits
from judge.yamlfile import MAX_BYTES, YamlFile

FILE_NAME = "config.yaml"

# `{name}`, or a number scaled, as in `{memory_mib/4}`. `${name}` is left to the shell.
PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)(?:([*/])([1-9]\d*))?\}")

_SIZES = ("memory_mib", "heap_mib", "stack_mib")
_ANYWHERE = ("executable", "bin", "runtime_bin", *_SIZES)
_PLACEHOLDERS = {
    "run": (*_ANYWHERE, "build", "entry", "main_class", "prebuilt"),
    "recursion_probe": (*_ANYWHERE, "build", "entry", "main_class"),
    "check": (*_ANYWHERE, "build", "entry", "main_class"),
    "compile": (*_ANYWHERE, "sources", "siblings", "flags", "entry", "main_class", "prebuilt"),
    "command": _ANYWHERE,
    "locate": (),
    "version": (),
}
_REQUIRED_KEYS = {"name", "extensions", "executable", "run"}  # of a language
_WORD_LISTS = ("sources", "siblings", "flags")
_PATTERN_GROUPS = {
    "error_pattern": ("cause",),
    "line_pattern": ("file", "line"),
    "prompt_pattern": ("prompt",),
    "locate_pattern": ("path",),
}

Extension = Annotated[str, msgspec.Meta(pattern=r"^\.")]


class Prebuild(Frozen, forbid_unknown_fields=True):
    """Something that is built once for many programs, such as a precompiled header, in `{prebuilt}`."""

    command: str
    when: str = ""  # a pattern that some source must match
    unless: str = ""  # a pattern that no source may match
    files: dict[str, str] = {}


class Debug(Frozen, forbid_unknown_fields=True):
    """How `--debug` changes a language's commands."""

    drop_pattern: str | None = None
    compile_flags: str = ""
    run_flags: str = ""
    env: dict[str, str] = {}
    time_factor: Annotated[float, msgspec.Meta(ge=1, le=100)] = 2.0


class Language(Frozen, forbid_unknown_fields=True):
    """The settings of one language. docs/configuration.md explains each key."""

    name: str
    extensions: Annotated[tuple[Extension, ...], msgspec.Meta(min_length=1)]
    executable: str
    run: str
    compile: str | None = None
    check: str | None = None
    sanitize: str | None = None  # flags for the build that explains a failure
    newer_standard: str | None = None  # flags for a second try at compiling a package's own program
    extension_flags: dict[Extension, str] = {}  # flags for a program that starts in such a file
    prebuild: Prebuild | None = None
    debug: Debug = Debug()
    runtime: str | None = None  # the id of the language whose toolchain runs it
    locate: str | None = None
    locate_pattern: str | None = None
    version: str = "--version"
    example: str | None = None
    install: str = ""
    files: dict[str, str] = {}
    rewrites: dict[str, str] = {}
    main: str | None = None
    entry_pattern: str | None = None
    imports: Literal["c", "python", "java", "rust", "javascript", "pascal", "ruby", "php"] | None = None
    env: dict[str, str] = {}
    readable: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    needs_utf8: bool = False
    forks: bool = False
    warm_start: bool = False
    threads: Annotated[int, msgspec.Meta(gt=0, le=4096)] = 64
    time_factor: Annotated[float, msgspec.Meta(gt=0, le=100)] = 1.0
    runtime_mib: Annotated[int, msgspec.Meta(ge=0)] = 0
    is_output: bool = False
    is_fallback: bool = False
    error_pattern: str | None = None
    line_pattern: str | None = None
    memory_pattern: str | None = None
    recursion_pattern: str | None = None
    recursion_probe: str | None = None
    prompt_pattern: str | None = None
    hints: dict[str, str] = {}

    def uses(self, placeholder: str) -> bool:
        return f"{{{placeholder}}}" in f"{self.compile} {self.run} {self.check}"

    def seems_installed(self) -> bool:
        """A quick guess, for choosing among a package's solutions. Only building a program tells for sure."""
        name = os.path.expanduser(self.executable.removeprefix("base-"))  # noqa: PTH111
        return self.executable == "base-python" or shutil.which(name) is not None


class Config(Frozen, forbid_unknown_fields=True):
    limits: Limits
    compile_limits: Limits
    checker_limits: Limits
    generator_limits: Limits
    source_limit_kib: Annotated[int, msgspec.Meta(gt=0)]
    cache_limit_mib: Annotated[int, msgspec.Meta(ge=0)]
    languages: dict[str, Language]
    library_folders: tuple[str, ...] = ()

    def is_code(self, file_name: str) -> bool:
        """Whether the file's extension belongs to a programming language. Plain text does not count."""
        suffix = Path(file_name).suffix
        code = (language for language in self.languages.values() if not language.is_output)
        return any(suffix in each.extensions or suffix.lower() in each.extensions for each in code)

    def language_hint(self, word: str) -> str:
        """A sentence to follow "unknown language". People often give a language's name or extension."""
        for identifier, language in self.languages.items():
            if word.lower() == language.name.lower() or f".{word.lower()}" in language.extensions:
                return f" Did you mean '{identifier}'?"
        return suggestion(word, self.languages) or f" The languages are {', '.join(self.languages)}."


def load_config() -> Config:
    """Applies to the defaults the user's file, those in and above the current folder, and JUDGE_CONFIG."""
    defaults = _defaults()
    data, config = msgspec.json.decode(defaults), msgspec.json.decode(defaults, type=Config)
    for file, trusted in _changes():
        _refuse_misspelt_languages(file, config)
        for name, keys in _language_changes(file).items():
            # A fallback language that is defined in full starts afresh, as our commands may not fit it.
            is_fallback = name in config.languages and config.languages[name].is_fallback
            if is_fallback and keys.keys() >= _REQUIRED_KEYS:
                del data["languages"][name]
        data = _merge(data, file.data)
        if isinstance(file.data, dict) and "library_folders" in file.data:
            data["library_folders"] = list(_library_folders(file, file.convert(Config, data)))
        changed = file.convert(Config, data)
        if faults := _language_faults(file, config, changed, trusted=trusted):
            raise PackageError(faults)
        if not trusted:
            data = _merge(data, _without_locate(config, changed))
            changed = file.convert(Config, data)
        config = changed
    return config


def _defaults() -> bytes:
    """The bundled settings as JSON. They are cached, as parsing the YAML would slow every command."""
    path = bundled_folder() / FILE_NAME

    def parsed() -> bytes:
        return msgspec.json.encode(YamlFile(path).convert(Config))

    def store(folder: Path) -> None:
        (folder / "json").write_bytes(parsed())

    with suppress(JudgeError, OSError):
        return (cached("settings", digest(path, Path(__file__)), store) / "json").read_bytes()
    return parsed()


def config_files() -> list[Path]:
    """The files that change the defaults, in the order in which they apply."""
    return [file.path for file, _ in _changes()]


def own_parents(folder: Path) -> list[Path]:
    """The folders above `folder` in which only the user can have put a file, the nearest first."""
    return [each for each in folder.absolute().parents if _is_own(each)]


def _is_own(path: Path) -> bool:
    with suppress(OSError):
        status = path.stat()
        is_shared = stat.S_ISDIR(status.st_mode) and status.st_mode & stat.S_ISVTX  # such as /tmp
        return status.st_uid == os.geteuid() and not is_shared
    return False


def _changes() -> Iterator[tuple[YamlFile, bool]]:
    """Yields each settings file, and whether it is trusted. Those in and above the current folder are not."""
    personal, local, named = config_folder() / FILE_NAME, Path(FILE_NAME), os.environ.get("JUDGE_CONFIG")
    above: list[Path] = []
    with suppress(FileNotFoundError):  # the current folder has been deleted
        above = [path for folder in own_parents(Path()) if _is_own(path := folder / FILE_NAME)]
    found = [
        path for path in (*reversed(above), local) if path.is_file() and path.resolve() != personal.resolve()
    ]
    for path in (*filter(Path.is_file, [personal]), *found, *([Path(named)] if named else [])):
        if path.resolve() == bundled_folder() / FILE_NAME:
            continue
        is_found = any(path is each for each in found)
        try:
            file = YamlFile(path)
        except PackageError:
            if is_found and not _mentions_our_keys(path):
                continue
            raise
        if not is_found or _is_ours(file.data, is_near=path is local):
            if path in above:
                _anchor_executables(file)
            yield file, not is_found


def _language_changes(file: YamlFile) -> dict[Any, dict[Any, Any]]:
    """The keys that the file gives for each language. A part of the wrong shape is reported later."""
    languages = file.data.get("languages") if isinstance(file.data, dict) else None
    entries = languages.items() if isinstance(languages, dict) else ()
    return {name: keys for name, keys in entries if isinstance(keys, dict)}


def _anchor_executables(file: YamlFile) -> None:
    """Makes a path such as `.venv/bin/python` mean the same in every folder below the file."""
    for keys in _language_changes(file).values():
        name = keys.get("executable")
        if isinstance(name, str) and "/" in name and not name.startswith("~"):
            keys["executable"] = str(file.path.parent / name)


def _mentions_our_keys(path: Path) -> bool:
    """Whether a file that cannot be parsed was meant for judge, and is not another program's template."""
    keys = "|".join(Config.__struct_fields__).encode()
    with suppress(OSError), path.open("rb") as file:
        return re.search(rb"(?m)^\W{0,3}(?:%b)\b" % keys, file.read(MAX_BYTES)) is not None
    return False


def _is_ours(data: Any, *, is_near: bool) -> bool:
    """Whether a config.yaml is meant for judge. Other programs use that name too, and theirs is ignored."""
    keys = Config.__struct_fields__
    if not (isinstance(data, dict) and data):
        return False
    # A file far above needs more of our keys: a web site's settings, for example, have `languages` too.
    known = sum(key in keys for key in data)
    return known >= (1 if is_near else len(data) / 2) or all(suggestion(str(key), keys) for key in data)


def _refuse_misspelt_languages(file: YamlFile, known: Config) -> None:
    """Otherwise a misspelt id would count as a new language, and be refused for its missing keys."""
    for name, keys in _language_changes(file).items():
        if name not in known.languages and not {"name", "extensions"} & keys.keys():
            hint = known.language_hint(str(name))
            cause = f"unknown language.{hint} A new one needs name, extensions, executable and run."
            raise PackageError(file.fault(("languages", str(name)), cause))


def _library_folders(file: YamlFile, config: Config) -> Iterator[str]:
    """Makes each path absolute. A relative one starts at the folder of the file that names it."""
    for index, name in enumerate(config.library_folders):
        folder = file.path.parent / os.path.expanduser(name)  # noqa: PTH111 (pathlib's fails without a home)
        if not folder.is_dir():
            raise PackageError(file.fault(("library_folders", index), f"there is no folder {folder}"))
        yield str(folder.resolve())


def _merge(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merge(base.get(key), value) for key, value in changes.items()}


def _without_locate(before: Config, after: Config) -> dict[str, Any]:
    """Turns off `locate` where the executable was replaced, as it would run that outside the sandbox."""
    swapped = [
        name for name, old in before.languages.items() if after.languages[name].executable != old.executable
    ]
    return {"languages": {name: {"locate": None} for name in swapped}}


def _language_faults(file: YamlFile, before: Config, after: Config, *, trusted: bool) -> list[str]:
    faults = []
    for name, language in after.languages.items():
        previous = before.languages.get(name)
        if language == previous:
            continue
        if not trusted and language.locate not in (None, previous and previous.locate):
            # The current folder may be a download, and `locate` runs outside the sandbox.
            cause = f"this runs outside the sandbox, so set it in {config_folder() / FILE_NAME} instead"
            faults.append(file.fault(("languages", name, "locate"), cause))
        if "{entry}" in language.run and "{build}" not in f"{language.run} {language.env}":
            cause = "a run starts in an empty folder, so write {build}/{entry}"
            faults.append(file.fault(("languages", name, "run"), cause))
        if language.runtime is not None and language.runtime not in after.languages:
            cause = f"unknown language.{after.language_hint(language.runtime)}"
            faults.append(file.fault(("languages", name, "runtime"), cause))
        values: list[tuple[tuple[str, ...], Any]]
        values = [((key,), value) for key, value in msgspec.structs.asdict(language).items()]
        for part, settings in (("prebuild", language.prebuild), ("debug", language.debug)):
            inner = msgspec.structs.asdict(settings) if settings else {}
            values += [((part, key), value) for key, value in inner.items()]
        for keys, value in values:
            try:
                if value is not None:
                    _check_value(keys[-1], value)
            except (ValueError, re.error) as error:
                faults.append(file.fault(("languages", name, *keys), str(error)))
    return faults


def _check_value(key: str, value: Any) -> None:
    if key in _PLACEHOLDERS:
        _check_command(shlex.split(value), _PLACEHOLDERS[key])
    elif key in ("sanitize", "compile_flags", "run_flags"):
        shlex.split(value)
    elif key.endswith("_pattern") or key in ("when", "unless"):
        for group in _PATTERN_GROUPS.get(key, ()):
            if group not in re.compile(value).groupindex:
                raise ValueError(f"the pattern needs a group (?P<{group}>...)")
        re.compile(value)
    elif key in ("hints", "rewrites"):
        for pattern in value:
            re.compile(pattern)
    elif key in ("files", "main"):
        for name in [value] if key == "main" else value:
            if not Path(name).name or Path(name).is_absolute() or ".." in Path(name).parts:
                raise ValueError(f"'{name}' must be the name of a file inside the program's folder")


def _check_command(words: list[str], known: tuple[str, ...]) -> None:
    if not words:
        raise ValueError("the command is empty")
    for word in words:
        for match in PLACEHOLDER.finditer(word):
            if match[1] not in known or (match[2] and match[1] not in _SIZES):
                hint = suggestion(match[1], known) or f" It may use {', '.join(known) or 'none'}."
                raise ValueError(f"{match[0]} is not a placeholder of this command.{hint}")
            if match[1] in _WORD_LISTS and match[0] != word:
                raise ValueError(f"{match[0]} stands for several words, so it must be a word by itself")
    if "executable" in known and not re.search("[/{]", words[0]):
        raise ValueError(f"PATH is not searched for '{words[0]}': start with {{executable}}, or a full path")
