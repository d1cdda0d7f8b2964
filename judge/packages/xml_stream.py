"""Reads an untrusted XML file as a stream, within limits of nesting and of a tag's size."""

from collections.abc import Callable
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from judge.errors import PackageError
from judge.model import MIB

MAX_DEPTH = 32
MAX_TAG_MIB = 1  # of one tag or comment, which the parser must hold whole
_CHUNK_BYTES = 1 << 18


class XmlStream:
    """Calls `opened`, `text` and `closed`, while `tags` holds the open elements."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.tags: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True

    def refuse(self, cause: str) -> NoReturn:
        raise PackageError(f"{self._path}:{self.parser.CurrentLineNumber}: {cause}")

    def read(
        self,
        opened: Callable[[dict[str, str]], None],
        text: Callable[[str], None],
        closed: Callable[[], object],
    ) -> None:
        parser, tags = self.parser, self.tags

        def start(tag: str, attributes: dict[str, str]) -> None:
            tags.append(tag)
            if len(tags) > MAX_DEPTH:
                self.refuse(f"elements nest more than {MAX_DEPTH} deep")
            opened(attributes)

        def end(tag: str) -> None:
            closed()
            tags.pop()

        def doctype(name: str, system_id: str | None, public_id: str | None, has_definitions: bool) -> None:
            if has_definitions:
                self.refuse("a DOCTYPE with definitions of its own, such as entities, is not allowed")

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, doctype
        try:
            with self._path.open("rb") as file:
                while chunk := file.read(_CHUNK_BYTES):
                    parser.Parse(chunk, False)
                    if file.tell() - parser.CurrentByteIndex > MAX_TAG_MIB * MIB + _CHUNK_BYTES:
                        self.refuse(f"a tag or comment is longer than {MAX_TAG_MIB} MiB")
                parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise PackageError(f"{self._path}: is not valid XML: {error}") from None
        except (LookupError, ValueError):
            raise PackageError(f"{self._path}: its encoding is not supported; save it as UTF-8") from None
