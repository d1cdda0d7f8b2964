"""Turns values into JSON and back. Plain data crosses by value, and any other object by handle."""

import weakref
from collections.abc import Callable
from itertools import count
from types import CoroutineType, ModuleType
from typing import Any

from . import plain
from .containers import Containers
from .handles import VALUE_BASES, Owner, describe_class, is_handle, make_class, value_of

MAX_DEPTH = 200  # of tuples and other immutable values. Lists, dicts and sets are sent side by side
_SMALL = 1 << 63
_CONSTANTS = (Ellipsis, NotImplemented, type(None))


class TooLarge(Exception):
    """A value cannot be sent. The link is of no use afterwards."""


class Values:
    """A tagged value is a list, whose first item is the name of the `_read_` method that decodes it."""

    def __init__(
        self, owner: Owner, direction: int, text_out: Callable[[str], str], text_in: Callable[[str], str]
    ) -> None:
        self._owner, self._text_out, self._text_in = owner, text_out, text_in
        self.containers = Containers(direction)
        self.unsent: list[int] = []  # containers whose contents must go with this message
        self.released: set[int] = set()  # handles that are gone, which their owner does not know yet
        self._fresh = count(1)
        self._own: dict[int, Any] = {}  # this side's objects, by number
        self._numbers: dict[int, int] = {}  # by the object's id
        self._handles: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._lasting: dict[int, Any] = {}  # handles that cannot be referred to weakly, and classes

    def is_exported(self, value: Any) -> bool:
        return id(value) in self._numbers

    def forget(self, number: int) -> None:
        if number in self._own:
            del self._numbers[id(self._own.pop(number))]

    def encode(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind is int:
            return value if -_SMALL < value < _SMALL else ["integer", hex(value)]
        if kind is str:
            return self._text_out(value)
        if value is None or kind is float or kind is bool:
            return value
        if depth > MAX_DEPTH:
            raise TooLarge(f"a value is nested more than {MAX_DEPTH} deep")
        if kind is tuple:
            return ["tuple", *[self.encode(each, depth + 1) for each in value]]
        if kind is bytes:
            return ["bytes", value.decode("latin-1")]
        if number := self.containers.number_of(value):
            return ["container", number]
        if is_handle(value):
            return ["yours", value._judge_number]
        if issubclass(kind, BaseException | ModuleType) and "_judge_number" in vars(value):
            return ["yours", value._judge_number]
        name = plain.name_of(kind)
        if name in plain.MUTABLE:
            self.unsent.append(number := self.containers.add(value))
            return ["container", number, name, self.encode(plain.MUTABLE[name](value), depth + 1)]
        if name in plain.IMMUTABLE:
            return ["plain", name, self.encode(plain.IMMUTABLE[name](value), depth + 1)]
        for index, constant in enumerate(_CONSTANTS):
            if value is constant:
                return ["constant", index]
        return self._encode_class(value) if issubclass(kind, type) else self._encode_object(value, depth + 1)

    def _export(self, value: Any) -> int:
        if id(value) not in self._numbers:
            number = self._numbers[id(value)] = next(self._fresh)
            self._own[number] = value
        return self._numbers[id(value)]

    def _encode_class(self, kind: type, *, as_a_copy: bool = False) -> Any:
        name = plain.name_of(kind)
        if name and plain.is_plain(name) and not as_a_copy:
            return ["standard", name]
        if id(kind) in self._numbers:
            return ["class", self._numbers[id(kind)], name]
        bases = [self.encode(each) for each in kind.__bases__]
        names = str(kind.__module__), kind.__name__
        return ["class", self._export(kind), name, [names, bases, describe_class(kind)]]

    def _encode_object(self, value: Any, depth: int) -> Any:
        kind, number = type(value), self._export(value)
        if kind is CoroutineType:
            return ["coroutine", self._encode_object(lambda: _finish(value), depth)]
        described = self._encode_class(kind, as_a_copy=True)
        if not issubclass(kind, BaseException):
            return ["object", number, described, self.encode(value_of(value), depth)]
        # An OSError's file name is not among its `args`.
        arguments = OSError.__reduce__(value)[1] if issubclass(kind, OSError) else value.args
        details = tuple(vars(value).items()) if plain.name_of(kind) else ()
        return ["error", number, described, self.encode((arguments, details, value.__cause__), depth)]

    def decode(self, data: Any) -> Any:
        """Raises any Exception if the data is malformed."""
        if type(data) is list:
            return getattr(self, f"_read_{data[0]}")(*data[1:])
        if type(data) is dict:
            raise ValueError("an untagged value")
        return self._text_in(data) if type(data) is str else data

    def _read_integer(self, digits: str) -> int:
        return int(digits, 16)

    def _read_tuple(self, *items: Any) -> tuple[Any, ...]:
        return tuple(map(self.decode, items))

    def _read_bytes(self, text: str) -> bytes:
        return text.encode("latin-1")

    def _read_constant(self, index: int) -> Any:
        return _CONSTANTS[index]

    def _read_yours(self, number: int) -> Any:
        return self._own[number]

    def _read_standard(self, name: list[str]) -> Any:
        return plain.type_named((name[0], name[1]))

    def _read_plain(self, name: list[str], arguments: Any) -> Any:
        if tuple(name) not in plain.IMMUTABLE:
            raise ValueError("not a plain type")
        return self._read_standard(name)(*self.decode(arguments))

    def _read_container(self, number: int, name: list[str] | None = None, arguments: Any = None) -> Any:
        if name is not None:
            if tuple(name) not in plain.MUTABLE or number in self.containers.by_number:
                raise ValueError("not a new container")
            self.containers.add(self._read_standard(name)(*self.decode(arguments)), number)
        return self.containers.by_number[number]

    def _read_class(self, number: int, name: list[str] | None, definition: Any = None) -> Any:
        if definition is not None:
            names, bases, description = definition
            bases = [each for each in map(self.decode, bases) if isinstance(each, type)]
            self._lasting[number] = make_class(self._owner, number, names, bases, description)
        standard = self._read_standard(name) if name else None
        return standard if standard and issubclass(standard, BaseException) else self._lasting[number]

    def _read_object(self, number: int, described: Any, value: Any) -> Any:
        kind, value = self.decode(described), self.decode(value)
        handle = self._lasting.get(number, self._handles.get(number))
        if handle is None:
            if not is_handle(kind):
                raise ValueError("not the sender's class")
            base: Any = next((each for each in VALUE_BASES if issubclass(kind, each)), None)
            handle = base.__new__(kind, value) if base else object.__new__(kind)
            handle._judge_number = number
            (self._lasting if base else self._handles)[number] = handle
            self.released.discard(number)
        return handle

    def _read_error(self, number: int, described: Any, parts: Any) -> Any:
        kind, (arguments, details, cause) = self.decode(described), self.decode(parts)
        if number not in self._lasting:
            base = next(
                each for each in kind.__mro__ if each.__module__ == "builtins" and not is_handle(each)
            )
            if not issubclass(kind, BaseException):
                raise ValueError("not an exception")
            if is_handle(kind):
                error = base.__new__(kind, *arguments)
            elif kind is base:
                error = kind(*arguments)
            else:
                error = base.__new__(kind, *arguments)
                vars(error).update(each for each in details if not each[0].startswith("_"))
            error._judge_number, error.__cause__ = number, cause
            self._lasting[number] = error
        return self._lasting[number]

    def _read_coroutine(self, finish: Any) -> Any:
        async def result(finish: Callable[[], Any]) -> Any:
            return finish()

        return result(self.decode(finish))


def _finish(coroutine: Any) -> Any:
    """A coroutine runs to its end on its own side, in a loop of its own."""
    import asyncio

    return asyncio.run(coroutine)
