"""Deep recursion where judge was started under a hard limit on the stack, as after `ulimit -s 8192`."""

import resource
from contextlib import suppress
from pathlib import Path

from judge.config import Language

SOURCE = Path(__file__).with_name("stack.c")
LIBRARY = "stack.so"
LANGUAGE = Language(
    name="Stack library",
    extensions=(".c",),
    executable="cc",
    compile=f"{{executable}} -O2 -shared -fPIC -pthread -o {LIBRARY} {{sources}} -ldl",
    run="{executable}",
)


def hard_limit_bytes() -> int | None:
    """None if there is no such limit, or this process is privileged and has now lifted it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    if hard == resource.RLIM_INFINITY:
        return None
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_STACK, (soft, resource.RLIM_INFINITY))
        return None
    return hard


def loads_libraries(program: Path) -> bool:
    """Whether it names the GNU loader, without which nothing can be preloaded."""
    with program.open("rb") as file:
        return b"/ld-linux" in file.read(4096)
