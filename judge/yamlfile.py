"""Reads untrusted YAML into typed values, and gives each fault its file, line and key.

YAML guesses a value's type from its spelling, so `no` would be false and `1.10` would be 1.1. Here every
value is kept as it was typed, and becomes a number or a truth value only where the reader expects one.
"""

import re
import types
import typing
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from judge.errors import PackageError, suggestion

MAX_BYTES = 1 << 20
MAX_DEPTH = 40
# These two are counted with each alias replaced by what it stands for.
MAX_VALUES = 200_000
MAX_CHARACTERS = 2 << 20

_MAX_FAULTS = 100
_MAX_NUMBER_LENGTH = 400
_TAG = "tag:yaml.org,2002:"

T = TypeVar("T")
Keys = Sequence[str | int]

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_LEAVES = (yaml.ScalarEvent, yaml.AliasEvent)
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a map",
    "null": "nothing",
}


class _TextLoader(_Loader):  # type: ignore[misc, valid-type]
    def construct_sequence(self, node: yaml.Node, deep: bool = False) -> Any:
        for item in node.value if isinstance(node, yaml.SequenceNode) else ():
            if item.tag == f"{_TAG}null" and item.value:  # in a list of arguments, `null` is a word
                item.tag = f"{_TAG}str"
        return super().construct_sequence(node, deep)


for _kind in ("bool", "int", "float", "timestamp", "value", "merge"):
    _TextLoader.add_constructor(_TAG + _kind, yaml.SafeLoader.construct_yaml_str)


class YamlFile:
    """One parsed file. `data` holds maps, lists, text and None. An empty file is an empty map."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        try:
            if content is None:
                with path.open("rb") as file:
                    content = file.read(MAX_BYTES + 1)
            self._refuse_excess(content)
            loader = _TextLoader(content)
            self._root: yaml.Node | None = loader.get_single_node()
            data = None if self._root is None else loader.construct_document(self._root)
        except OSError as error:
            raise PackageError(f"{path}: {error.strerror}") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            text = b"".join((content or b"").splitlines()[line - 1 : line])
            cause = "indent with spaces, not tabs" if re.match(rb" *\t", text) else error.problem
            raise PackageError(f"{path}:{line}: this is not valid YAML: {cause}") from None
        except yaml.YAMLError:
            raise PackageError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
        self.data: Any = {} if data is None else data

    def convert(self, kind: type[T], data: Any = None) -> T:
        """Converts the content to the type `kind`. `data` replaces it, for content merged with defaults."""
        data = _read_as(self.data if data is None else data, kind)
        try:
            return msgspec.convert(data, kind, strict=False)
        except msgspec.ValidationError:
            raise PackageError(islice(self._faults(data, kind, ()), _MAX_FAULTS)) from None

    def fault(self, keys: Keys, cause: str) -> str:
        """A message about the value that `keys` lead to."""
        line = self._find(keys)[1]
        name = ".".join(key for key in keys if isinstance(key, str))
        return f"{self.path}:{line + 1}: {name}: {cause}" if name else f"{self.path}:{line + 1}: {cause}"

    def guessed(self, keys: Keys) -> Any:
        """The value that `keys` lead to, with the types that YAML itself would guess."""
        try:
            return yaml.constructor.SafeConstructor().construct_document(self._find(keys)[0])
        except (yaml.YAMLError, ValueError):
            raise PackageError(self.fault(keys, "this is not a valid value")) from None

    def _find(self, keys: Keys) -> tuple[Any, int]:
        """The last node on the way of `keys` that exists, and its line."""
        node, line = self._root, 0
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                found = [(name, value) for name, value in node.value if name.value == str(key)]
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                found = [(item, item) for item in node.value[key : key + 1]]
            else:
                found = []
            if not found:
                break
            line, node = found[-1][0].start_mark.line, found[-1][1]
        return node, line

    def _refuse_excess(self, content: bytes) -> None:
        """Checks the limits while parsing, because building a deep or huge document already does the harm."""
        if len(content) > MAX_BYTES:
            raise PackageError(f"{self.path}: a YAML file may be at most {MAX_BYTES >> 20} MiB")
        count = length = 0  # of the values so far, and of their text
        anchored: dict[str | None, tuple[int, int]] = {}  # the count and length that an alias stands for
        opened: list[tuple[yaml.CollectionStartEvent, int, int, set[str | None], Iterator[bool]]] = []

        def place() -> str:
            return f"{self.path}:{event.start_mark.line + 1 if event.start_mark else 1}"

        for event in yaml.parse(content, _Loader):
            if opened and isinstance(event, yaml.NodeEvent):
                parent, _, _, keys, turns = opened[-1]
                is_key = isinstance(parent, yaml.MappingStartEvent) and next(turns)
                key = event.value if is_key and isinstance(event, yaml.ScalarEvent) else None
                if key not in (None, "<<") and key in keys:
                    raise PackageError(f"{place()}: {key}: this key is given twice; keep one")
                keys.add(key)
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((event, count, length, set(), cycle((True, False))))
                anchored[event.anchor] = MAX_VALUES, 0  # so that an alias to it from inside is refused
                count += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                start, count_before, length_before, *_ = opened.pop()
                anchored[start.anchor] = count - count_before, length - length_before
            elif isinstance(event, _LEAVES):
                if isinstance(event, yaml.ScalarEvent):
                    anchored[event.anchor] = 1, len(event.value)
                values, characters = anchored.get(event.anchor, (1, 0))
                count, length = count + values, length + characters
            if length > MAX_CHARACTERS:
                raise PackageError(
                    f"{place()}: aliases may expand a file to at most {MAX_CHARACTERS >> 20} MiB"
                )
            if len(opened) > MAX_DEPTH:
                raise PackageError(f"{place()}: YAML may be nested at most {MAX_DEPTH} levels deep")
            if count > MAX_VALUES:
                raise PackageError(f"{place()}: a YAML file may hold at most {MAX_VALUES} values")

    def _faults(self, value: Any, kind: Any, keys: tuple[str | int, ...]) -> Iterator[str]:
        """Finds every fault by converting each part on its own, as msgspec reports only the first."""
        try:
            msgspec.convert(value, kind, strict=False)
        except msgspec.ValidationError as error:
            inner = self._inner_faults(value, kind, keys)
            yield next(inner, None) or self.fault(keys, _plain(error, value))
            yield from inner

    def _inner_faults(self, value: Any, kind: Any, keys: tuple[str | int, ...]) -> Iterator[str]:
        origin, args = typing.get_origin(kind), typing.get_args(kind)
        if _members(kind) != (kind,):
            for member in _members(kind):
                yield from self._inner_faults(value, member, keys)
        elif isinstance(value, list) and (origin is list or (origin is tuple and args[-1] is ...)):
            for index, item in enumerate(value):
                yield from self._faults(item, args[0], (*keys, index))
        elif isinstance(value, dict) and origin is dict:
            for key, item in value.items():
                yield from self._faults(item, args[1], (*keys, str(key)))
        elif isinstance(value, dict) and isinstance(kind, type) and issubclass(kind, msgspec.Struct):
            fields = _fields(kind)
            for key, item in value.items():
                if key in fields:
                    yield from self._faults(item, fields[key].type, (*keys, key))
                elif kind.__struct_config__.forbid_unknown_fields:
                    hint = suggestion(str(key), fields) or f" The keys here are {', '.join(fields)}."
                    yield self.fault((*keys, str(key)), f"unknown key.{hint}")
            for key, field in fields.items():
                if field.required and key not in value:
                    yield self.fault(keys, f"the key '{key}' is missing")


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(kind)}


@cache
def _members(kind: Any) -> tuple[Any, ...]:
    """The types that `kind` allows, without their constraints."""
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return tuple(member for each in args for member in _members(each))
    return _members(args[0]) if origin is typing.Annotated else (kind,)


def _read_as(value: Any, kind: Any) -> Any:
    """`value`, with its text turned into numbers and truth values wherever `kind` allows those."""
    for member in _members(kind):
        if isinstance(value, str):
            if member in (bool, int, float):
                return _number_or_truth(value)
            continue
        origin, args = typing.get_origin(member), typing.get_args(member)
        if isinstance(value, list) and origin in (list, tuple):
            kinds = cycle(each for each in args if each is not ...)
            return [_read_as(item, next(kinds)) for item in value]
        if isinstance(value, dict) and origin is dict:
            return {key: _read_as(item, args[1]) for key, item in value.items()}
        if isinstance(value, dict) and isinstance(member, type) and issubclass(member, msgspec.Struct):
            fields = _fields(member)
            return {
                key: _read_as(item, fields[key].type) if key in fields else item
                for key, item in value.items()
            }
    return value


def _number_or_truth(text: str) -> Any:
    """The value as YAML reads it, except that 010 is ten. Anything else stays text."""
    node = yaml.ScalarNode("", re.sub(r"^([+-]?)0+(?=\d)", r"\1", text))
    tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, node.value, (True, False))  # type: ignore[no-untyped-call]
    if len(text) <= _MAX_NUMBER_LENGTH and tag.removeprefix(_TAG) in ("bool", "int", "float"):
        with suppress(ValueError, LookupError, OverflowError):
            return yaml.SafeLoader.yaml_constructors[tag](yaml.constructor.SafeConstructor(), node)
    return text


def _plain(error: msgspec.ValidationError, value: Any) -> str:
    def in_words(match: re.Match[str]) -> str:
        names = match[1].split(" | ")
        return " or ".join(_TYPE_WORDS.get(name, name) for name in names if name != "null" or len(names) == 1)

    text = re.sub(r"`([\w |]+)`", in_words, str(error).partition(" - at ")[0])
    text = text[0].lower() + text[1:]
    return text if value is None or isinstance(value, dict | list) else f"{text} ({value!r:.40})"
