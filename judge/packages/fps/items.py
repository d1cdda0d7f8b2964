"""Lists the problems of FPS files, and takes one out into a folder of the cache.

That folder holds an FPS file of the one problem, and its pictures. So it is a package in its own right,
which a site can store.
"""

import base64
import binascii
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from judge import cache
from judge.errors import PackageError, suggestion
from judge.model import Content, Frozen
from judge.naming import natural_order, storable
from judge.packages.findings import read_small
from judge.packages.formats import fps_files
from judge.packages.fps.parser import Element, Index, read_elements, read_index
from judge.packages.paths import inside
from judge.packages.testlib import TESTLIB

_KIND, _LAYOUT = "fps", 1  # raise the number when an entry's content changes
_INDEX, _ELEMENTS, _TEXTS, _PROBLEM = "index", "elements", "texts", "problem"
_CHUNK_BYTES = 1 << 20
_LISTED_TITLES = 5
_STEM_CHARACTERS = 29  # a site cuts a longer name short, and that would drop the number
_PICTURES = (".jpg", ".jpeg", ".gif", ".svg", ".webp")


class Item(Frozen):
    title: str
    file: Path
    spans: tuple[tuple[int, int], ...]  # the parts of the file that make a file of this problem alone


class Part(Frozen):
    attributes: dict[str, str]
    content: Content


def list_items(path: Path) -> list[Item]:
    """The problems of an FPS file, or of all those in a folder."""
    items = []
    for file in sorted(fps_files(path), key=lambda each: natural_order(each.name)):
        index = _index(inside(path, file.name) if file != path else file)
        ends = index.offsets
        head, tail = (0, ends[0]), (ends[-1], file.stat().st_size)
        items += [
            Item(title, file, (head, (ends[n], ends[n + 1]), tail)) for n, title in enumerate(index.titles)
        ]
    if not items:
        raise PackageError(f"{path}: holds no problem")
    return items


def _index(file: Path) -> Index:
    def write(folder: Path) -> None:
        (folder / _INDEX).write_bytes(msgspec.msgpack.encode(read_index(file)))

    entry = cache.cached(_KIND, cache.digest(_LAYOUT, file), write)
    return msgspec.msgpack.decode((entry / _INDEX).read_bytes(), type=Index)


def take_out(path: Path, choice: str | None, name: str) -> Path:
    """The folder of the problem with this number or title. `name` is that of the whole file."""
    items = list_items(path)
    number = _number(path, items, choice)
    item = items[number - 1]
    name = storable(name).strip(".") or "fps"
    if len(items) > 1:
        name = f"{name[:_STEM_CHARACTERS]}-{number}"
    header = inside(item.file.parent, TESTLIB)
    extras = {TESTLIB: header} if header.is_file() else {}
    key = cache.digest(_LAYOUT, item, name, extras)
    return cache.cached(_KIND, key, lambda entry: _write(item, extras, entry, name)) / _PROBLEM / name


def _number(path: Path, items: list[Item], choice: str | None) -> int:
    titles = [item.title for item in items]
    if choice is None and len(items) == 1:
        return 1
    if choice and re.fullmatch("[0-9]{1,9}", choice) and 1 <= int(choice) <= len(items):
        return int(choice)
    fitting = [n for n, title in enumerate(titles, 1) if choice and title.casefold() == choice.casefold()]
    if len(fitting) == 1:
        return fitting[0]
    numbers = fitting or range(1, len(items) + 1)
    listed = ", ".join(f"#{n} {titles[n - 1]}" for n in numbers[:_LISTED_TITLES])
    listed += ", …" * (len(numbers) > _LISTED_TITLES)
    cause = f"holds {len(items)} problems" if choice is None else f"has no one problem '{choice}'"
    hint = suggestion(choice, titles) if choice and not fitting else ""
    raise PackageError(
        f"{path}: {cause}; name one by its number or title, as in {path}#{numbers[0]} ({listed}).{hint}"
    )


def _write(item: Item, extras: dict[str, Path], entry: Path, name: str) -> None:
    folder = entry / _PROBLEM / name
    folder.mkdir(parents=True)
    (entry / _TEXTS).mkdir()
    with item.file.open("rb") as source, (folder / f"{name}.xml").open("wb") as copy:
        for start, end in item.spans:
            source.seek(start)
            copy.writelines(
                source.read(min(_CHUNK_BYTES, end - at)) for at in range(start, end, _CHUNK_BYTES)
            )
    (entry / _ELEMENTS).write_bytes(
        msgspec.msgpack.encode(read_elements(folder / f"{name}.xml", entry / _TEXTS))
    )
    for other, path in extras.items():
        (folder / other).write_bytes(read_small(path))
    parts = read_parts(folder)
    for picture, data in zip(picture_names(parts).values(), parts.get("base64", ()), strict=False):
        with suppress(binascii.Error, PackageError):  # the statement is shown without a damaged picture
            (folder / picture).write_bytes(base64.b64decode(read_small(data.content)))


def read_parts(folder: Path) -> dict[str, list[Part]]:
    """The parts of the problem in a folder that `take_out` gave, by their tags."""
    entry = folder.parents[1]
    parts: dict[str, list[Part]] = {}
    for each in msgspec.msgpack.decode((entry / _ELEMENTS).read_bytes(), type=list[Element]):
        content = entry / _TEXTS / each.file if each.file else each.text
        parts.setdefault(each.tag, []).append(Part(each.attributes, content))
    return parts


def picture_names(parts: dict[str, list[Part]]) -> dict[tuple[int, str], str]:
    """The file name for each picture, by its place and its address in the statement."""
    names = {}
    for number, part in enumerate(parts.get("src", ()), 1):
        address = read_small(part.content).decode().strip()
        suffix = PurePosixPath(address.partition("?")[0]).suffix.lower()
        names[number, address] = f"picture{number}{suffix if suffix in _PICTURES else '.png'}"
    return names
