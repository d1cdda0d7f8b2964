"""Allows deep recursion when judge was started under a hard limit on the stack, as after `ulimit -s 8192`.

Each program then preloads the library of stack.c, which runs its `main` on a larger stack.
"""

import resource
from contextlib import suppress
from pathlib import Path

from judge.config import Language

SOURCE = Path(__file__).with_name("stack.c")
SMALL_STACKS = SOURCE.with_name("small_stacks.c")  # see `Executable.with_small_stack`
LIBRARY = "stack.so"
LANGUAGE = Language(
    name="Stack library",
    extensions=(".c",),
    executable="cc",
    compile=f"{{executable}} -O2 -shared -fPIC -pthread -o {LIBRARY} {{sources}} -ldl",
    run="{executable}",
)


def hard_limit_bytes() -> int | None:
    """The hard limit on the stack, or None. A privileged process lifts the limit here, and gets None."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    if hard == resource.RLIM_INFINITY:
        return None
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_STACK, (soft, resource.RLIM_INFINITY))
        return None
    return hard


def loads_libraries(program: Path) -> bool:
    """Whether the program uses glibc's dynamic loader. No other program can preload the library."""
    with suppress(OSError), program.open("rb") as file:
        return b"/ld-linux" in file.read(4096)
    return False
