"""A built program, and the sandbox commands that run it."""

import re
import shlex
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from judge.config import PLACEHOLDER, Language
from judge.folders import bundled_folder, cache_folder, data_folder
from judge.languages.toolchain import Toolchain
from judge.model import MIB, Content, Frozen, Limits
from judge.naming import storable
from judge.sandbox import Command, Profile

_MAX_STACK_MIB = 1024  # runtimes refuse more
_CARRIED = ".program"  # the subfolder of the working folder that a one-file script is copied to
_CARRIED_PATH = re.compile(r"""(?:(?:file://)?/[^"'():\n]{0,300}?)?\.program/""")
# The sandbox's working folder, which a compiler puts into the paths of a program's debugging information.
_COMPILED_IN = re.compile(r"/tmp/\.judge/|(?<!\S)/\S{0,300}?/judge-run-\w+/")
_words = lru_cache(shlex.split)


def fill(text: str, values: Mapping[str, str]) -> str:
    """Replaces placeholders such as `{entry}` and `{memory_mib/4}`. Unknown ones are left as they are."""

    def value(match: re.Match[str]) -> str:
        name, operator, number = match.groups()
        if not operator or not values.get(name, "").isdecimal():
            return values.get(name, match[0])
        size = int(values[name])
        return str(size * int(number) if operator == "*" else max(size // int(number), 1))

    return PLACEHOLDER.sub(value, text) if "{" in text else text


def own_folders() -> tuple[Path, ...]:
    """judge's folders, which hold answers and others' sources. They are hidden even inside /usr."""
    return cache_folder(), data_folder(), bundled_folder()


def sandbox_command(
    template: str,
    language: Language,
    toolchain: Toolchain,
    limits: Limits,
    profile: Profile,
    folders: Mapping[str, Path],
    values: Mapping[str, str],
    lists: Mapping[str, Sequence[str]],
) -> Command:
    """Fills in a command of config.yaml. It is split into words first, so no name can add an argument."""
    values = {
        "executable": str(toolchain.executable),
        "bin": str(toolchain.bin),
        "runtime_bin": str(toolchain.runtime_bin or toolchain.bin),
        "memory_mib": str(limits.memory_mib),
        "heap_mib": str(max(limits.memory_mib - language.runtime_mib, limits.memory_mib // 4, 1)),
        "stack_mib": str(min(limits.memory_mib, _MAX_STACK_MIB)),
        **{name: str(folder) for name, folder in folders.items()},
        **values,
    }
    argv: list[str] = []
    for word in _words(template):
        argv += lists[word] if word in lists else [fill(word, values)]
    return Command(
        tuple(argv),
        cpu_s=limits.time_s,
        wall_s=limits.wall_s,
        memory_bytes=limits.memory_mib * MIB,
        output_bytes=limits.output_mib * MIB,
        profile=profile,
        threads=language.threads if profile is Profile.SOLUTION else max(language.threads, 256),
        env={name: fill(value, values) for name, value in language.env.items()},
        readable=(*toolchain.readable, *folders.values()),
    )


class Executable(Frozen):
    language: Language
    toolchain: Toolchain
    folder: Path  # in the cache: the sources, and whatever the compiler made
    entry: str
    renamed: dict[str, str] = {}  # maps a file's name in `folder` to the name that its author gave it
    compile_output: str = ""
    main_class: str = ""
    sources: tuple[str, ...] = ()
    stack_library: Path | None = None  # see stack.py
    carried: Mapping[str, Content] = {}  # see `as_carried`
    stack_mib: int | None = None  # see `with_small_stack`
    small_stacks_library: Path | None = None
    prebuilt: Path | None = None  # what the language's `prebuild` made, if it worked and runs use it

    def command(self, limits: Limits, args: Sequence[str] = (), *, forks: bool = False) -> Command:
        command = self._command(self.language.run + " {args}", limits, args, forks or self.language.forks)
        libraries = list(filter(None, (self.stack_library, self.small_stacks_library)))
        if not libraries:
            return command
        env = {
            "LD_PRELOAD": ":".join(map(str, libraries)),
            "JUDGE_STACK_MIB": str(self.stack_mib or limits.memory_mib),
        }
        return replace(
            command,
            env={**env, **command.env},
            readable=(*command.readable, *(each.parent for each in libraries)),
            threads=command.threads + 1,
        )

    def files(self) -> dict[str, Path]:
        """The program's files, under the names that its author gave them, and what the compiler made."""
        return {
            self.renamed.get(name, name): path
            for name, path in self._stored().items()
            if not name.startswith(".") and name not in self.language.files
        }

    def as_carried(self, sources: Mapping[str, Content] = {}) -> "Executable":
        """If it is a one-file script, makes each run copy it in, instead of reading it from the cache.

        All such programs then see the same folders, and share one launcher. Starting a launcher for each
        program would cost more than a short test does.
        An interpreted program is also copied if there are `sources` to add to it, or to replace its own.
        """
        if self.language.compile is not None:
            return self
        stored = self._stored()
        return replace(self, carried={**stored, **sources}) if sources or len(stored) == 1 else self

    def with_larger_heap(self) -> "Executable":
        """Sets less memory aside for the runtime. More data fits, but garbage may pass the memory limit."""
        return replace(self, language=replace(self.language, runtime_mib=self.language.runtime_mib // 2))

    def with_small_stack(self, stack_mib: int, library: Path | None) -> "Executable":
        """Makes deep recursion overflow the stack before it reaches the memory limit.

        `library` is that of small_stacks.c, which does the same for a thread that asks for its own size.
        """
        run = self.language.recursion_probe or self.language.run
        run = f"""/bin/sh -c 'ulimit -S -s {stack_mib * 1024}; exec "$@"' sh {run}"""
        return replace(
            self, language=replace(self.language, run=run), stack_mib=stack_mib, small_stacks_library=library
        )

    def check_command(self, limits: Limits) -> Command | None:
        """The language's syntax check, if it has one."""
        return self._command(self.language.check, limits, (), True) if self.language.check else None

    def _stored(self) -> dict[str, Path]:
        paths = filter(Path.is_file, sorted(self.folder.rglob("*")))
        return {path.relative_to(self.folder).as_posix(): path for path in paths}

    def _command(self, template: str, limits: Limits, args: Sequence[str], forks: bool) -> Command:
        profile = Profile.FORKING if forks else Profile.SOLUTION
        folders, values = {"build": self.folder}, {"entry": self.entry, "main_class": self.main_class}
        if self.stack_mib:
            values["stack_mib"] = str(min(self.stack_mib, _MAX_STACK_MIB // 2))
        if self.carried:
            folders, values = {}, {**values, "build": _CARRIED}
        if self.prebuilt:
            folders["prebuilt"] = self.prebuilt
        elif "{prebuilt}" in template:
            template = shlex.join(word for word in _words(template) if "{prebuilt}" not in word)
        command = sandbox_command(
            template, self.language, self.toolchain, limits, profile, folders, values, {"{args}": args}
        )
        files = {f"{_CARRIED}/{name}": content for name, content in self.carried.items()}
        return replace(command, files=files) if self.carried else command

    def as_known(self, printed: bytes) -> str:
        """What the program printed, with its files named as their author knows them."""
        text = printed.decode(errors="replace")
        text = text.replace(f"{self.folder.as_uri()}/", "").replace(f"{self.folder}/", "")
        return restore_names(_COMPILED_IN.sub("", _CARRIED_PATH.sub("", text)), self.renamed)


def restore_names(text: str, renamed: Mapping[str, str]) -> str:
    """Puts back, in a compiler's or runtime's message, the file names that the author used."""
    if not renamed:
        return text
    built = "|".join(map(re.escape, renamed))
    return re.sub(rf"(?<![\w/.-])(?:\./)?({built})\b", lambda match: storable(renamed[match[1]]), text)
