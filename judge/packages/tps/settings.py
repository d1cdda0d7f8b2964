"""The JSON files of a TPS task, in a repository and in its export for CMS. Unknown keys are ignored."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from judge.errors import PackageError
from judge.model import Frozen
from judge.model.problem import Seconds
from judge.packages.findings import read_small_text
from judge.packages.olympiad import Decimals, FileOrStream, Processes

T = TypeVar("T")

MAX_JSON_CHARACTERS = 4 << 20
MAX_JSON_DEPTH = 32

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
_Points = Annotated[float, Meta(ge=0, le=1e9)]


class Settings(Frozen):
    """problem.json. An export has `task_type` for `type`, `code` for `name`, and `name` for `title`."""

    name: str | None = None
    code: str | None = None
    title: str | None = None
    type: str | None = None
    task_type: str | None = None
    time_limit: Seconds | None = None
    memory_limit: Annotated[float, Meta(gt=0)] | None = None  # MiB, or bytes in an export
    score_precision: Decimals | None = None
    has_grader: bool | None = None
    has_manager: bool | None = None
    has_checker: bool | None = None
    grader_name: Annotated[str, Meta(pattern=r"^\w{1,100}\Z")] = "grader"
    num_processes: Processes | None = None
    user_io: Literal["std_io", "fifo_io"] | None = None
    # CMS's parameters of the task's type, as a map or as JSON text. The latest exports have a list.
    type_params: Any = None
    task_type_params: Any = None
    task_type_parameters: Any = None


class SubtaskSettings(Frozen):
    score: _Points
    index: int = 0
    validators: list[str] = []
    testcases: list[str] = []  # in an export


class Subtasks(Frozen):
    subtasks: dict[str, SubtaskSettings]
    global_validators: list[str] = []
    subtask_sensitive_validators: list[str] = []


class Declared(Frozen):
    """What solutions.json says of one solution."""

    verdict: str
    exceptions: dict[str, str] = msgspec.field(default={}, name="except")  # by subtask


def read_json(path: Path, kind: type[T]) -> T:
    return parse_json(read_small_text(path), kind, path)


def parse_json(text: str, kind: type[T], path: Path) -> T:
    if len(text) > MAX_JSON_CHARACTERS:
        raise PackageError(f"{path}: a JSON file may be at most {MAX_JSON_CHARACTERS >> 20} MiB")
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_JSON_DEPTH:
            raise PackageError(f"{path}: JSON may be nested at most {MAX_JSON_DEPTH} levels deep")
    try:
        return msgspec.json.decode(text, type=kind, strict=False)
    except msgspec.DecodeError as error:
        raise PackageError(f"{path}: {error}") from None


def _by_name(settings: Settings, path: Path) -> dict[str, Any]:
    """CMS's parameters by their short names, such as `num_processes`."""
    given = settings.task_type_parameters or settings.task_type_params or settings.type_params or {}
    if isinstance(given, str):
        given = parse_json(given, object, path)
    match given:
        case dict():
            return {
                re.sub("^task_type_parameters_[A-Za-z]+_", "", key): value for key, value in given.items()
            }
        case [compilation, [input, output], _]:
            return {"compilation": compilation, "io_0_inputfile": input, "io_1_outputfile": output}
        case [processes, compilation, user_io]:
            return {"num_processes": processes, "compilation": compilation, "user_io": user_io}
        case [] | [_]:
            return {}
    raise PackageError(f"{path}: the parameters of the task's type are in no known form")


class TypeParameters(Frozen):
    compilation: Literal["alone", "grader", "stub"] | None = None
    io_0_inputfile: FileOrStream = ""
    io_1_outputfile: FileOrStream = ""
    num_processes: Processes | None = None
    user_io: Literal["std_io", "fifo_io"] | None = None


def read_type_parameters(settings: Settings, path: Path) -> TypeParameters:
    try:
        return msgspec.convert(_by_name(settings, path), TypeParameters, strict=False)
    except msgspec.ValidationError as error:
        raise PackageError(f"{path}: in the parameters of the task's type: {error}") from None
