"""Decides when a Python run may be forked from a started interpreter, and what that may have imported."""

import codecs
import re
import sys
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from judge.languages.executable import Executable
from judge.sandbox import Command

# Importing these prints nothing, opens nothing, and keeps nothing that is true of one process only.
# `random` seeds itself again in a fork.
_PRELOADABLE = frozenset(
    b"""__future__ array bisect cmath collections copy dataclasses datetime decimal enum fractions functools
    heapq itertools json math operator random re statistics string struct typing""".split()
)
_HEAD_BYTES = 4096
_DOCSTRING = re.compile(rb'"""[^\\]*?"""|' + rb"'''[^\\]*?'''")
_IMPORT = re.compile(rb"import +([\w., ]+)|from +([\w.]+) +import\b[\w,* ]+")
# Solutions often have these among their imports, and neither changes what an import does.
_HABIT = re.compile(
    rb"\w+ *= *(?:sys\.)?std(?:in|out)(?:\.buffer)?\.(?:readline|read|write)"
    rb"|(?:sys\.)?setrecursionlimit\((?:[1-9][\d_]{3,}|10 ?\*\* ?[3-9]|1 ?<< ?[12]\d)\)"
)


def allowing_fork(command: Command, executable: Executable) -> Command:
    """Marks the plain command for a script. Other options and variables may act while Python starts."""
    is_plain = (
        executable.language.warm_start
        and executable.language.compile is None
        and command.argv[:2] == (str(executable.toolchain.executable), "-B")
        and "".join(command.argv[2:3]).endswith(f"/{executable.entry}")
        and command.env.keys() <= {"PYTHONUTF8", "PYTHONHASHSEED"}
        and command.env.get("PYTHONHASHSEED", "").isdecimal()  # or else each run needs a seed of its own
    )
    if not is_plain:
        return command
    script = executable.folder / executable.entry
    has_others = any(content != script for content in executable.carried.values())
    return replace(command, preloads=() if has_others else _preloads(script))


@lru_cache(maxsize=256)  # a build never changes
def _preloads(script: Path) -> tuple[str, ...]:
    name = script.stem
    if name in sys.stdlib_module_names or name == "org" or len(list(script.parent.iterdir())) > 1:
        return ()  # one of its files may take the place of a standard module; `copy` tries `org`
    with script.open("rb") as source:
        head = source.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
    return tuple(sorted(each.decode() for each in _leading_imports(head) & _PRELOADABLE))


def _leading_imports(head: bytes) -> set[bytes]:
    """What it imports before it does anything else, and so before it can change how imports behave."""
    names: set[bytes] = set()
    for line in _DOCSTRING.sub(b"", head, count=1).splitlines()[:-1]:
        for statement in filter(bytes.strip, re.split(rb"; *", line.partition(b"#")[0].rstrip())):
            if match := _IMPORT.fullmatch(statement):
                names.update(each.strip().partition(b" ")[0] for each in (match[1] or match[2]).split(b","))
            elif not _HABIT.fullmatch(statement):
                return names
    return names
