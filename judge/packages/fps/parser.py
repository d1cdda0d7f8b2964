"""Reads an FPS file as a stream, so that one of any size takes little memory."""

from pathlib import Path
from typing import BinaryIO

from judge.model import MIB, Frozen
from judge.packages.xml_stream import XmlStream

MAX_ITEMS = 100_000
MAX_ITEM_ELEMENTS = 250_000

_TITLE_CHARACTERS = 200
_IN_MEMORY_BYTES = MIB  # of one problem's texts. The rest are written to files


class Index(Frozen):
    """Where a file's problems lie. Problem N is the bytes from `offsets[N]` to `offsets[N + 1]`."""

    titles: list[str]
    offsets: list[int]


class Element(Frozen, array_like=True):
    """A part of one problem. Its text is `text`, or else lies in the file named `file`."""

    tag: str
    attributes: dict[str, str]
    text: bytes = b""
    file: str | None = None


def read_index(path: Path) -> Index:
    stream, index = XmlStream(path), Index([], [])
    elements = 0

    def opened(attributes: dict[str, str]) -> None:
        nonlocal elements
        elements += 1
        if stream.tags == ["fps", "item"]:
            index.titles.append("")
            index.offsets.append(stream.parser.CurrentByteIndex)
            elements = 0
        if len(index.titles) > MAX_ITEMS or elements > MAX_ITEM_ELEMENTS:
            stream.refuse(f"a file may hold {MAX_ITEMS:,} problems, each of {MAX_ITEM_ELEMENTS:,} elements")

    def text(part: str) -> None:
        if stream.tags == ["fps", "item", "title"]:
            index.titles[-1] = (index.titles[-1] + part).lstrip()[:_TITLE_CHARACTERS]

    def closed() -> None:
        if len(stream.tags) == 1:
            index.offsets.append(stream.parser.CurrentByteIndex)

    stream.read(opened, text, closed)
    return Index([" ".join(title.split()) for title in index.titles], index.offsets)


def read_elements(path: Path, folder: Path) -> list[Element]:
    """The parts of a file's only problem, in order. Texts that are not kept in memory go into `folder`."""
    stream = XmlStream(path)
    elements: list[Element] = []
    held, room = bytearray(), _IN_MEMORY_BYTES
    given: dict[str, str] = {}
    file: BinaryIO | None = None

    def is_part() -> bool:
        tags = stream.tags
        return len(tags) > 2 and tags[1] == "item" and len(tags) == 3 + (tags[2] == "img")

    def opened(attributes: dict[str, str]) -> None:
        nonlocal given
        if is_part():
            given = {
                key: attributes[key][:_TITLE_CHARACTERS]
                for key in ("name", "language", "unit")
                if key in attributes
            }

    def text(part: str) -> None:
        nonlocal file
        if is_part():
            held.extend(part.encode())
            if file or len(held) > room:
                file = file or (folder / str(len(elements))).open("wb")
                file.write(held)
                held.clear()

    def closed() -> None:
        nonlocal file, room
        if is_part():
            elements.append(
                Element(
                    stream.tags[-1][:_TITLE_CHARACTERS],
                    given,
                    bytes(held),
                    str(len(elements)) if file else None,
                )
            )
            room -= len(held)
            held.clear()
            if file:
                file.close()
            file = None

    try:
        stream.read(opened, text, closed)
    finally:
        if file:
            file.close()
    return elements
