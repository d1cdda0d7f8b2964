"""Handles: local objects that stand for the other side's objects and classes, and forward what is done."""

import types
from collections.abc import Callable, Sequence
from typing import Any, Protocol

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_OTHERS = """call len iter next reversed contains getitem setitem delitem enter exit bool int float complex
    index round trunc floor ceil neg pos abs invert bytes fspath hash eq ne lt le gt ge repr str format"""
SPECIAL = frozenset(
    [f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")]
    + [f"__{name}__" for name in _OTHERS.split()]
)
# A handle to a subclass of one of these, such as a named tuple, really is one, and holds a copy of the value.
VALUE_BASES = (int, float, str, bytes, tuple)
# A handle to one of these only says so when `isinstance` asks.
LIKENESSES = (types.FunctionType, types.GeneratorType, types.MethodType, dict, list, set, property)

# Python and the test runners keep or look for these on any object.
_LOCAL = frozenset(
    ("__traceback__", "__context__", "__cause__", "__suppress_context__", "__notes__", "with_traceback",
     "add_note", "__copy__", "__deepcopy__", "__reduce_ex__", "__test__", "__mro_entries__")
)  # fmt: skip
_LOCAL_PREFIXES = ("_judge_", "_pytest", "pytest")
_OF_THE_REAL_CLASS = ("__dict__", "__doc__", "__abstractmethods__", "__annotations__")


class Owner(Protocol):
    """This side's end of the link to the side that owns the objects."""

    def forward(self, operation: str, handle: Any, *arguments: Any) -> Any: ...
    def release(self, number: int) -> None: ...


def _is_local(name: str) -> bool:
    return name in _LOCAL or name.startswith(_LOCAL_PREFIXES)


def _forwarder(name: str) -> Callable[..., Any]:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if name == "__call__":
            return self._judge_owner.forward("call", self, args, tuple(kwargs.items()))
        return self._judge_owner.forward("special", self, name, args)

    return method


class ClassHandle(type):
    """Its instances stand for classes. Their instances, in turn, stand for objects."""

    _judge_owner: Owner
    _judge_number: int

    __call__ = _forwarder("__call__")
    # An enumeration has these.
    __iter__, __len__, __reversed__ = map(_forwarder, ("__iter__", "__len__", "__reversed__"))
    __getitem__, __contains__ = map(_forwarder, ("__getitem__", "__contains__"))

    def __bool__(cls) -> bool:
        return True

    def __getattribute__(cls, name: str) -> Any:
        is_dunder = name.startswith("__") and name not in _OF_THE_REAL_CLASS and name not in SPECIAL
        if _is_local(name) or (is_dunder and hasattr(type, name) and name != "__init__"):
            return type.__getattribute__(cls, name)
        return cls._judge_owner.forward("get", cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if _is_local(name):
            type.__setattr__(cls, name, value)
        else:
            cls._judge_owner.forward("set", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        cls._judge_owner.forward("delete", cls, name)

    def __dir__(cls) -> Any:
        return cls._judge_owner.forward("dir", cls)


class Handle:
    _judge_owner: Owner
    _judge_number: int
    _judge_likeness: type | None = None
    _judge_label = ""  # how the test came by it, such as "Account(100)"

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return self._judge_likeness or type(self)
        if _is_local(name):
            return object.__getattribute__(self, name)
        return self._judge_owner.forward("get", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if _is_local(name):
            object.__setattr__(self, name, value)
        else:
            self._judge_owner.forward("set", self, name, value)

    def __delattr__(self, name: str) -> None:
        self._judge_owner.forward("delete", self, name)

    def __dir__(self) -> Any:
        return self._judge_owner.forward("dir", self)

    def __copy__(self) -> Any:
        return self._judge_owner.forward("copy", self, False)

    def __deepcopy__(self, memo: object) -> Any:
        return self._judge_owner.forward("copy", self, True)

    def __del__(self) -> None:
        self._judge_owner.release(self._judge_number)


def is_handle(value: object) -> bool:
    return issubclass(type(value), Handle | ClassHandle)


def describe_class(kind: type) -> tuple[list[str], list[str], int | None]:
    """The special methods that a handle forwards, those that are set to None, and the likeness's index."""
    members: dict[str, object] = {}
    for each in reversed(kind.__mro__):
        if each is not object and each not in VALUE_BASES:
            members.update(vars(each))
    names = sorted(SPECIAL.intersection(members))
    likeness = next((index for index, each in enumerate(LIKENESSES) if issubclass(kind, each)), None)
    return names, [name for name in names if members[name] is None], likeness


def make_class(
    owner: Owner,
    number: int,
    names: tuple[str, str],
    bases: Sequence[type],
    description: tuple[list[str], list[str], int | None],
) -> ClassHandle:
    """`bases` are handles and standard classes. The others cannot be built on, and are left out."""
    special, disabled, likeness = description
    namespace: dict[str, Any] = {
        name: None if name in disabled else _forwarder(name)
        for name in SPECIAL.intersection((*special, "__repr__", "__str__", "__format__", "__eq__", "__ne__"))
    }
    kept = [
        each for each in bases if is_handle(each) or each in VALUE_BASES or issubclass(each, BaseException)
    ]
    if not any(map(is_handle, kept)):
        kept.insert(0, Handle)
    value_base = next((each for each in VALUE_BASES if any(issubclass(base, each) for base in kept)), object)
    namespace.setdefault("__hash__", value_base.__hash__)
    if likeness is not None:
        namespace["_judge_likeness"] = LIKENESSES[likeness]
        if LIKENESSES[likeness] is types.FunctionType:
            namespace["__get__"] = lambda self, of, kind=None: (
                self if of is None else types.MethodType(self, of)
            )
    namespace |= {"_judge_owner": owner, "_judge_number": number, "_judge_label": "", "__module__": names[0]}
    kept.sort(key=lambda each: each is not Handle and not is_handle(each))  # handles' methods come first
    return ClassHandle(names[1], tuple(kept), namespace)


def value_of(value: Any) -> Any:
    """The number, text or tuple that an instance of a subclass holds. Otherwise None."""
    for base in VALUE_BASES:
        if issubclass(type(value), base):
            return vars(base)["__getnewargs__"](value)[0]
    return None
