"""Runs compilers in the sandbox, and keeps what they make in the cache."""

import os
import re
import signal
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.cache import cached, digest
from judge.config import Language
from judge.errors import JudgeError, SandboxError
from judge.languages.executable import Executable, own_folders, restore_names, sandbox_command
from judge.languages.layout import CompileError, Layout
from judge.languages.outside_files import REJECTIONS, REPORT_ENVIRONMENT, OutsideFiles, Stamps, files_read
from judge.languages.sources import sources_in
from judge.languages.toolchain import Toolchain
from judge.model import Frozen, Limits, RunResult, Stop
from judge.sandbox import Command, Profile, Run, Sandbox
from judge.text import decode_lossy

OWN_LIMITS = Limits(time_s=300, memory_mib=4096, output_mib=1024)  # for sources that are judge's own

_BUILDS, _PREBUILT = "builds", "toolchains"  # kinds of cache entry
_LOG = ".compile-output"
_REJECTED = "the compiler rejected the source"
_MAX_LOG_BYTES = 32 << 10
_PATIENT_WALL_FACTOR = 8


class Recipe(Frozen):
    """All that a build is made from, except for the files outside the program."""

    language: Language
    toolchain: Toolchain
    layout: Layout
    limits: Limits
    flags: tuple[str, ...] = ()
    newer_standard: str | None = None  # more flags, for a second try if the first fails
    may_stay_running: bool = False  # a package's program, which is kept running between tests


class Compiler:
    """Safe to share between threads."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self.outside = OutsideFiles()

    def key(self, recipe: Recipe) -> str:
        """Names the build in the cache, whether or not it has been made."""
        language, layout = recipe.language, recipe.layout
        sources = [(os.fsencode(name), content) for name, content in layout.files.items()]
        names = ascii((layout.sources, layout.entry))
        if language.compile is None and not recipe.may_stay_running:
            return digest(sources, names)  # each run reads the libraries afresh
        settings = language.compile, language.env, recipe.flags, recipe.newer_standard, recipe.limits
        libraries = self.outside.libraries(language, recipe.toolchain).key
        key = digest(sources, names, settings, recipe.toolchain.identity, libraries)
        return self.outside.current_key(_BUILDS, key)

    def build(self, recipe: Recipe, hidden: tuple[Path, ...] = ()) -> Executable:
        """Raises CompileError. A program that needs no compiling is only stored."""
        language, layout = recipe.language, recipe.layout
        folder = cached(_BUILDS, self.key(recipe), lambda folder: self._make(recipe, hidden, folder))
        log = (folder / _LOG).read_text("utf-8") if language.compile else ""
        prebuilt = self._prebuilt(recipe) if language.prebuild and "{prebuilt}" in language.run else None
        return Executable(
            language,
            recipe.toolchain,
            folder,
            layout.entry,
            layout.renamed,
            restore_names(log, layout.renamed),
            layout.main_class,
            tuple(dict.fromkeys((*layout.sources, *sources_in(language, layout.files)))),
            prebuilt=prebuilt if prebuilt and (prebuilt / _LOG).exists() else None,
        )

    def _make(self, recipe: Recipe, hidden: tuple[Path, ...], folder: Path) -> None:
        template = recipe.language.compile
        if template is None:
            _write_files(folder, recipe.layout.files)
            return
        prebuilt, hidden = self._prebuilt(recipe), (*hidden, *own_folders())
        try:
            self._compile(template, recipe, folder, prebuilt, hidden)
        except CompileError as error:
            if recipe.newer_standard is None:
                raise
            newer = replace(recipe, flags=(*recipe.flags, *recipe.newer_standard.split()))
            try:
                self._compile(template, newer, folder, prebuilt, hidden)
            except CompileError:
                raise error from None  # the second may only say that the compiler lacks the newer standard

    def _prebuilt(self, recipe: Recipe) -> Path:
        """The folder of the language's `prebuild`, or an empty one. A prebuild only ever saves time."""
        language, step = recipe.language, recipe.language.prebuild

        def is_found(pattern: str) -> bool:
            return any(re.search(pattern, decode_lossy(each)) for each in recipe.layout.files.values())

        if step is None or not is_found(step.when) or (step.unless and is_found(step.unless)):
            return cached(_PREBUILT, "empty", lambda folder: None)

        def make(folder: Path) -> None:
            layout = Layout({name: text.encode() for name, text in step.files.items()}, [], "")
            with suppress(CompileError):
                self._compile(step.command, Recipe(language, recipe.toolchain, layout, OWN_LIMITS), folder)

        # A prebuild is slow, so an edit to a library file that it did not read must not repeat it.
        library_names = self.outside.libraries(language, recipe.toolchain).names_key
        key = digest(step, language.env, recipe.toolchain.identity, library_names)
        return cached(_PREBUILT, self.outside.current_key(_PREBUILT, key), make)

    def _compile(
        self,
        template: str,
        recipe: Recipe,
        destination: Path,
        prebuilt: Path | None = None,
        hidden: tuple[Path, ...] = (),
    ) -> None:
        command = _compile_command(template, recipe, {"prebuilt": prebuilt} if prebuilt else {})
        command, started_ns = replace(command, hidden=hidden), time.time_ns()
        run = self._sandbox.run(command)
        if _was_starved(run.result):
            run.close()
            run = self._sandbox.run(replace(command, wall_s=command.wall_s * _PATIENT_WALL_FACTOR))
        with run:
            log = (run.stdout.read(_MAX_LOG_BYTES) + run.stderr).decode(errors="replace")
            if not run.result.succeeded:
                cause = _failure(run.result, recipe.limits, log)
                if prebuilt and cause == _REJECTED:
                    self._note_rejection(recipe, run, started_ns, files_read(prebuilt))
                log = restore_names(log, recipe.layout.renamed).rstrip()
                raise CompileError(cause, log if cause == _REJECTED else f"{log}\n{cause}".lstrip())
            run.copy_files(destination)
        (destination / _LOG).write_text(log, "utf-8")
        # A compiler does not list the files that went into a precompiled header.
        self.outside.record(destination, started_ns, inherited=files_read(prebuilt))

    def _note_rejection(self, recipe: Recipe, run: Run, started_ns: int, inherited: Stamps) -> None:
        """Keeps the list of files that a failed compile read, so that a stored CE ends when one is edited."""

        def write(folder: Path) -> None:
            run.copy_files(folder)
            self.outside.record(folder, started_ns, inherited)

        with suppress(JudgeError):
            cached(REJECTIONS, self.key(recipe), write)


def _compile_command(template: str, recipe: Recipe, folders: Mapping[str, Path]) -> Command:
    language, toolchain, layout, limits = recipe.language, recipe.toolchain, recipe.layout, recipe.limits
    place = PurePosixPath(layout.entry).parent
    lists = {
        "{sources}": [_as_operand(name) for name in layout.sources],
        "{siblings}": [_as_operand(name) for name in layout.sources if PurePosixPath(name).parent == place],
        "{flags}": recipe.flags,
    }
    values = {"entry": _as_operand(layout.entry), "main_class": layout.main_class}
    command = sandbox_command(template, language, toolchain, limits, Profile.COMPILER, folders, values, lists)
    # The toolchain's folder comes first, in case the compiler was installed with its own linker.
    env = {"PATH": f"{toolchain.bin}:/usr/local/bin:/usr/bin:/bin", **REPORT_ENVIRONMENT, **command.env}
    return replace(command, env=env, files=layout.files, keep_files=True)


def _was_starved(result: RunResult) -> bool:
    """Whether it ran out of wall time largely because other programs had the cores."""
    return result.stop is Stop.WALL and result.starved_s > result.wall_s / 4


def _failure(result: RunResult, limits: Limits, log: str) -> str:
    if result.stop is Stop.CANCELLED:
        raise SandboxError("the compile was interrupted")
    if _was_starved(result):
        raise SandboxError("the machine is too busy to compile in time; try again")
    if result.stop in (Stop.CPU, Stop.WALL):
        return f"the compiler went over its time limit of {limits.time_s:g} s"
    if result.stop is Stop.MEMORY:
        return f"the compiler went over its memory limit of {limits.memory_mib} MiB"
    # The limit on a file's size usually stops a child of the compiler, so only the log shows it.
    too_large = (signal.strsignal(signal.SIGXFSZ) or "SIGXFSZ", "File too large")
    if result.stop is Stop.OUTPUT or any(words in log for words in too_large):
        return f"the compiled program is over the size limit of {limits.output_mib} MiB"
    return _REJECTED


def _as_operand(name: str) -> str:
    """Keeps a compiler from taking a file's name for an option."""
    return f"./{name}" if name.startswith(("-", "@")) else name


def _write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
