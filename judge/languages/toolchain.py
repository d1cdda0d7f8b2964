"""Finds a language's compiler or interpreter, and the folders that it needs in the sandbox."""

import os
import re
import shlex
import shutil
import sys
import time
from pathlib import Path

from msgspec.structs import replace

from judge.cache import cached, digest
from judge.config import Language
from judge.errors import UsageError
from judge.folders import cache_folder
from judge.model import Frozen

BASE_PYTHON = "base-python"
_BASE = "base-"  # `base-NAME` means the Python interpreter NAME without its installed packages
_LOCATE_TIMEOUT_S = 60


class MissingToolchain(UsageError):
    """This machine cannot run the language."""


class NotInstalled(MissingToolchain):
    """The language's compiler or interpreter was not found at all."""


class Toolchain(Frozen):
    executable: Path
    readable: tuple[Path, ...]
    identity: str  # changes when the executable is replaced
    bin: Path  # where the executable really lies, beside the other programs of its version
    prefixes: tuple[Path, ...]  # the installations whose packages it uses: each holds a `bin` folder
    runtime_bin: Path | None = None  # the `bin` of the language that runs its programs

    def running_on(self, runtime: "Toolchain") -> "Toolchain":
        readable, identity = (*self.readable, *runtime.readable), digest(self.identity, runtime.identity)
        return replace(self, readable=readable, identity=identity, runtime_bin=runtime.bin)


def find_toolchain(language: Language) -> Toolchain:
    if os.pathsep in str(cache_folder()):  # runtimes split their search paths there
        raise MissingToolchain(
            f"programs cannot run from {cache_folder()}, as its path has a '{os.pathsep}'. "
            "Set JUDGE_HOME to another folder."
        )
    if language.executable == BASE_PYTHON:
        executable = _base_python()
        extra = [Path(sys.base_prefix), Path(sys.base_exec_prefix)]
    elif language.executable.startswith(_BASE):
        interpreter = _on_path(language, language.executable.removeprefix(_BASE))
        executable, extra = _without_packages(interpreter.resolve()), []
    else:
        executable, extra = _on_path(language, language.executable), []
    folders = [*map(_installation, _link_chain(executable)), *extra]
    folders += [Path(expand_home(each)) for each in language.readable]
    readable = tuple(dict.fromkeys(folder for folder in folders if folder.exists()))
    real = executable.resolve()
    prefixes = [executable] if _is_closed_environment(executable.parent.parent) else [executable, real]
    return Toolchain(
        executable, readable, _identity(real), real.parent, tuple(each.parent.parent for each in prefixes)
    )


def _is_closed_environment(prefix: Path) -> bool:
    """Whether it is a Python virtual environment that does not see its interpreter's own packages."""
    settings = prefix / "pyvenv.cfg"
    return settings.is_file() and b"include-system-site-packages = false" in settings.read_bytes()


def _base_python() -> Path:
    """An empty virtual environment hides every installed package, judge's own included."""

    def make(folder: Path) -> None:
        import venv

        venv.create(folder, symlinks=True)

    return cached("toolchains", digest(_identity(Path(sys.executable))), make) / "bin" / "python"


def _without_packages(interpreter: Path) -> Path:
    """Makes an empty virtual environment by hand, since the interpreter may lack the `venv` module."""

    def make(folder: Path) -> None:
        settings = f"home = {interpreter.parent}\ninclude-system-site-packages = false\n"
        (folder / "pyvenv.cfg").write_bytes(os.fsencode(settings))
        (folder / "bin").mkdir()
        (folder / "bin" / interpreter.name).symlink_to(interpreter)

    return cached("toolchains", digest(_BASE, _identity(interpreter)), make) / "bin" / interpreter.name


def expand_home(path: str) -> str:
    """Expands "~". Path.expanduser would drop a leading "./", and fail for a user who has no home."""
    return os.path.expanduser(path)  # noqa: PTH111


def _on_path(language: Language, name: str) -> Path:
    found = shutil.which(expand_home(name))
    if found is None and "/" in name:
        raise NotInstalled(
            f"{language.name} needs '{name}', which is not a program: correct it in config.yaml"
        )
    if found is None:
        how = f"install it ({language.install})" if language.install else "install it"
        raise NotInstalled(
            f"{language.name} needs '{name}', which was not found: {how}, or give its path in config.yaml"
        )
    path = Path(found).absolute()
    path = path.parent.resolve() / path.name
    # A name found on PATH may be a shim: a stand-in that a version manager such as rustup installs.
    # A shim cannot run in the sandbox. A path that the user gave is used as it is.
    if language.locate and "/" not in name:
        return _behind_shim(path, language.locate, language.locate_pattern)
    return path


def _behind_shim(shim: Path, arguments: str, pattern: str | None) -> Path:
    """Finds the real program, which `arguments` make print its path or the folder that holds its `bin`."""

    def ask(folder: Path) -> None:
        import subprocess

        try:
            done = subprocess.run(
                [shim, *shlex.split(arguments)],
                capture_output=True,
                check=True,
                cwd="/",  # a settings file in the current folder could make the shim run any program
                stdin=subprocess.DEVNULL,
                timeout=_LOCATE_TIMEOUT_S,
            )
        except (OSError, subprocess.SubprocessError) as error:
            said = getattr(error, "stderr", None) or getattr(error, "stdout", None) or str(error)
            raise MissingToolchain(f"{shim} does not work: {os.fsdecode(said).strip()}") from None
        printed = done.stdout
        if pattern:
            match = re.search(pattern, os.fsdecode(done.stdout + done.stderr), re.MULTILINE)
            printed = os.fsencode(match["path"] if match else shim)
        (folder / "path").write_bytes(printed.strip())

    # Which version a shim leads to can change at any time, so the answer is kept for an hour only.
    key = digest(os.fsencode(shim), _identity(shim), arguments, pattern, time.time() // 3600)
    real = Path(os.fsdecode((cached("toolchains", key, ask) / "path").read_bytes()))
    if real.is_dir():
        real = real / "bin" / shim.name
        real = real if real.is_file() else shim  # some distributions keep the program apart from its files
    if not real.is_file():
        raise MissingToolchain(f"{shim} says that it lives in {real}, which does not exist")
    return real


def _link_chain(path: Path) -> list[Path]:
    chain = [path]
    while chain[-1].is_symlink():
        target = chain[-1].parent / chain[-1].readlink()
        chain.append(Path(os.path.normpath(target)))
    return [*chain, path.resolve()]


def _installation(executable: Path) -> Path:
    """The folder that a run needs for `executable`. It is never a whole home folder, or the root."""
    if executable.parent.name != "bin":
        return executable
    prefix = executable.parent.parent
    home = Path(expand_home("~")).absolute()
    return executable.parent if home.is_relative_to(prefix) or prefix == home / ".local" else prefix


def _identity(executable: Path) -> str:
    real = executable.resolve()
    status = real.stat()
    return digest(os.fsencode(real), status.st_size, status.st_mtime_ns)
