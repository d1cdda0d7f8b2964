"""Makes mutants of a Python solution: copies that each have one small mistake, such as < for <=."""

import ast
import copy
import re
from collections.abc import Iterator
from importlib.util import decode_source
from typing import Any, TypeVar

from judge.model import Frozen

Node = TypeVar("Node", bound=ast.AST)

_COMPARISONS: dict[type[ast.cmpop], tuple[type[ast.cmpop], ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_OPERATORS: dict[type[ast.operator], type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.FloorDiv: ast.Mult,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitOr,
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_DISPENSABLE_CALLS = ("abs", "sorted", "reversed")
_UNEXECUTED_FIELDS = ("annotation", "returns")


class Mutant(Frozen):
    line: int
    before: str
    after: str
    source: bytes


def mutants_of(source: bytes) -> list[Mutant]:
    """Returns mutants that are valid Python and all different. Raises SyntaxError for an invalid source."""
    # Mutants are saved as UTF-8, so disable any comment that declares another encoding.
    text = re.sub(r"\A((?:.*\n)?[ \t]*#.*?coding)[:=]", r"\1 ", decode_source(source))
    tree, lines = ast.parse(text), text.encode().splitlines(keepends=True)
    seen, mutants = {None, ast.dump(tree)}, []
    for node, is_condition in _nodes(tree):
        branches = [ast.Constant(False), ast.Constant(True)] if is_condition else []
        for replacement in (*_replacements(node), *branches):
            mutated = _spliced(lines, node, ast.unparse(replacement), bracket=True)
            if (shape := _shape(mutated)) not in seen:
                seen.add(shape)
                plain = _spliced(lines, node, ast.unparse(replacement), bracket=False)
                shown = plain if _shape(plain) == shape else mutated
                before, after = (
                    each[node.lineno - 1].decode().strip() for each in (lines, shown.splitlines())
                )
                mutants.append(Mutant(node.lineno, before, after, mutated))
    return sorted(mutants, key=lambda mutant: mutant.line)


def _shape(source: bytes) -> str | None:
    try:
        return ast.dump(ast.parse(source.decode()))
    except SyntaxError:
        return None


def _nodes(parent: ast.AST) -> Iterator[tuple[ast.expr | ast.stmt, bool]]:
    """Yields the expressions and statements to mutate, each with whether it is the condition of a branch."""
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if not isinstance(node, ast.AST) or field in _UNEXECUTED_FIELDS or _is_scaffolding(node):
                continue
            if isinstance(node, ast.expr | ast.stmt):
                yield node, field in ("test", "ifs") and not isinstance(parent, ast.While)
            yield from _nodes(node)


def _is_scaffolding(node: ast.AST) -> bool:
    """Whether to leave the node alone. F-strings are included, as their positions are wrong before 3.12."""
    is_main_guard = isinstance(node, ast.Compare) and ast.unparse(node.left) == "__name__"
    return is_main_guard or isinstance(node, ast.Assert | ast.JoinedStr)


def _replacements(node: ast.expr | ast.stmt) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                for other in _COMPARISONS[type(operator)]:
                    yield _changed(node, ops=[*operators[:index], other(), *operators[index + 1 :]])
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value - 1), ast.Constant(value + 1))
        case ast.BinOp(op=ast.Mod()):
            yield node.left
        case ast.BinOp() | ast.AugAssign() if type(node.op) in _OPERATORS:
            yield _changed(node, op=_OPERATORS[type(node.op)]())
        case ast.BoolOp(op=joiner, values=values):
            yield _changed(node, op=ast.Or() if isinstance(joiner, ast.And) else ast.And())
            for index in range(len(values)):
                yield _changed(node, values=values[:index] + values[index + 1 :])
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.Invert()):
            yield node.operand
        case ast.Call(func=ast.Name(id=name), args=args) if args:
            yield from _call_replacements(node, name)
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
    if isinstance(node, ast.AugAssign) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
        yield ast.Pass()


def _call_replacements(call: ast.Call, name: str) -> Iterator[ast.AST]:
    args = call.args
    if name in _OPPOSITES:
        yield _changed(call, func=ast.Name(_OPPOSITES[name]))
    if name in _DISPENSABLE_CALLS or (name in ("min", "max") and len(args) == 2):
        yield from args
    if name == "range":
        start, stop, *step = args if len(args) > 1 else [ast.Constant(0), *args]
        yield _changed(call, args=[_plus(start, 1), stop, *step])
        for offset in (-1, 1):
            bounds = [start, _plus(stop, offset), *step]
            yield _changed(call, args=bounds if len(args) > 1 else bounds[1:])


def _plus(value: ast.expr, offset: int) -> ast.expr:
    match value:
        case ast.Constant(value=int(number)):
            return ast.Constant(number + offset)
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=ast.Constant(value=int(number))):
            # Change the constant itself, so that this mutant equals that constant's and is counted once.
            number += offset if isinstance(value.op, ast.Add) else -offset
            return _changed(value, right=ast.Constant(number))
    return ast.BinOp(value, ast.Add() if offset > 0 else ast.Sub(), ast.Constant(1))


def _changed(node: Node, **fields: Any) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _spliced(lines: list[bytes], node: ast.expr | ast.stmt, text: str, *, bracket: bool) -> bytes:
    """The source with `text` in the node's place. Comments stay, and so do the numbers of earlier lines."""
    assert node.end_lineno is not None
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    return before + (f"({text})" if bracket and isinstance(node, ast.expr) else text).encode() + after
