"""task.yaml. As in CMS, unknown keys are ignored, and some keys also have an older name."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from judge.errors import PackageError
from judge.model import Frozen
from judge.model.problem import Mebibytes, Seconds
from judge.packages.findings import MAX_TESTS
from judge.packages.formats import cms_settings_beside
from judge.packages.olympiad import Decimals, FileOrStream, Processes
from judge.packages.paths import require_followed
from judge.yamlfile import YamlFile

_TASK_MAKER = "task.yaml.orig"  # task-maker writes task.yaml from this file, which has other defaults


class Settings(Frozen):
    name: str | None = None
    nome_breve: str | None = None
    title: str | None = None
    nome: str | None = None
    primary_language: str = "it"
    time_limit: Seconds | None = None
    timeout: Seconds | None = None
    memory_limit: Mebibytes | None = None
    memlimit: Mebibytes | None = None
    infile: FileOrStream | None = "input.txt"
    outfile: FileOrStream | None = "output.txt"
    n_input: Annotated[int, Meta(ge=0, le=MAX_TESTS)] | None = None
    total_value: str = "100"
    score_type: str | None = None
    score_type_parameters: Any = None
    score_precision: Decimals | None = None
    output_only: bool = False
    output_only_testcases: Any = None
    output_optional_testcases: Any = None
    num_processes: Processes | None = None
    user_io: Literal["std_io", "fifo_io"] | None = None


def read_settings(folder: Path) -> tuple[Path, Settings]:
    """The settings, after the path of their file."""
    names = ("task.yaml",) if (folder / "gen/gen.toml").exists() else (_TASK_MAKER, "task.yaml")
    path = next((folder / name for name in names if (folder / name).exists()), None) or cms_settings_beside(
        folder
    )
    if path is None and any((folder / name).exists() for name in ("task.toml", "gen/gen.toml")):
        raise PackageError(
            f"{folder}: task-maker's task.toml and gen.toml are not supported; "
            "run task-maker first, which writes task.yaml, input/ and output/"
        )
    if path is None:
        raise PackageError(f"{folder / 'task.yaml'}: is missing, and a CMS task needs it")
    require_followed(path)
    file = YamlFile(path)
    if is_task_maker(path) and isinstance(file.data, dict):
        defaults = {"infile": "", "outfile": "", "user_io": "std_io", "primary_language": "en"}
        return path, file.convert(Settings, defaults | file.data)
    return path, file.convert(Settings)


def is_task_maker(settings_path: Path) -> bool:
    return settings_path.name == _TASK_MAKER
