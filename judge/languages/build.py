"""Turns a program into an executable, and tells a fault of the program from one of its toolchain."""

import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple, replace

from judge.cache import digest
from judge.config import Config, Language
from judge.errors import SandboxError, UsageError
from judge.languages import stack
from judge.languages.compiler import OWN_LIMITS, Compiler, Recipe
from judge.languages.debug import debug_language
from judge.languages.executable import Executable
from judge.languages.layout import CompileError, Layout, lay_out
from judge.languages.outside_files import OutsideFiles
from judge.languages.sources import detect_language
from judge.languages.toolchain import MissingToolchain, Toolchain, find_toolchain
from judge.model import Program, read_content
from judge.naming import storable
from judge.sandbox import Sandbox, raise_limits
from judge.text import decode

_TRUSTED_S = 600  # after a toolchain has compiled its example, it is trusted for this long
_EXAMPLE_S = 30  # enough to compile any example. A broken compiler may hang for all of it

# A package's program may bring its own `build` and `run` scripts. `sh -c` runs them with or without "#!".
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
        self._compiler = Compiler(sandbox)
        self._toolchains: dict[object, Toolchain] = {}

    def refresh(self) -> None:
        """Looks afresh at the files outside programs. Between two calls they are taken not to change."""
        self._compiler.outside = OutsideFiles()

    def toolchain(self, language: Language) -> Toolchain:
        key = (language.executable, language.locate, language.readable, language.runtime)
        known = self._toolchains.get(key)
        if known is None or not known.executable.exists():
            known = find_toolchain(language)
            if language.runtime:
                runtime = replace(self._config.languages[language.runtime], name=language.name)
                known = known.running_on(find_toolchain(runtime))
            self._toolchains[key] = known
        return known

    def build(self, program: Program, *, scripts: bool = False, hidden: tuple[Path, ...] = ()) -> Executable:
        """Raises CompileError. With `scripts`, a `build` or `run` file is used: never for submissions.

        The compiler cannot read `hidden`, nor judge's own folders, wherever they lie.
        """
        recipe = self._recipe(program, self._language(program, scripts=scripts), scripts=scripts)
        language, layout = recipe.language, recipe.layout
        if language is _SCRIPTS:
            return self._compiler.build(recipe, hidden)
        try:
            executable = self._compiler.build(recipe, hidden)
            started = self._started_file(executable)
        except CompileError as error:
            self._require_working(language)
            raise _with_encoding_advice(error, layout) if language.needs_utf8 else error from None
        if language.uses("main_class") and not layout.main_class:
            raise CompileError("no class has the method `public static void main(String[] args)`")
        # A sanitizer's library insists on being loaded first, so nothing may be preloaded.
        if stack.hard_limit_bytes() is None or "-fsanitize" in f"{language.compile} {program.flags}":
            return executable
        return replace(
            executable,
            stack_library=self.preloadable(stack.SOURCE) if stack.loads_libraries(started) else None,
        )

    def result_key(self, *parts: object) -> str:
        """The cache key of a result that comes from running the programs found anywhere in `parts`.

        Besides `parts` themselves, it covers each program's toolchain and the outside files that it reads.
        """
        programs = {id(program): program for program in _programs_in(parts)}
        return digest(*parts, [self._dependencies(program) for program in programs.values()])

    def setup(self, language: Language) -> object:
        """A value that changes with the language's settings, toolchain or libraries."""
        with suppress(MissingToolchain):
            toolchain = self.toolchain(language)
            return digest(
                language, toolchain.identity, self._compiler.outside.libraries(language, toolchain).key
            )
        return language

    def _dependencies(self, program: Program) -> list[object]:
        """Compiles nothing. The program may be built with or without `scripts`, so both builds count."""
        found = []
        for scripts in (False, True):
            with suppress(UsageError, CompileError):  # building the program will report these
                language = self._language(program, scripts=scripts)
                found.append(self.setup(language))
                if language.compile:
                    found.append(self._compiler.key(self._recipe(program, language, scripts=scripts)))
        return found

    def _language(self, program: Program, *, scripts: bool) -> Language:
        if scripts and program.language is None and {"build", "run"} & program.sources.keys():
            return _SCRIPTS
        language = self._config.languages[detect_language(program, self._config)]
        language = debug_language(language) if program.debug else language
        return replace(language, forks=True) if program.forks else language

    def _recipe(self, program: Program, language: Language, *, scripts: bool) -> Recipe:
        if language is _SCRIPTS:
            files = {**program.sources, **program.support}
            layout = Layout({name: read_content(each) for name, each in files.items()}, [], "")
        else:
            layout = lay_out(program, language)
        newer = language.newer_standard if scripts or program.from_package else None
        limits = self._config.compile_limits
        flags = (*language.extension_flags.get(Path(layout.entry).suffix.lower(), "").split(), *program.flags)
        return Recipe(language, self.toolchain(language), layout, limits, flags, newer, scripts)

    def check_syntax(self, executable: Executable, source: str | None = None) -> None:
        """Raises CompileError for a syntax error in an interpreted program's `source`, or in its entry."""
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
                "Set JUDGE_HOME to a folder on another disk."
            )
        raise CompileError("the source compiles to a library, not to a program with a main function")

    def _require_working(self, language: Language) -> None:
        """Raises SandboxError if the toolchain rejects even a correct program, as when it has no linker."""
        if language.example is None:
            return
        # A compile that another judge made under other inherited limits says nothing about this one.
        layout = lay_out(example_program(language, (time.time() // _TRUSTED_S, raise_limits())), language)
        limits = replace(OWN_LIMITS, time_s=max(self._config.compile_limits.time_s, _EXAMPLE_S))
        try:
            example = self._compiler.build(Recipe(language, self.toolchain(language), layout, limits))
            self._started_file(example)
            self._check_syntax(example)
        except CompileError as error:
            raise SandboxError(
                f"{language.name} does not work here, as it rejects a correct program: {error.output}"
            ) from None

    def preloadable(self, source: Path) -> Path | None:
        """The library that one of judge's own C files builds, or None if it cannot be built or preloaded."""
        layout = Layout({source.name: source.read_bytes()}, [source.name], "")
        try:
            recipe = Recipe(stack.LANGUAGE, self.toolchain(stack.LANGUAGE), layout, OWN_LIMITS)
            library = self._compiler.build(recipe).folder / stack.LIBRARY
        except (CompileError, MissingToolchain, OSError):
            return None
        return None if re.search("[ :]", str(library)) else library  # the loader splits LD_PRELOAD there

    def _check_syntax(self, executable: Executable) -> None:
        if command := executable.check_command(self._config.compile_limits):
            with self._sandbox.run(command) as run:
                if run.result.stop is None and run.result.exit_code != 0:
                    raise CompileError("the source has a syntax error", executable.as_known(run.stderr))


def example_program(language: Language, stamp: object) -> Program:
    """The language's own program that adds two numbers. A new `stamp` forces a fresh compile."""
    name = f"example{language.extensions[0]}"
    return Program(name, {name: (language.example or "").encode()}, {".stamp": str(stamp).encode()})


def _with_encoding_advice(error: CompileError, layout: Layout) -> CompileError:
    """Compilers name the bytes that they cannot read, but do not say what to do about them."""
    for name in layout.sources:
        try:
            decode(layout.files[name], storable(layout.renamed.get(name, name)))
        except UsageError as advice:
            return CompileError(str(error), f"{advice}\n{error.output}")
    return error


def _programs_in(value: object) -> Iterator[Program]:
    if isinstance(value, Program):
        yield value
    elif isinstance(value, Struct | dict):
        yield from _programs_in(tuple(value.values()) if isinstance(value, dict) else astuple(value))
    elif isinstance(value, tuple | list):
        for each in value:
            if each and isinstance(each, Struct | dict | tuple | list):
                yield from _programs_in(each)
