"""Turns the bytes of a file into text. Files are read as UTF-8, and a byte order mark is dropped."""

from judge.errors import UsageError


def decode(content: bytes, name: object, *, save_as: str = "UTF-8") -> str:
    """Raises UsageError, with the file's `name` and the line, if the content is not UTF-8."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{name}:{line}: not UTF-8 text; save it as {save_as}") from None


def decode_lossy(content: bytes) -> str:
    """For text that is only shown or searched: bytes that are not UTF-8 become U+FFFD."""
    return content.decode("utf-8-sig", "replace")
