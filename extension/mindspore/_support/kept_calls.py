"""Rewrites a function's syntax tree so that MindSpore's compiler keeps each call.

The compiler puts writes in order only after it has dropped the calls whose results nothing needs: one in an
item that is never read, one of which only the shape is taken, and one that only an untaken branch uses. It
keeps a function's arguments until then, so each such result becomes one:

    y = f(x)             kept = keep()
    return y.shape       y = f(x)
                         kept = keep(kept, y)
                         return after(kept, y.shape)

What the compiler keeps by itself stays as it is, as its way is surer: a call that is a statement, and a
variable that may never be read. But it forgets those on meeting a lambda, so lambdas become functions.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any

from mindspore import mutable

_KEPT = "_opgen_kept"
# The attributes of a tensor that the compiler knows without computing it.
_KNOWN_EARLY = ("shape", "dtype", "ndim", "size", "itemsize", "nbytes", "strides")
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def _opgen_keep(*_results: Any) -> Any:
    return mutable(0)  # A call that gives a constant would be folded, with its arguments.


def _opgen_after(_kept: Any, result: Any) -> Any:
    return result


def _opgen_tuple(*items: Any) -> tuple[Any, ...]:
    return items


def _opgen_list(*items: Any) -> list[Any]:
    return list(items)


def _opgen_attribute(owner: Any, name: str) -> Any:
    return getattr(owner, name)


# The globals that a rewritten function needs.
HELPERS = {it.__name__: it for it in (_opgen_keep, _opgen_after, _opgen_tuple, _opgen_list, _opgen_attribute)}


def keeping_calls(source: ast.AST) -> ast.AST:
    """Gives a copy that computes the same. `source` holds the statement that defines the function."""
    source = copy.deepcopy(source)
    functions = [node for node in ast.walk(source) if isinstance(node, (ast.FunctionDef, ast.Lambda))]
    if functions and isinstance(functions[0], ast.FunctionDef):
        _NameLambdas().visit_body(functions[0])
        for function in [node for node in ast.walk(source) if isinstance(node, ast.FunctionDef)]:
            _KeepVariables(function).rewrite()
    _KeepParts().visit(source)
    return ast.fix_missing_locations(source)


def _has(kind: type[ast.AST], node: ast.AST) -> bool:
    return any(isinstance(part, kind) for part in ast.walk(node))


def _read(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _call(helper: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
    return ast.Call(_read(helper.__name__), list(arguments), [])


def _keep(*names: str) -> ast.stmt:
    return ast.Assign([ast.Name(_KEPT, ast.Store())], _call(_opgen_keep, *map(_read, names)))


def _names(node: ast.AST, context: type[ast.expr_context]) -> list[str]:
    return [
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, context)
    ]


def _may_reach_end(statements: list[ast.stmt]) -> bool:
    """The compiler knows no variable in a statement that cannot be reached."""
    for statement in statements:
        if isinstance(statement, (ast.Return, ast.Raise)):
            return False
        if isinstance(statement, ast.With) and not _may_reach_end(statement.body):
            return False
        if isinstance(statement, ast.If) and not any(map(_may_reach_end, (statement.body, statement.orelse))):
            return False
    return True


class _NameLambdas(ast.NodeTransformer):
    """Defines each lambda before its statement, in a function that takes what the statement may change."""

    def __init__(self) -> None:
        self._definitions: list[ast.stmt] = []
        self._changing: set[str] = set()

    def visit_body(self, function: ast.FunctionDef) -> None:
        function.body = [new for statement in function.body for new in self.visit(statement)]

    def visit(self, node: ast.AST) -> Any:
        outer = self._definitions, self._changing
        if isinstance(node, ast.stmt):
            self._definitions = []
            self._changing = set(_names(node, ast.Store) if isinstance(node, ast.While) else ())
        elif isinstance(node, _COMPREHENSIONS):
            self._changing = self._changing | set(_names(node, ast.Store))
        visited = super().visit(node)
        definitions = self._definitions
        self._definitions, self._changing = outer
        return [*definitions, visited] if isinstance(node, ast.stmt) else visited

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        name = f"_opgen_lambda_{node.lineno}_{node.col_offset}"
        own = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        read = (set(_names(node.body, ast.Load)) - own).union(_names(node.args, ast.Load))
        taken = ", ".join(sorted(read & self._changing))
        definition = f"def {name}({taken}):\n    def _opgen_it(): pass\n    return _opgen_it"
        maker: Any = ast.parse(definition).body[0]
        maker.body[0].args, maker.body[0].body = node.args, [ast.Return(node.body)]
        self._definitions.extend(self.visit(maker))
        return ast.parse(f"{name}({taken})", mode="eval").body


def _is_read(name: str, later: list[ast.stmt]) -> bool:
    """Whether it is sure to be read before it gets another value."""
    for statement in later:
        is_stored = name in _names(statement, ast.Store)
        if name in _names(statement, ast.Load):
            return not is_stored or isinstance(statement, ast.Assign)
        if is_stored or isinstance(statement, (ast.Return, ast.Raise, ast.Break, ast.Continue)):
            break
    return False


def _results_that_are_read(
    block: list[ast.stmt], later: list[ast.stmt]
) -> Iterator[tuple[ast.stmt, list[str]]]:
    for index, statement in enumerate(block):
        rest = block[index + 1 :] + later
        if (
            isinstance(statement, (ast.Assign, ast.AnnAssign))
            and statement.value
            and _has(ast.Call, statement)
        ):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            stored = [name for target in targets for name in _names(target, ast.Store)]
            if names := [name for name in stored if _is_read(name, rest)]:
                yield statement, names
        elif isinstance(statement, (ast.If, ast.For, ast.While, ast.With)):
            yield from _results_that_are_read(statement.body, rest)
            yield from _results_that_are_read(getattr(statement, "orelse", []), rest)


class _KeepVariables(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef) -> None:
        self._function = function
        self._kept = dict(_results_that_are_read(function.body, []))

    def rewrite(self) -> None:
        if self._kept:
            body = [_keep(), *self._function.body, ast.Return(None)]
            last = next(index for index, statement in enumerate(body) if not _may_reach_end([statement]))
            self._function.body = body[: last + 1]
            self.generic_visit(self._function)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> list[ast.AST]:
        return [node, _keep(_KEPT, *self._kept[node])] if node in self._kept else [node]

    visit_AnnAssign = visit_Assign

    def visit_Return(self, node: ast.Return) -> ast.AST:
        node.value = _call(_opgen_after, _read(_KEPT), node.value or ast.Constant(None))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node  # It has its own turn.


class _KeepParts(ast.NodeTransformer):
    def visit_Tuple(self, node: ast.Tuple | ast.List) -> ast.AST:
        self.generic_visit(node)
        is_index = any(isinstance(item, ast.Slice) for item in node.elts)
        if is_index or not isinstance(node.ctx, ast.Load) or not _has(ast.Call, node):
            return node
        return _call(_opgen_tuple if isinstance(node, ast.Tuple) else _opgen_list, *node.elts)

    visit_List = visit_Tuple

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if node.attr in _KNOWN_EARLY and isinstance(node.ctx, ast.Load) and _has(ast.Call, node.value):
            return _call(_opgen_attribute, node.value, ast.Constant(node.attr))
        return node
