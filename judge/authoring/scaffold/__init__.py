"""Creates a new problem by copying one of the small, working problems in the folders beside this file."""

import json
import re
import tempfile
from enum import StrEnum
from pathlib import Path

from judge.errors import UsageError
from judge.packages.paths import files_below

_NAME = re.compile(r"[^\W_][\w-]{0,99}")


class Variant(StrEnum):
    STANDARD = "standard"
    CHECKER = "checker"
    INTERACTOR = "interactor"
    UNIT_TESTS = "unit-tests"


def create(collection: Path, name: str, variant: Variant, *, testlib: bool = False) -> list[str]:
    """Writes the folder `name` in `collection`, completely or not at all. Returns the names of its files."""
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"'{name}' cannot name a problem: use up to 100 letters, digits, - and _, as in two-sum"
        )
    folder = collection / name
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise UsageError(f"{folder} already exists: choose another name")
    files = files_below(Path(__file__).parent / variant)
    if testlib:  # the same problem, with C++ programs in place of the Python ones
        files = {file: path for file, path in files.items() if path.suffix != ".py"}
        files |= files_below(Path(__file__).parent / f"testlib-{variant}")
    title = json.dumps(
        " ".join(word[:1].upper() + word[1:] for word in re.split("[-_]+", name)), ensure_ascii=False
    )
    try:
        collection.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".new-", dir=collection) as scratch:
            for file, path in files.items():
                copy = Path(scratch, name, file)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(path.read_text("utf-8").replace("{{title}}", title), "utf-8")
            Path(scratch, name).rename(folder)
    except OSError as error:
        raise UsageError(f"{folder}: cannot be written: {error.strerror}") from None
    return sorted(files, key=lambda file: (file != "problem.yaml", "/" in file, file))
