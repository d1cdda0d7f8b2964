"""Writes the files that users keep."""

import os
import shutil
from pathlib import Path

from judge.errors import UsageError


def write_atomically(path: Path, content: bytes | Path) -> None:
    """Writes bytes, or a copy of a file. Even if judge is stopped midway, `path` is never half written."""
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            if isinstance(content, bytes):
                draft.write_bytes(content)
            else:
                shutil.copyfile(content, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from error
