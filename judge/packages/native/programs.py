"""A package's programs: its tools, its reference solutions, and files that it adds to submissions."""

import re
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import suggestion
from judge.languages.sources import sources_in
from judge.model import Expectation, Program, Solution, Verdict
from judge.packages.findings import HEADER_SUFFIXES, MUST_FAIL, MUST_PASS
from judge.packages.native.package import Package
from judge.packages.paths import files_below, is_whole
from judge.yamlfile import Keys

# Notes, and what compilers and editors leave beside a solution.
_NOT_A_SOLUTION = re.compile(r"[^.]*|a\.out|.*(~|\.(md|exe|o|class|bak))", re.IGNORECASE)

_EXPECTATIONS = {
    "accepted": MUST_PASS,
    **{
        folder: Expectation(frozenset({Verdict.AC, verdict}), frozenset({verdict}))
        for folder, verdict in {
            "wrong_answer": Verdict.WA,
            "time_limit_exceeded": Verdict.TLE,
            "memory_limit_exceeded": Verdict.MLE,
            "output_limit_exceeded": Verdict.OLE,
            "run_time_error": Verdict.RTE,
        }.items()
    },
    "partially_accepted": MUST_FAIL,
    "rejected": MUST_FAIL,
}


def load_solutions(package: Package) -> tuple[tuple[Solution, ...], Program | None]:
    """The reference solutions, and the main one."""
    spec = package.spec
    folder = package.path(("solutions",), spec.solutions) if spec.solutions else package.folder / "solutions"
    solutions: dict[str, Solution] = {}
    for name, file in files_below(folder, needed=()).items() if folder else ():
        kind, *rest = name.split("/")
        if folder and not is_whole(folder.joinpath(kind, *rest[:1])):
            continue
        if not rest or (len(rest) == 1 and _NOT_A_SOLUTION.fullmatch(file.name) and not spec.output_only):
            continue
        if kind not in _EXPECTATIONS:
            hint = suggestion(kind, _EXPECTATIONS) or f" Use one of {', '.join(_EXPECTATIONS)}."
            package.faults.append(f"{folder}/{kind}: this is not the name of an expected verdict.{hint}")
            continue
        key = f"{kind}/{rest[0]}"
        earlier = solutions[key].program.sources if key in solutions else {}
        program = Program(key, {**earlier, "/".join(rest[1:] or rest): file})
        solutions[key] = Solution(program, (_EXPECTATIONS[kind],))
    for name, value in spec.scores.items():
        score = package.points(("scores", name), value)
        if solution := _named(package, solutions, ("scores", name), name):
            rule = replace(solution.expectations[0], score=(score, score))
            solutions[name] = replace(solution, expectations=(rule,))
    if spec.main_solution:
        main = _named(package, solutions, ("main_solution",), spec.main_solution)
    else:
        accepted = [each for each in solutions.values() if each.is_accepted and not spec.output_only]
        main = min(accepted, key=lambda each: _main_preference(each.program, package.config), default=None)
    return tuple(solutions.values()), main.program if main else None


def _main_preference(program: Program, config: Config) -> tuple[bool, ...]:
    path = Path(program.name)
    is_code = any(map(config.is_code, program.sources))
    used = (each for each in config.languages.values() if sources_in(each, program.sources))
    return (
        not is_code,
        not any(each.seems_installed() for each in used),
        path.stem.lower() != "main",
        path.suffix != ".py",
    )


def _named(package: Package, solutions: dict[str, Solution], keys: Keys, name: str) -> Solution | None:
    if name not in solutions:
        package.fault(keys, f"the solutions folder has no {name}.{suggestion(name, solutions)}")
    return solutions.get(name)


def load_included(package: Package) -> dict[str, Program]:
    included = {}
    for language, relative in package.spec.include.items():
        check_language(package, ("include", language), [*package.config.languages, "default"])
        if path := package.path(("include", language), relative):
            files = files_below(path) if path.is_dir() else {path.name: path}
            headers = {name: file for name, file in files.items() if name.endswith(HEADER_SUFFIXES)}
            sources = {name: file for name, file in files.items() if name not in headers}
            included[language] = Program(relative, sources, headers)
    return included


def check_language(package: Package, keys: Keys, known: list[str]) -> None:
    """Warns of an unknown language id. It may be a typing mistake, or a language of another machine."""
    name = str(keys[-1])
    if name not in known:
        package.warnings.append(package.locate(keys, f"no language has this id.{suggestion(name, known)}"))
