"""judge's own versions of other sites' built-in checkers, and the stand-in for DMOJ's Python package.

The other modules here are never imported by judge. They run in the sandbox, as programs of the Python
convention, and go into exports. So they need only the standard library of Python 3.9.
"""

from collections.abc import Mapping
from pathlib import Path

from judge.model import Checker, Comparison, Content, Convention, Program, StandardChecker, Tool

_TOKENS = StandardChecker()
# testlib's stock checkers, where a standard checker decides alike.
_STANDARD = {
    **dict.fromkeys(("ncmp", "wcmp", "hcmp", "caseicmp", "casencmp", "casewcmp"), _TOKENS),
    **{f"rcmp{n}": StandardChecker(Comparison.TOKENS, False, 10.0**-n, 10.0**-n) for n in (4, 6, 9)},
    "rncmp": StandardChecker(absolute_tolerance=1.5e-5),
    "nyesno": StandardChecker(ignore_case=True),
    "lcmp": StandardChecker(Comparison.LINE_TOKENS),
}
_HOSTED = ("acmp", "bcmp", "dcmp", "fcmp", "icmp", "rcmp", "uncmp", "yesno")
STOCK_NAMES = tuple(sorted((*_STANDARD, *_HOSTED)))


def stock_checker(name: str) -> Checker:
    """One of STOCK_NAMES, or Hydro's `strict`."""
    return _STANDARD.get(name) or hosted_tool(name, ("stock",), "own_check", name)


def hosted_tool(
    name: str,
    modules: tuple[str, ...],
    hook: str,
    settings: object,
    support: Mapping[str, Content] = {},
    *,
    gives_scores: bool = False,
) -> Tool:
    """A program whose `hook` calls that of the first of `modules`, with `settings` as its first argument."""
    main = (
        "# Partial scores are possible.\n" * gives_scores  # `judge export` looks for the first word
        + f"import functools\nfrom math import inf, nan\nimport {modules[0]}\n"
        + f"{hook} = functools.partial({modules[0]}.{hook}, {settings!a})\n"
    )
    files = {f"{each}.py": Path(__file__).with_name(f"{each}.py").read_bytes() for each in modules}
    program = Program(name, {"main.py": main.encode()}, {**files, **support}, "python", "main.py")
    return Tool(program, Convention.PYTHON)
