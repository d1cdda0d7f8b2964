"""Reads untrusted YAML into typed values, and gives each fault its file, line and key."""

import re
import types
import typing
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from judge.errors import PackageError, suggestion

MAX_BYTES = 1 << 20
MAX_DEPTH = 40
MAX_VALUES = 200_000  # once aliases are expanded

T = TypeVar("T")
Keys = Sequence[str | int]

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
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
    """Keeps values as typed: `no` is Norwegian, `010` is an argument, and `5:00:00` is a time."""


for _kind in ("bool", "int", "float", "timestamp"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", yaml.SafeLoader.construct_yaml_str)


class YamlFile:
    """One parsed file. `data` is its plain content; an empty file is an empty map."""

    def __init__(self, path: Path, content: bytes | None = None, *, as_text: bool = False) -> None:
        self.path = path
        try:
            if content is None:
                with path.open("rb") as file:
                    content = file.read(MAX_BYTES + 1)
            self._refuse_excess(content)
            loader = (_TextLoader if as_text else _Loader)(content)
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
        except ValueError as error:  # such as a date that does not exist
            raise PackageError(f"{path}: {error}; put that value in quotes") from None
        except (LookupError, AttributeError):  # how PyYAML fails on `!!bool maybe`
            raise PackageError(f"{path}: a value does not fit its !! tag; remove the tag") from None
        self.data: Any = {} if data is None else data

    def convert(self, kind: type[T], data: Any = None) -> T:
        """The content as `kind`. Pass `data` to convert a version of it that has had defaults merged in."""
        data = self.data if data is None else data
        try:
            return msgspec.convert(data, kind, strict=False)
        except msgspec.ValidationError:
            raise PackageError(self._faults(data, kind, ())) from None

    def fault(self, keys: Keys, cause: str) -> str:
        """A message about the value that `keys` lead to."""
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
        name = ".".join(key for key in keys if isinstance(key, str))
        return f"{self.path}:{line + 1}: {name}: {cause}" if name else f"{self.path}:{line + 1}: {cause}"

    def _refuse_excess(self, content: bytes) -> None:
        """Looks at the events alone, since building a deep or self-multiplying document is the harm."""
        if len(content) > MAX_BYTES:
            raise PackageError(f"{self.path}: a YAML file may be at most {MAX_BYTES >> 20} MiB")
        count = 0
        sizes: dict[str | None, int] = {}
        opened: list[tuple[yaml.CollectionStartEvent, int, set[str | None], Iterator[bool]]] = []
        for event in yaml.parse(content, _Loader):
            place = f"{self.path}:{event.start_mark.line + 1 if event.start_mark else 1}"
            if opened and isinstance(event, yaml.NodeEvent):
                parent, _, keys, turns = opened[-1]
                is_key = isinstance(parent, yaml.MappingStartEvent) and next(turns)
                key = event.value if is_key and isinstance(event, yaml.ScalarEvent) else None
                if key not in (None, "<<") and key in keys:
                    raise PackageError(f"{place}: {key}: this key is given twice; keep one")
                keys.add(key)
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((event, count, set(), cycle((True, False))))
                sizes[event.anchor] = MAX_VALUES  # so that an alias to it from inside is refused
                count += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                start, count_before, *_ = opened.pop()
                sizes[start.anchor] = count - count_before
            else:
                count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
            if len(opened) > MAX_DEPTH:
                raise PackageError(f"{place}: YAML may be nested at most {MAX_DEPTH} levels deep")
            if count > MAX_VALUES:
                raise PackageError(f"{place}: a YAML file may hold at most {MAX_VALUES} values")

    def _faults(self, value: Any, kind: Any, keys: tuple[str | int, ...]) -> list[str]:
        """msgspec stops at the first fault and does not name a map's keys, so the parts are tried in turn."""
        try:
            msgspec.convert(value, kind, strict=False)
        except msgspec.ValidationError as error:
            return list(self._inner_faults(value, kind, keys)) or [self.fault(keys, _plain(error, value))]
        return []

    def _inner_faults(self, value: Any, kind: Any, keys: tuple[str | int, ...]) -> Iterator[str]:
        origin, args = typing.get_origin(kind), typing.get_args(kind)
        if origin in (typing.Union, types.UnionType):
            for member in args:
                yield from self._inner_faults(value, member, keys)
        elif origin is typing.Annotated:
            yield from self._inner_faults(value, args[0], keys)
        elif isinstance(value, list) and (origin is list or (origin is tuple and args[-1] is ...)):
            for index, item in enumerate(value):
                yield from self._faults(item, args[0], (*keys, index))
        elif isinstance(value, dict) and origin is dict:
            for key, item in value.items():
                yield from self._faults(item, args[1], (*keys, str(key)))
        elif isinstance(value, dict) and isinstance(kind, type) and issubclass(kind, msgspec.Struct):
            fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
            for key, item in value.items():
                if key in fields:
                    yield from self._faults(item, fields[key].type, (*keys, key))
                elif kind.__struct_config__.forbid_unknown_fields:
                    hint = suggestion(str(key), fields) or f" The keys here are {', '.join(fields)}."
                    yield self.fault((*keys, str(key)), f"unknown key.{hint}")
            for key, field in fields.items():
                if field.required and key not in value:
                    yield self.fault(keys, f"the key '{key}' is missing")


def _plain(error: msgspec.ValidationError, value: Any) -> str:
    def in_words(match: re.Match[str]) -> str:
        names = match[1].split(" | ")
        return " or ".join(_TYPE_WORDS.get(name, name) for name in names if name != "null" or len(names) == 1)

    text = re.sub(r"`([\w |]+)`", in_words, str(error).partition(" - at ")[0])
    text = text[0].lower() + text[1:]
    return text if value is None or isinstance(value, dict | list) else f"{text} ({value!r:.40})"
