"""Lets the tests import the submission, which is in the other process or, while tests are listed, nowhere."""

import ast
import builtins
import sys
from collections.abc import Iterable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from .guard import Guard
from .handles import SPECIAL, ClassHandle, Handle
from .journal import MODULE_LABEL

_SET_BY_IMPORT = ("__spec__", "__loader__", "__package__", "__name__", "__warningregistry__")
_NEVER_ASKED = ("_pytest", "pytest", "_judge")


class CannotCross(BaseException):
    """A test asks for something that cannot be done across two processes."""


class StandIn(type):
    """Takes the place of anything of the submission's that is not there. Whatever is done to it, it stays.

    It is an exception class, so that `pytest.raises` takes it in a list of parameters.
    """

    guard: Guard | None = None  # set once the tests are loaded: from then on, using one fails the test

    def _used(cls, *args: object, **kwargs: object) -> Any:
        if StandIn.guard:
            StandIn.guard.refuse(f"the submission does not define {cls.__name__}")
        return cls

    def __getattr__(cls, name: str) -> Any:
        if name.startswith(("_", *_NEVER_ASKED)):
            raise AttributeError(name)
        return stand_in(f"{cls._used().__name__}.{name}")

    def __iter__(cls) -> NoReturn:
        raise CannotCross(
            f"the tests go through {cls._used().__name__} as they load, but the list of tests must not "
            "depend on the submission: do that inside a test"
        )

    def __eq__(cls, other: object) -> bool:
        return cls._used() is other

    __hash__ = type.__hash__

    def __repr__(cls) -> str:
        return cls.__name__


_NOT_FOR_STAND_INS = (
    "len iter next reversed bool int float complex index bytes fspath hash eq ne repr str format"
)
for _name in SPECIAL - {f"__{name}__" for name in _NOT_FOR_STAND_INS.split()}:
    setattr(StandIn, _name, StandIn._used)


def stand_in(name: str) -> StandIn:
    return StandIn(name, (Exception,), {"__test__": False})


class _Module(ModuleType):
    _judge_importer: "Importer"
    _judge_handle: Any = None

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return self._judge_importer.starred(self, sys._getframe(1).f_globals)
        if name.startswith(_NEVER_ASKED):
            raise AttributeError(name)
        return self._judge_importer.member(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _SET_BY_IMPORT or name.startswith("_judge_") or self._judge_handle is None:
            super().__setattr__(name, value)
        else:
            setattr(self._judge_handle, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self._judge_handle, name)

    def __dir__(self) -> Iterable[str]:
        return () if self._judge_handle is None else dir(self._judge_handle)


class Importer:
    """A finder and loader of modules. Without a guard, every member of a module is a stand-in."""

    def __init__(self, settings: dict[str, Any], guard: Guard | None) -> None:
        self._modules: list[str] = settings["modules"]
        self._guard = guard
        self._builtins = set(vars(builtins)).difference(settings["replaced_builtins"])
        self._sources = [name for name in settings["withheld"] if name.endswith(".py")]
        self._trees: list[ast.Module] | None = None
        self.is_loading = True
        self.absent: set[str] = set()  # names that the tests may have expected from it

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if any(f"{name}.".startswith(f"{each}.") or each.startswith(f"{name}.") for each in self._modules):
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = _Module(spec.name)
        module._judge_importer = self
        return module

    def exec_module(self, module: _Module) -> None:
        if self._guard:
            handle = self._guard.noted(f"import {module.__name__}", "import", module.__name__)
            if not issubclass(type(handle), Handle):
                self._guard.refuse(f"{module.__name__} is not a module")
            handle._judge_label = MODULE_LABEL
            module._judge_handle, module._judge_number = handle, handle._judge_number
            vars(module)["__doc__"] = handle.__doc__

    def member(self, module: _Module, name: str) -> Any:
        if self._guard is None:
            if name.startswith("__") and name not in ("__path__", "__file__"):
                raise AttributeError(name)
            return {"__path__": [], "__file__": f"{module.__name__}.py"}.get(name, stand_in(name))
        try:
            value = getattr(module._judge_handle, name)
        except AttributeError:
            self.absent.add(name)
            is_lenient = self.is_loading and not name.startswith("__") and self._is_imported(name)
            if is_lenient and not hasattr(module._judge_handle, "__path__"):
                return stand_in(name)
            raise
        if isinstance(value, ClassHandle):
            self._guard.named_classes.add(value)
        return value

    def starred(self, module: _Module, taken: dict[str, Any]) -> list[str]:
        """What `import *` brings: only names that the tests use, and that would replace nothing."""
        nodes = (node for tree in self._parsed() for node in ast.walk(tree))
        used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        wanted = {name for name in used - self._builtins - set(taken) if not name.startswith(("_", "pytest"))}
        if self._guard is None:
            return sorted(wanted)
        offered = getattr(module._judge_handle, "__all__", None) or dir(module)
        self.absent |= wanted.difference(offered)
        return sorted(wanted.intersection(offered))

    def finish_loading(self, root: str) -> None:
        """A name that the submission lacks is taken away again, so it fails only the tests that use it."""
        self.is_loading, StandIn.guard = False, self._guard
        for module in list(sys.modules.values()) if self._guard and self.absent else ():
            members = vars(module) if type(module) is ModuleType else {}
            if str(members.get("__file__")).startswith(f"{root}/"):
                for name, value in list(members.items()):
                    if type(value) is StandIn:
                        self.absent.add(name)
                        del members[name]

    def _is_imported(self, name: str) -> bool:
        """Whether a file of the tests imports it by name, outside any `try`."""
        imports = (node for tree in self._parsed() for node in tree.body if isinstance(node, ast.ImportFrom))
        return name not in vars(builtins) and any(
            each.name == name for node in imports for each in node.names
        )

    def _parsed(self) -> list[ast.Module]:
        if self._trees is None:
            self._trees = []
            for name in self._sources:
                try:
                    with open(name, "rb") as file:  # noqa: PTH123
                        self._trees.append(ast.parse(file.read()))
                except (OSError, SyntaxError, ValueError):
                    continue  # importing it will say so
        return self._trees
