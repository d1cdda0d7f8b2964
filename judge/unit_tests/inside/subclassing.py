"""Lets a test define a subclass of a submission's class. The class is made on the student's side."""

import sys
from types import FunctionType
from typing import Any

from .handles import ClassHandle, is_handle
from .importing import CannotCross


def _super(*arguments: Any) -> Any:
    """Takes the place of `super` in a file that defines such a subclass."""
    if not arguments:
        frame = sys._getframe(1)
        arguments = frame.f_locals["__class__"], frame.f_locals[frame.f_code.co_varnames[0]]
    if is_handle(arguments[0]):
        return arguments[0]._judge_owner.request("super", *arguments)
    return super(*arguments)


def _taken_apart(member: Any) -> tuple[Any, ...]:
    if type(member) is property:
        return "property", member.fget, member.fset, member.fdel
    if type(member) in (classmethod, staticmethod):
        return type(member).__name__, member.__func__
    return "", member


def _new_class(meta: Any, name: str, bases: Any, namespace: dict[str, Any]) -> Any:
    if "_judge_number" in namespace:  # see handles.make_class
        return type.__new__(meta, name, bases, namespace)
    if not all(map(is_handle, bases)):
        raise CannotCross(f"{name} cannot have bases from both the submission and the tests")
    guard, cell = bases[0]._judge_owner, namespace.pop("__classcell__", None)
    members = tuple((key, *_taken_apart(member)) for key, member in namespace.items())
    made = guard.request("subclass", name, bases, members)
    if not isinstance(made, ClassHandle):
        guard.refuse(f"a subclass of {bases[0].__name__} is not a class")
    guard.named_classes.add(made)
    if cell is not None:
        cell.cell_contents = made
        for function in (part for member in members for part in member if type(part) is FunctionType):
            function.__globals__["super"] = _super
    return made


def allow_subclasses() -> None:
    ClassHandle.__new__ = _new_class  # type: ignore[assignment]
