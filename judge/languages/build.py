"""Compiles programs in the sandbox, once each."""

import os
import re
import signal
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.cache import cached, digest
from judge.config import Config, Language
from judge.errors import SandboxError
from judge.languages import stack
from judge.languages.executable import Executable, own_folders, restore_names, sandbox_command
from judge.languages.layout import CompileError, Layout, lay_out
from judge.languages.sources import detect_language
from judge.languages.toolchain import MissingToolchain, Toolchain, find_toolchain
from judge.model import Limits, Program, RunResult, Stop, read_content
from judge.sandbox import Command, Profile, Sandbox

_LOG = ".compile-output"
_REJECTED = "the compiler rejected the source"
_MAX_LOG_BYTES = 32 << 10
_TRUSTED_S = 600  # how long a toolchain that compiled its example is taken to work
_PATIENT_WALL_FACTOR = 8
_OWN_LIMITS = Limits(time_s=300, memory_mib=4096, output_mib=1024)  # for sources that are judge's own

# A package's program may bring its own `build` and `run` scripts. `sh -c` takes them with or without "#!".
_SCRIPTS = Language(
    name="Shell scripts",
    extensions=(".sh",),
    executable="sh",
    compile="{executable} -c 'chmod -R +x . && if [ -f build ]; then ./build; fi && chmod +x run'",
    run="""{executable} -c '"$0" "$@"' {build}/run""",
    forks=True,
)


class Builder:
    """Safe to share between threads."""

    def __init__(self, config: Config, sandbox: Sandbox) -> None:
        self._config = config
        self._sandbox = sandbox
        self._toolchains: dict[object, Toolchain] = {}

    def toolchain(self, language: Language) -> Toolchain:
        key = (language.executable, language.locate, language.readable)
        known = self._toolchains.get(key)
        if known is None or not known.executable.exists():
            known = self._toolchains[key] = find_toolchain(language)
        return known

    def build(self, program: Program, *, scripts: bool = False, hidden: tuple[Path, ...] = ()) -> Executable:
        """Raises CompileError. With `scripts`, a `build` or `run` file is honoured: never for submissions.

        The compiler cannot read `hidden`, nor judge's own folders, wherever they lie.
        """
        if scripts and program.language is None and {"build", "run"} & program.sources.keys():
            files = {
                name: read_content(each) for name, each in {**program.sources, **program.support}.items()
            }
            return self._build(_SCRIPTS, Layout(files, [], ""), (), hidden=hidden)
        language = self._config.languages[detect_language(program, self._config)]
        if program.forks:
            language = replace(language, forks=True)
        layout = lay_out(program, language)
        newer = language.newer_standard if scripts or program.from_package else None
        try:
            executable = self._build(language, layout, program.flags, hidden=hidden, newer_standard=newer)
            started = self._started_file(executable)
        except CompileError:
            self._require_working(language)
            raise
        if language.uses("main_class") and not layout.main_class:
            raise CompileError("no class has the method `public static void main(String[] args)`")
        # A sanitizer's library insists on being loaded first.
        if stack.hard_limit_bytes() is None or any(flag.startswith("-fsanitize") for flag in program.flags):
            return executable
        return replace(executable, stack_library=self._stack_library(started))

    def check_syntax(self, executable: Executable, source: str | None = None) -> None:
        """Raises CompileError if an interpreted program's `source`, by default its entry, cannot be read."""
        try:
            self._check_syntax(replace(executable, entry=source or executable.entry))
        except CompileError:
            self._require_working(executable.language)
            raise

    def _started_file(self, executable: Executable) -> Path:
        """The file that a run executes. Raises CompileError if the build should have made it, and has not."""
        started = Path(executable.command(self._config.limits).argv[0])
        if not started.is_relative_to(executable.folder) or os.access(started, os.X_OK):
            return started
        if not started.exists():
            raise CompileError(f"the compiler made no program named {started.name}")
        if started.stat().st_mode & stat.S_IXUSR:
            raise SandboxError(
                f"programs cannot run from {executable.folder}, as its disk is mounted noexec. "
                "Set JUDGE_HOME to a folder on another."
            )
        raise CompileError("the source compiles to a library, not to a program with a main function")

    def _require_working(self, language: Language) -> None:
        """A toolchain that rejects a correct program, for want of a linker say, is the machine's fault."""
        if language.example is None:
            return
        layout = lay_out(example_program(language, time.time() // _TRUSTED_S), language)
        try:
            example = self._build(language, layout, (), _OWN_LIMITS)
            self._started_file(example)
            self._check_syntax(example)
        except CompileError as error:
            raise SandboxError(
                f"{language.name} does not work here, as it rejects a correct program: {error.output}"
            ) from None

    def _stack_library(self, program: Path) -> Path | None:
        layout = Layout({stack.SOURCE.name: stack.SOURCE.read_bytes()}, [stack.SOURCE.name], "")
        try:
            library = self._build(stack.RECIPE, layout, (), _OWN_LIMITS).folder / stack.LIBRARY
            # The loader splits LD_PRELOAD at blanks and colons.
            return library if stack.loads_libraries(program) and not re.search("[ :]", str(library)) else None
        except (CompileError, MissingToolchain, OSError):
            return None

    def _check_syntax(self, executable: Executable) -> None:
        if command := executable.check_command(self._config.compile_limits):
            with self._sandbox.run(command) as run:
                if run.result.stop is None and run.result.exit_code != 0:
                    raise CompileError("the source has a syntax error", executable.as_known(run.stderr))

    def _build(
        self,
        language: Language,
        layout: Layout,
        flags: tuple[str, ...],
        limits: Limits | None = None,
        hidden: tuple[Path, ...] = (),
        newer_standard: str | None = None,
    ) -> Executable:
        toolchain = self.toolchain(language)
        limits = limits or self._config.compile_limits
        tries = [flags, (*flags, *newer_standard.split())] if newer_standard else [flags]

        def make(folder: Path) -> None:
            if language.compile is None:
                _write_files(folder, layout.files)
                return None
            folders = {"prebuilt": self._prebuilt(language, toolchain, layout)}
            errors = []
            for each in tries:
                command = _compile_command(
                    language.compile, language, toolchain, limits, layout, each, folders
                )
                command = replace(command, hidden=(*hidden, *own_folders()))
                try:
                    return self._compile(command, limits, layout.renamed, folder)
                except CompileError as error:
                    errors.append(error)
            raise errors[0]  # a later one may only say that the compiler lacks the newer standard

        named_files = [(os.fsencode(name), content) for name, content in layout.files.items()]
        recipe = (
            (language.compile, language.env, toolchain.identity, tries, limits) if language.compile else ()
        )
        folder = cached("builds", digest(named_files, ascii((layout.sources, layout.entry)), recipe), make)
        log = (folder / _LOG).read_text("utf-8") if language.compile else ""
        return Executable(
            language,
            toolchain,
            folder,
            layout.entry,
            layout.renamed,
            restore_names(log, layout.renamed),
            layout.main_class,
            tuple(layout.sources),
        )

    def _prebuilt(self, language: Language, toolchain: Toolchain, layout: Layout) -> Path:
        """The folder of the language's shared work, or an empty one. That work only ever saves time."""
        step = language.prebuild

        def is_found(pattern: str) -> bool:
            return any(re.search(pattern, each.decode(errors="replace")) for each in layout.files.values())

        if step is None or not is_found(step.when) or (step.unless and is_found(step.unless)):
            return cached("toolchains", "empty", lambda folder: None)

        def make(folder: Path) -> None:
            files = Layout({name: text.encode() for name, text in step.files.items()}, [], "")
            command = _compile_command(step.command, language, toolchain, _OWN_LIMITS, files, (), {})
            with suppress(CompileError):
                self._compile(command, _OWN_LIMITS, {}, folder)

        return cached("toolchains", digest(step, language.env, toolchain.identity), make)

    def _compile(
        self, command: Command, limits: Limits, renamed: Mapping[str, str], destination: Path
    ) -> None:
        run = self._sandbox.run(command)
        if _was_starved(run.result):
            run.close()
            run = self._sandbox.run(replace(command, wall_s=command.wall_s * _PATIENT_WALL_FACTOR))
        with run:
            log = (run.stdout.read(_MAX_LOG_BYTES) + run.stderr).decode(errors="replace")
            if not run.result.succeeded:
                cause = _failure(run.result, limits, log)
                log = restore_names(log, renamed).rstrip()
                raise CompileError(cause, log if cause == _REJECTED else f"{log}\n{cause}".lstrip())
            run.copy_files(destination)
        (destination / _LOG).write_text(log, "utf-8")


def example_program(language: Language, stamp: object) -> Program:
    """The language's own program that adds two numbers. A new `stamp` has it compiled afresh."""
    name = f"example{language.extensions[0]}"
    return Program(name, {name: (language.example or "").encode()}, {".stamp": str(stamp).encode()})


def _compile_command(
    template: str,
    language: Language,
    toolchain: Toolchain,
    limits: Limits,
    layout: Layout,
    flags: tuple[str, ...],
    folders: Mapping[str, Path],
) -> Command:
    place = PurePosixPath(layout.entry).parent
    lists = {
        "{sources}": [_as_operand(name) for name in layout.sources],
        "{siblings}": [_as_operand(name) for name in layout.sources if PurePosixPath(name).parent == place],
        "{flags}": flags,
    }
    values = {"entry": _as_operand(layout.entry), "main_class": layout.main_class}
    command = sandbox_command(template, language, toolchain, limits, Profile.COMPILER, folders, values, lists)
    # A compiler that was installed with its own linker finds that first.
    env = {"PATH": f"{toolchain.bin}:/usr/local/bin:/usr/bin:/bin", **command.env}
    return replace(command, env=env, files=layout.files, keep_files=True)


def _was_starved(result: RunResult) -> bool:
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
    # The limit on a file's size usually hits one of the compiler's children, and it reports that.
    too_large = (signal.strsignal(signal.SIGXFSZ) or "SIGXFSZ", "File too large")
    if result.stop is Stop.OUTPUT or any(words in log for words in too_large):
        return f"the compiled program is over the size limit of {limits.output_mib} MiB"
    return _REJECTED


def _as_operand(name: str) -> str:
    return f"./{name}" if name.startswith(("-", "@")) else name


def _write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
