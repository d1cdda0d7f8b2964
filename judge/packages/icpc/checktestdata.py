"""Makes a program of a Checktestdata script.

The interpreter goes into the sandbox with the script, since even parsing `9^9^9` would take hours.
"""

from importlib.util import find_spec
from pathlib import Path

from judge.errors import PackageError, missing_extra
from judge.model import Convention, Program, Tool

SCRIPT = "validator.ctd"


def checktestdata_tool(program: Program) -> Tool:
    """`program` holds the script. Raises PackageError if it cannot be run."""
    scripts = [content for name, content in program.sources.items() if name.lower().endswith(".ctd")]
    if len(scripts) > 1:
        raise PackageError("its folder holds several Checktestdata scripts")
    if (found := find_spec("checktestdata")) is None or found.origin is None:
        raise PackageError(missing_extra("Checktestdata", "checktestdata"))
    library = Path(found.origin).parent
    modules = {f"checktestdata/{path.name}": path for path in sorted(library.glob("*.py"))}
    sources, support = {"main.py": library / "__main__.py"}, {**modules, SCRIPT: scripts[0]}
    interpreter = Program(program.name, sources, support, "python", "main.py", from_package=True)
    return Tool(interpreter, Convention.CHECKTESTDATA, (SCRIPT,))
