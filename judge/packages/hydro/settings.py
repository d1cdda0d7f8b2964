"""Hydro's config.yaml, or the older config.ini."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, field

from judge.errors import PackageError
from judge.model import Frozen
from judge.packages.findings import MAX_TESTS, is_number, read_small, read_small_text
from judge.yamlfile import YamlFile

Score = Annotated[float, Meta(ge=0, le=1e9)]
Rate = Annotated[float, Meta(ge=0, le=100)]


class Case(Frozen):
    input: str | None = None
    output: str | None = None
    time: str | None = None
    memory: str | None = None
    score: Score | None = None


class Subtask(Frozen):
    id: int | None = None
    type: Literal["min", "sum", "max"] = "min"
    score: Score | None = None
    time: str | None = None
    memory: str | None = None
    needs: tuple[int, ...] = field(name="if", default=())
    cases: tuple[Case, ...] = ()


class Source(Frozen):
    file: str
    lang: str | None = None


class Settings(Frozen):
    type: str = "default"
    sub_type: str = field(name="subType", default="")
    time: str | None = None
    memory: str | None = None
    filename: str | None = None
    checker_type: str = "default"
    checker: str | Source | None = None
    interactor: str | Source | None = None
    manager: str | Source | None = None
    validator: str | Source | None = None
    num_processes: Annotated[int, Meta(ge=1, le=32)] = 2
    multi_pass: int = 0
    user_extra_files: tuple[str, ...] = ()
    judge_extra_files: tuple[str, ...] = ()
    langs: tuple[str, ...] = ()
    time_limit_rate: dict[str, Rate] = {}
    memory_limit_rate: dict[str, Rate] = {}
    cases: tuple[Case, ...] = ()
    subtasks: tuple[Subtask, ...] = ()


class About(Frozen):
    """problem.yaml."""

    title: str | None = None
    tag: tuple[str, ...] | None = None
    difficulty: float | None = None
    content: str | None = None


def read_settings(folder: Path) -> tuple[Path, Settings]:
    """The file that holds them, which need not exist, and the settings."""
    for path in (folder / "config.yaml", folder / "config.yml"):
        if path.exists():
            file = YamlFile(path, read_small(path))
            if isinstance(file.data, dict):
                file.data = {key: value for key, value in file.data.items() if value}
            return path, file.convert(Settings)
    if (path := folder / "config.ini").exists():
        return path, _read_ini(path)
    return folder / "config.yaml", Settings()


def _read_ini(path: Path) -> Settings:
    """After the number of tests, each line is `input|output|seconds|score|KiB`."""
    count, *lines = read_small_text(path).strip().splitlines() or [""]
    if not (count.strip().isdecimal() and len(count) < 20 and int(count) <= min(len(lines), MAX_TESTS)):
        raise PackageError(f"{path}:1: expected the number of the tests that follow")
    subtasks = []
    for number, line in enumerate(lines[: int(count)], 2):
        input, output, time, score, memory, *_ = *(part.strip() for part in line.split("|")), "", "", "", ""
        if not (is_number(time) and is_number(score) and 0 <= float(score) <= 1e9):
            raise PackageError(f"{path}:{number}: expected input|output|seconds|score")
        case = Case(input, output, f"{time}s", f"{memory}k" if memory.isdecimal() else None)
        subtasks.append(Subtask(score=float(score), cases=(case,)))
    return Settings(subtasks=tuple(subtasks))
