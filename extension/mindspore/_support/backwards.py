"""The author's one backward, which serves both eager autograd and the compiler's."""

from __future__ import annotations

import importlib
import importlib.util
from collections.abc import Callable
from typing import Any

import mindspore as ms
from mindspore import ops

from .arguments import Op
from .internals import DynamicBroadcastGradientArgs, is_sequence_shape_unknown, is_sequence_value_unknown
from .native import PACKAGE

DIFFERENTIABLE_DTYPES = (ms.float16, ms.bfloat16, ms.float32, ms.float64, ms.complex64, ms.complex128)


def find_backward(op: Op) -> Callable[..., Any] | None:
    """The author's file is imported only now, so that it can import the package's ops."""
    name = f"{PACKAGE}._backward"
    module = importlib.import_module(name) if importlib.util.find_spec(name) else None
    return getattr(module, f"{op.name}_backward", None)


def wrong_count(op: Op) -> str:
    names = ", ".join(argument.name for argument in op.arguments)
    return f"{op.name}_backward must return a tuple with a gradient, or None, for each of ({names})."


def subjects(op: Op) -> tuple[str, ...]:
    """For each argument, how an error about its gradient begins."""
    return tuple(f"{op.name}_backward must give '{argument.name}'" for argument in op.arguments)


def lost_write(op: Op, name: str) -> str:
    return (
        f"For '{op.name}', a gradient cannot pass through what it writes to '{name}'. Make '{name}' its only "
        "output, with `inplace`, or read it through ops.stop_gradient."
    )


_check_broadcast = DynamicBroadcastGradientArgs()
_sum_away = ops.ReduceSum()
_sum_along = ops.ReduceSum(keep_dims=True)

# MindSpore compiles the functions below from their source, so they keep to its subset of Python.


def fitted(gradient: Any, shape: Any, dtype: Any, subject: str) -> Any:
    """Gives a gradient its argument's shape and dtype. It is summed where it is broadcast."""
    if not isinstance(gradient, ms.Tensor):
        raise TypeError(f"{subject} a tensor or None as its gradient.")
    if is_sequence_shape_unknown(shape) or is_sequence_shape_unknown(gradient.shape):
        gradient = ops.depend(ops.reshape(gradient, shape), _check_broadcast(shape, gradient.shape))
    else:
        added = gradient.ndim - len(shape)
        ones = _broadcast_axes(shape, gradient.shape, subject)
        gradient = _sum_away(gradient, tuple(range(added))) if added else gradient
        gradient = _sum_along(gradient, ones) if ones else gradient
        if is_sequence_value_unknown(shape) or is_sequence_value_unknown(gradient.shape):
            # Extents of 2 or more broadcast only if they are equal. A reshape would be optimised away.
            wanted, found = tuple([n + 2 for n in shape]), tuple([n + 2 for n in gradient.shape])
            gradient = ops.depend(gradient, _check_broadcast(wanted, found))
    return gradient if gradient.dtype == dtype else ops.cast(gradient, dtype)


def _broadcast_axes(shape: Any, found: Any, subject: str) -> tuple[int, ...]:
    """Those of `shape` that are known to have one element, where `found` may have more."""
    added = len(found) - len(shape)
    if added < 0:
        raise ValueError(f"{subject} a gradient of rank {len(shape)}, but gave one of rank {len(found)}.")
    axes: tuple[int, ...] = ()
    for axis in range(len(shape)):
        wanted, extent = shape[axis], found[axis + added]
        if ops.isconstant(wanted) and (not ops.isconstant(extent) or extent != wanted):
            if wanted == 1:
                axes += (axis,)
            elif ops.isconstant(extent):
                raise ValueError(
                    f"{subject} a gradient whose axis {axis} has {wanted} elements, not {extent}."
                )
    return axes
