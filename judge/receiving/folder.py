"""Writes a received problem as a package. No file that exists is ever changed."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

import yaml

from judge.config import Config, own_parents
from judge.errors import PackageError
from judge.folders import config_folder
from judge.model import Frozen
from judge.naming import tidy
from judge.packages.companion import Task
from judge.yamlfile import YamlFile

_NAME_BYTES = 60
_TEXT_CHARACTERS = 300
_INTERACTIVE = (
    "# This problem is interactive, so its samples are not tests. To judge it, write interactor.py or name\n"
    "# another interactor here, and put its inputs in 1.in, 2.in and so on. To play the judge yourself, use\n"
    "# `judge exec`.\n"
    "# interactor: interactor.cpp\n"
)


class Received(Frozen):
    task: Task
    folder: Path
    is_new: bool  # otherwise the folder was there from an earlier time
    sources: tuple[Path, ...]  # one for each template
    notes: tuple[str, ...]


def find_templates(out: Path, config: Config) -> list[Path]:
    """The files named `template.*` in the nearest folder that has any."""
    for folder in (out, *own_parents(out.resolve()), Path(), config_folder()):
        if found := [
            each for each in sorted(folder.glob("template.*")) if config.is_code(each.name) and each.is_file()
        ]:
            return found
    return []


def write_problem(task: Task, out: Path, templates: list[Path], config: Config) -> Received:
    """Raises OSError. A problem that came before gets only the sources that it lacks."""
    settings, notes = _settings(task, config), _notes(task)
    folder, is_new = _claim_folder(out, settings)
    if is_new:
        for number, test in enumerate(task.tests, 1):
            _create(folder / "samples" / f"{number}.in", _file_text(test.input))
            if test.output and test.output.strip():
                _create(folder / "samples" / f"{number}.ans", _file_text(test.output))
        text = yaml.safe_dump(settings, allow_unicode=True, sort_keys=False, width=2 * _TEXT_CHARACTERS)
        _create(folder / "problem.yaml", (text + _INTERACTIVE * bool(task.interactive)).encode())
    sources = [folder / _source_name(template, config) for template in templates]
    for template, source in zip(templates, sources, strict=True):
        _create(source, template.read_bytes())
    return Received(task, folder, is_new, tuple(sources), notes)


def _settings(task: Task, config: Config) -> dict[str, object]:
    limits = task.limits(config.limits)
    settings: dict[str, object] = {
        "title": _one_line(task.name) or "Problem",
        "source": " ".join(filter(None, map(_one_line, (task.group, task.url)))),
        "time_limit": int(limits.time_s) if limits.time_s == int(limits.time_s) else limits.time_s,
        "memory_limit": limits.memory_mib,
        "input_file": task.input.file,
        "output_file": task.output.file,
        "unjudged_samples": task.interactive and [str(number + 1) for number in range(len(task.tests))],
    }
    return {key: value for key, value in settings.items() if value}


def _notes(task: Task) -> tuple[str, ...]:
    streams = {"input": task.input, "output": task.output}
    notes = [
        f"its {role} file has no known name, so standard {role} is used; set {role}_file in problem.yaml"
        for role, stream in streams.items()
        if stream.type in ("file", "regex") and not stream.file
    ]
    if task.interactive:
        notes.append("it is interactive, so it needs an interactor; problem.yaml says how to add one")
    elif not task.tests:
        notes.append("it came with no samples; put 1.in and 1.ans in its folder")
    return tuple(notes)


def _claim_folder(out: Path, settings: dict[str, object]) -> tuple[Path, bool]:
    """The problem's folder, and whether it is new. Another problem of the same name gets a number."""
    words = "-".join(re.findall(r"\w+", str(settings["title"])))
    name = words.encode()[:_NAME_BYTES].decode(errors="ignore").rstrip("-") or "problem"
    out.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        folder = out / (name if number == 1 else f"{name}-{number}")
        if _holds(folder, settings):
            return folder, False
        with suppress(FileExistsError):
            folder.mkdir()
            return folder, True
    raise AssertionError


def _holds(folder: Path, settings: dict[str, object]) -> bool:
    with suppress(PackageError):
        if not folder.is_symlink() and (folder / "problem.yaml").is_file():
            known = YamlFile(folder / "problem.yaml").data
            return isinstance(known, dict) and all(
                known.get(key) == settings.get(key) for key in ("title", "source")
            )
    return False


def _source_name(template: Path, config: Config) -> str:
    languages = (each for each in config.languages.values() if template.suffix in each.extensions)
    return next((each.main for each in languages if each.main), f"main{template.suffix}")


def _one_line(text: str) -> str:
    return tidy("".join(each if each.isprintable() else " " for each in text[:_TEXT_CHARACTERS]))


def _file_text(text: str | None) -> bytes:
    return (text if text.endswith("\n") else f"{text}\n").encode() if text else b""


def _create(path: Path, content: bytes) -> None:
    if not os.path.lexists(path):
        path.parent.mkdir(exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
