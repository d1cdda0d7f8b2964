"""The values of init.yml. A test inherits the keys of its batch, and a batch those of the whole file."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from judge.errors import PackageError
from judge.packages.findings import is_number
from judge.yamlfile import YamlFile


class Node:
    """One map of the file. A key may be written with hyphens in place of its underscores."""

    def __init__(
        self, file: YamlFile, data: Any, keys: tuple[str | int, ...] = (), parent: "Node | None" = None
    ) -> None:
        self.file, self.keys, self._parent = file, keys, parent
        if not isinstance(data, dict):
            raise PackageError(file.fault(keys, "expected a map"))
        self.own: dict[str, Any] = {str(key).replace("-", "_"): value for key, value in data.items()}
        for key in self.own:
            if key.endswith("+"):
                raise self.fault(key, "a key that ends in + holds Python code, which is not supported")
        self._values: dict[str, Any] = {**parent._values, **self.own} if parent else self.own

    def get(self, key: str) -> Any:
        return self._values.get(key)

    def holder(self, key: str) -> "Node":
        """The map that this one inherits `key` from."""
        return self if key in self.own or self._parent is None else self._parent.holder(key)

    def fault(self, key: str, cause: str) -> PackageError:
        return PackageError(self.file.fault((*self.holder(key).keys, key), cause))

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        """Puts the place of `key` in front of a fault that the block raises."""
        try:
            yield
        except PackageError as error:
            raise self.fault(key, error.faults[0]) from None

    def text(self, key: str, default: str = "") -> str:
        value = self.get(key) or default
        if not isinstance(value, str):
            raise self.fault(key, "expected text")
        return value

    def words(self, key: str) -> tuple[str, ...]:
        """A list of texts, or one text."""
        value = self.get(key) or []
        words = value if isinstance(value, list) else [value]
        if not all(isinstance(word, str) and "\0" not in word for word in words):
            raise self.fault(key, "expected a list of words")
        return tuple(words)

    def flag(self, key: str) -> bool:
        return key in self._values and self.text(key).lower() not in ("", "0", "false", "no", "off")

    def number(self, key: str, default: str) -> Fraction:
        text = self.text(key, default)
        if text.isdecimal() and len(text) < 20:  # the usual case, and much quicker
            return Fraction(int(text))
        if not is_number(text) or text.startswith("-"):
            raise self.fault(key, f"expected a number that is not negative, found {text[:40]!r}")
        return Fraction(text)

    def guessed(self, key: str) -> Any:
        """The value with the types that DMOJ's own reading would give it."""
        return self.file.guessed((*self.holder(key).keys, key)) if self.get(key) else None

    def section(self, key: str) -> "Node":
        """The map under `key`, which inherits nothing."""
        return Node(self.file, self.get(key) or {}, (*self.holder(key).keys, key))

    def children(self, key: str, items: Any = None) -> Iterator["Node"]:
        """The maps in the list under `key`, or in `items`, which stand for it."""
        items = items or self.own.get(key) or []
        if not isinstance(items, list):
            raise self.fault(key, "expected a list")
        return (Node(self.file, item, (*self.keys, key, index), self) for index, item in enumerate(items))
