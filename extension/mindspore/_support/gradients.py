"""Gives MindSpore's compiler the gradient of an op. Eager mode has eager_gradients.py."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import mindspore as ms

from .arguments import Op
from .backwards import DIFFERENTIABLE_DTYPES, find_backward, fitted, subjects, wrong_count
from .internals import bprop_getters, zeros_like


def in_graphs(class_name: str, op: Op) -> Callable[[Callable[..., Any]], None]:
    """Decorates a function that wraps `backward(arguments, out, dout)` in the op's own parameter list."""

    def register(make_bprop: Callable[..., Any]) -> None:
        def get_bprop(_primitive: Any) -> Any:
            if not op.is_differentiable:
                return make_bprop(_zero_gradients)
            function = find_backward(op)
            # Without one, MindSpore raises if the gradient turns out to be needed.
            return function and make_bprop(_for_graph(op, function))

        bprop_getters.register(class_name)(get_bprop)

    return register


# MindSpore compiles the functions below from their source, so they keep to its subset of Python.


def _zero_gradients(arguments: Any, _out: Any, _dout: Any) -> Any:
    return zeros_like(arguments)


def _for_graph(op: Op, function: Callable[..., Any]) -> Callable[..., Any]:
    is_written = tuple(argument.is_written for argument in op.arguments)
    is_overwritten = tuple(index is not None for index in op.overwritten)
    count_error, error_subjects = wrong_count(op), subjects(op)

    def backward(arguments: Any, out: Any, dout: Any) -> Any:
        kept = (
            _without(out, is_overwritten) if len(is_overwritten) > 1 else _without((out,), is_overwritten)[0]
        )
        gradients = function(*_without(arguments, is_written), kept, dout)
        if not isinstance(gradients, tuple) or len(gradients) != len(arguments):
            raise TypeError(count_error)
        complete: tuple[Any, ...] = ()
        for i in range(len(arguments)):
            complete += (_of_argument(gradients[i], arguments[i], error_subjects[i]),)
        return complete

    return backward


def _of_argument(gradient: Any, argument: Any, subject: str) -> Any:
    if gradient is None or not isinstance(argument, (tuple, list)):
        return _of_item(gradient, argument, subject)
    if len(argument) == 0 or not isinstance(argument[0], ms.Tensor):
        return zeros_like(argument)
    items = gradient if isinstance(gradient, (tuple, list)) else (gradient,)
    if len(items) != len(argument):
        raise TypeError(f"{subject} one gradient for each tensor.")
    complete = [_of_item(items[i], argument[i], subject) for i in range(len(argument))]
    return complete if isinstance(argument, list) else tuple(complete)


def _of_item(gradient: Any, item: Any, subject: str) -> Any:
    if gradient is None or not isinstance(item, ms.Tensor) or item.dtype not in DIFFERENTIABLE_DTYPES:
        return zeros_like(item)
    return fitted(gradient, item.shape, item.dtype, subject)


def _without(values: Any, is_lost: tuple[bool, ...]) -> Any:
    kept: tuple[Any, ...] = ()
    for i in range(len(is_lost)):
        kept += (None if is_lost[i] else values[i],)
    return kept
