"""Compiles a graph that writes with the precautions that it needs, and leaves unrelated code as it is.

Nothing tells that a graph writes until the compiler infers the op. If a precaution is missing by then, the op
ends that compilation, which starts again with it.
"""

from __future__ import annotations

import ast
import enum
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from mindspore import ops

from . import native
from .internals import FOLDED_MAKERS, around_compiling, rewrite_names, rewrite_sources
from .kept_calls import HELPERS, keeping_calls

_forget_value = ops.Primitive("OpgenForgetValue")


class _Precaution(enum.Flag):
    NONE = 0
    KEEP_CALLS = enum.auto()  # See kept_calls.py.
    # The compiler takes ops.zeros(2) for a constant, and computes each read of it as if nothing wrote to it.
    HIDE_CONSTANTS = enum.auto()


def _is_from(package: str, module: object) -> bool:
    return isinstance(module, str) and f"{module}.".startswith(f"{package}.")


def _is_users(function: FunctionType) -> bool:
    """Another package has helpers of the same names, which must not be made to call themselves."""
    module = function.__module__
    is_ours = module == native.PACKAGE or _is_from(__package__, module) or function.__name__ in HELPERS
    return not (is_ours or _is_from("mindspore", module))


def _sees_package(function: FunctionType) -> bool:
    """Its calls are always kept, as the compiler may drop the only one that would end the compilation."""
    values = list(function.__globals__.values())
    modules = (value.__name__ if isinstance(value, ModuleType) else _module_of(value) for value in values)
    return any(_is_from(native.PACKAGE, module) for module in modules)


def _module_of(value: object) -> object:
    return (value if isinstance(value, (FunctionType, type)) else type(value)).__module__


def _hiding(*maker: ops.Primitive) -> Callable[..., Any]:
    """The primitive is in a tuple, where no name stands for it that would be rewritten again."""

    def make(*arguments: Any, **keywords: Any) -> Any:
        made = maker[0](*arguments, **keywords)
        _forget_value(made)
        return made

    return make


@dataclass
class _Attempt:
    taken: _Precaution
    missing: _Precaution = _Precaution.NONE
    has_unkept_calls: bool = False


class Precautions:
    def __init__(self) -> None:
        self._attempt: _Attempt | None = None  # There is none under capture_mode="bytecode".
        # By the id of their primitive. They are kept, as the compiler knows a function by its id too.
        self._makers: dict[int, Callable[..., Any]] = {}

    def install(self) -> None:
        around_compiling(self._compile)
        rewrite_sources(self._rewrite_source, HELPERS)
        rewrite_names(self._rewrite_name)

    def starts_again(self, is_constant: bool) -> bool:
        """Notes that the compiler has met a write, and tells whether this attempt must end."""
        if (attempt := self._attempt) is None:
            return False
        if attempt.has_unkept_calls:
            attempt.missing |= _Precaution.KEEP_CALLS
        if is_constant and _Precaution.HIDE_CONSTANTS not in attempt.taken:
            attempt.missing |= _Precaution.HIDE_CONSTANTS
        attempt.taken |= _Precaution.KEEP_CALLS  # For the functions that are still to be read.
        if attempt.missing:
            native.opgen.mute_inference(True)  # It would log the end of the attempt as an error.
        return bool(attempt.missing)

    def _compile(self, compile_graph: Callable[[], Any], taken: _Precaution = _Precaution.NONE) -> Any:
        outer, attempt = self._attempt, _Attempt(taken)
        self._attempt = attempt
        try:
            return compile_graph()
        except Exception:
            if not attempt.missing:
                raise
        finally:
            self._attempt = outer
            native.opgen.mute_inference(False)
        return self._compile(compile_graph, attempt.taken | attempt.missing)

    def _rewrite_source(self, function: FunctionType, source: ast.AST) -> ast.AST:
        if self._attempt is None or not _is_users(function):
            return source
        if _Precaution.KEEP_CALLS in self._attempt.taken or _sees_package(function):
            return keeping_calls(source)
        self._attempt.has_unkept_calls = True
        return source

    def _rewrite_name(self, value: object) -> object:
        if self._attempt is None or _Precaution.HIDE_CONSTANTS not in self._attempt.taken:
            return value
        if isinstance(value, ops.Primitive) and value.name in FOLDED_MAKERS:
            return self._makers.setdefault(id(value), _hiding(value))
        return value
