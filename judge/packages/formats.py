"""The package formats, and how each is recognised.

To add a format, write a module in `judge.packages` with `load(path, config) -> Problem`, and name it in
FORMATS. The first format that matches a path is the one used.
"""

import codecs
import os
import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path

from judge.config import Config
from judge.errors import PackageError
from judge.model import Frozen, Problem

Matcher = Callable[[Path], bool]
CMS_ECHO = Path(__file__).parent / "cms/generator.sh"


class PackageFormat(Frozen):
    name: str  # as in `Problem.format`
    matches: Matcher  # gets a folder, or a file that is not a zip
    module: str | None = None  # imported on first use. A format without one is refused by its name
    editable: bool = False  # judge may write tests and hashes into the package
    has_solutions: bool = True  # a package is expected to bring an accepted solution
    has_examples: bool = False  # a package may bring valid and invalid examples for its validators
    sorts_solutions: bool = False  # a solution's folder says which verdict it should get
    requires_lf: bool = False  # the format forbids CRLF, which other judges pass on to solutions
    shares_tests: bool = False  # one test can be in several groups, so a copy of a test is a mistake
    checks_without_answer: bool = False  # a checker program works on a test that has no answer
    holds_many: bool = False  # one file holds many problems, and `FILE#N` names one

    def load(self, path: Path, config: Config) -> Problem:
        if self.module is None:
            raise PackageError(
                f"{path}: this is a {self.name} package, and that format is not supported; "
                "describe its tests in a problem.yaml, or export it as an ICPC or Polygon package"
            )
        problem: Problem = import_module(f"judge.packages.{self.module}").load(path, config)
        return problem


def detect_format(path: Path) -> PackageFormat | None:
    """The format whose marker files are at `path`. A plain folder of tests has none."""
    return next((each for each in FORMATS if each.matches(path)), None)


def format_of(problem: Problem) -> PackageFormat:
    return next((each for each in FORMATS if each.name == problem.format), PLAIN)


def contains(file: Path, pattern: str) -> bool:
    """Whether the pattern is found near the start of the file. `^` matches at each line."""
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return bool(re.search(pattern.encode(), stream.read(1 << 16).removeprefix(codecs.BOM_UTF8), re.M))


def _key(names: str) -> str:
    """The pattern of a top-level YAML key."""
    return rf"(^|\A\{{\s*)[\"']?({names})[\"']? *:"


def _has(*names: str, containing: str | None = None) -> Matcher:
    """Matches a folder that has one of these files. `containing` tells apart names that many tools use."""
    if containing is None:
        return lambda folder: any(_present(folder, names))
    return lambda folder: any(contains(file, containing) for file in _present(folder, names))


def _present(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """Every run looks for some fifty files that are absent, which is slow with pathlib."""
    return (folder / name for name in names if os.access(f"{folder}/{name}", os.F_OK))


_ICPC_FOLDERS = (
    "data/secret", "data/sample", "problem_statement", "submissions", "input_validators",
    "input_format_validators",
)  # fmt: skip
_NATIVE_KEYS = (
    "title|time_limits?|memory_limit|output_limit|checker|tolerance|ignore_case|validator|generator|visualiser"
    "|solutions|main_solution|scores|constraints|tests|points|groups|unjudged_samples|interactor|passes"
    "|input_file|output_file|accepts_text|output_only|include|open_to_hacks|unit_tests"
    "|summary|tags|difficulty"
)


def _is_icpc(folder: Path) -> bool:
    """ICPC and judge's own format both use problem.yaml, so its keys and the folders beside it decide."""
    file = folder / "problem.yaml"
    if not file.is_file():
        is_other = _has("problem.xml", "info.toml")
        return _has("domjudge-problem.ini", "data/secret")(folder) and not is_other(folder)
    has_key = contains(file, _key("problem_format_version|validation|limits|uuid"))
    signs = has_key + _has(*_ICPC_FOLDERS)(folder)
    if signs and contains(file, _key("name")):  # without another sign, `name` may be a slip for `title`
        return True
    return signs > contains(file, _key(_NATIVE_KEYS) + "|^scoring *: *(each|all)")


def _is_hydro(folder: Path) -> bool:
    if _has("problem.yaml", "problem.xml", "info.toml")(folder):
        is_exported = _has("problem.yaml")(folder) and _has("testdata/config.yaml")(folder)
        return is_exported or contains(folder / "problem.yaml", _key("pid|nSubmit"))
    keys = _key("time|memory|subtasks|cases|checker|checker_type|interactor|filename|user_extra_files")
    keys += "|^type *: *(default|interactive|communication|submit_answer|objective|remote_judge)"
    return (
        _has("testdata/config.yaml")(folder)
        or _has("config.yaml", "config.yml", containing=keys)(folder)
        or contains(folder / "config.ini", r"\A\s*\d+\s+[^|\n]+\|")
    )


def cms_settings_beside(folder: Path) -> Path | None:
    """Old CMS contests keep the settings of the task NAME in NAME.yaml, beside its folder."""
    path = folder.absolute().parent / f"{folder.name}.yaml"
    is_old = (
        not (folder / "task.yaml").exists() and _has("input", "gen/GEN")(folder) and not path.is_symlink()
    )
    return path if is_old and contains(path, _key("n_input|timeout|time_limit|nome_breve")) else None


def _is_cms(folder: Path) -> bool:
    return _has("task.yaml", "task.yaml.orig", "task.toml", "gen/GEN", "gen/cases.gen")(folder) or bool(
        cms_settings_beside(folder)
    )


def _is_sinol(folder: Path) -> bool:
    keys = _key(r"sinol_\w+|time_limits?|memory_limits?|scores|override_limits|extra_compilation_\w+")
    return contains(folder / "config.yml", keys) or all((folder / each).is_dir() for each in ("in", "prog"))


def _is_syzoj(folder: Path) -> bool:
    keys = _key("subtasks|inputFile|specialJudge|interactor|extraSourceFiles")
    return contains(folder / "data.yml", keys) or any(folder.glob("spj_*.*"))


def fps_files(path: Path) -> list[Path]:
    """One XML file holds many problems. It is given itself, or lies in a folder or a zip."""
    files = [path] if path.suffix.lower() == ".xml" else path.glob("*.xml")
    return [file for file in files if contains(file, r"<fps[\s>]")]


PLAIN = PackageFormat("plain", Path.is_dir, "plain", has_solutions=False)
FORMATS = (
    PackageFormat("icpc", _is_icpc, "icpc", has_examples=True, sorts_solutions=True, requires_lf=True),
    PackageFormat("Hydro", _is_hydro, "hydro", has_solutions=False),
    PackageFormat(
        "native",
        _has("problem.yaml"),
        "native",
        editable=True,
        sorts_solutions=True,
        shares_tests=True,
        checks_without_answer=True,
    ),
    PackageFormat("FPS", lambda path: bool(fps_files(path)), "fps", has_solutions=False, holds_many=True),
    PackageFormat("polygon", _has("problem.xml"), "polygon"),
    PackageFormat("library-checker", _has("info.toml"), "library_checker"),
    PackageFormat("DMOJ", _has("init.yml"), "dmoj", has_solutions=False),
    PackageFormat("CMS", _is_cms, "cms", has_solutions=False),
    PackageFormat("QDUOJ", _has("problem.json", "info", containing='"(test_case_score|test_cases)"')),
    PackageFormat(
        "TPS", _has("problem.json", "subtasks.json", containing='"(time_limit|subtasks|task_type)"'), "tps"
    ),
    PackageFormat("UOJ", _has("problem.conf"), "uoj", has_solutions=False),
    PackageFormat("SYZOJ", _is_syzoj),
    PackageFormat("sinol", _is_sinol),
    PackageFormat("Luogu", _has("config.yml", containing=r"\b(timeLimit|memoryLimit|subtaskId) *:")),
    PackageFormat("HUSTOJ", _has("spj", "spj.c", "spj.cc", "tpj.cc", "upj.cc")),
    PackageFormat("ejudge", _has("problem.cfg")),
    PackageFormat("BOCA", _has("description/problem.info")),
    PackageFormat("omegaUp", _has("settings.json", "settings.distrib.json", containing='"TimeLimit"')),
    PackageFormat("Themis", _has("Settings.cfg")),
    PackageFormat(
        "Rime", _has("PROBLEM", "TESTSET", containing=r"^(problem|\w+_(judge|generator|validator))\(")
    ),
    PackageFormat("tcframe", _has("spec.cpp", containing="<tcframe/")),
)
