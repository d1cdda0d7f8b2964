"""Writes the files that users keep."""

import os
from pathlib import Path

from judge.errors import UsageError


def write_atomically(path: Path, content: bytes) -> None:
    """A reader finds the old file or the new one, whenever the writer is stopped."""
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from error
