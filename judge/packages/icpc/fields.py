"""Reads typed values from a YAML map. A wrong value is recorded as a fault, and is returned as None."""

from collections.abc import Callable, Collection, Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from judge.errors import PackageError, suggestion
from judge.packages.findings import Findings, parse_number, parse_positive, read_small
from judge.yamlfile import Keys, YamlFile

T = TypeVar("T")

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Fields:
    def __init__(
        self,
        data: object,
        path: Path,
        findings: Findings,
        file: YamlFile | None = None,
        keys: Keys = (),
    ) -> None:
        self.path = path
        self.findings = findings
        self._file = file
        self._keys = keys
        self._values = {str(key or ""): each for key, each in data.items()} if isinstance(data, dict) else {}
        if data is not None and not isinstance(data, dict):
            findings.fault(self.place(), "expected keys with values")

    @classmethod
    def read(cls, path: Path, findings: Findings, fill: Callable[[bytes], bytes] = bytes) -> "Fields":
        """Reads a file, after `fill` has put constants into its text. A missing file is an empty map."""
        if path.exists():
            with findings.collecting():
                return cls.parse(path, fill(read_small(path)), findings)
        return cls(None, path, findings)

    @classmethod
    def parse(cls, path: Path, content: bytes, findings: Findings) -> "Fields":
        file = YamlFile(path, content)
        return cls(file.data, path, findings, file)

    def filled(self, fill: Callable[[str], str]) -> "Fields":
        """A copy, after `fill` has put constants into each value."""

        def filled(value: object) -> object:
            if isinstance(value, dict):
                return {key: filled(each) for key, each in value.items()}
            if isinstance(value, list):
                return [filled(each) for each in value]
            return fill(value) if isinstance(value, str) else value

        return Fields(filled(self._values), self.path, self.findings, self._file, self._keys)

    def place(self, *keys: str) -> str:
        """The file, line and key, for the start of a message."""
        if self._file is None:
            return ": ".join(map(str, (self.path, *self._keys, *keys)))
        return self._file.fault((*self._keys, *keys), "").removesuffix(": ")

    def __contains__(self, key: str) -> bool:
        return self._values.get(key) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def raw(self, key: str) -> object:
        return self._values.get(key)

    def fault(self, key: str, cause: str) -> None:
        self.findings.fault(self.place(key), cause)

    def warn(self, key: str, cause: str) -> None:
        self.findings.warn(self.place(key), cause)

    def refuse_unknown(self, known: Collection[str]) -> None:
        for key in self:
            if key not in known:
                self.fault(key, f"unknown key.{suggestion(key, known)}")

    def section(self, key: str, meaning: object = None) -> "Fields":
        """The map at `key`. `meaning` replaces a value that is short for a map."""
        return Fields(meaning or self.raw(key), self.path, self.findings, self._file, (*self._keys, key))

    def sections(self, key: str) -> Iterator["Fields"]:
        """The maps in the list at `key`."""
        items = self.raw(key)
        for index, item in enumerate(items if isinstance(items, list) else ()):
            yield Fields(item, self.path, self.findings, self._file, (*self._keys, key, index))

    def text(self, key: str) -> str | None:
        return self.parsed(key, str)

    def parsed(self, key: str, parse: Callable[[str], T]) -> T | None:
        value = self.raw(key)
        if isinstance(value, str):
            with self.findings.collecting(self.place(key)):
                return parse(value)
        elif value is not None:
            self.fault(key, "expected a single value")
        return None

    def number(self, key: str) -> Fraction | None:
        return self.parsed(key, parse_number)

    def positive(self, key: str, greatest: int) -> Fraction | None:
        return self.parsed(key, lambda text: parse_positive(text, greatest))

    def choice(self, key: str, options: Mapping[str, T]) -> T | None:
        def choose(text: str) -> T:
            if text.lower() not in options:
                raise PackageError(f"expected one of {', '.join(options)}, found {text!r}")
            return options[text.lower()]

        return self.parsed(key, choose)

    def boolean(self, key: str) -> bool | None:
        return self.choice(key, _BOOLEANS)

    def words(self, key: str) -> tuple[str, ...] | None:
        """A list, or a text that is split at blanks."""
        value = self.raw(key)
        if isinstance(value, str):
            value = value.split()
        if isinstance(value, list) and all(isinstance(word, str) and "\0" not in word for word in value):
            return tuple(value)
        if value is not None:
            self.fault(key, "expected a list of words")
        return None
