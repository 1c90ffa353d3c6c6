"""Gives MindSpore's two autograd systems, the eager one and the compiler's, the author's one backward."""

from __future__ import annotations

import importlib
import importlib.util
from collections.abc import Callable, Sequence
from typing import Any

import mindspore as ms
from mindspore.common._grad_function import _Function
from mindspore.ops._grad_experimental.grad_base import bprop_getters
from mindspore.ops.composite.multitype_ops.zeros_like_impl import zeros_like

from .arguments import Op

PACKAGE = __package__.rpartition(".")[0]


def _find_backward(op: Op) -> Callable[..., Any] | None:
    """The author's file is imported only now, so that it can import the package's ops."""
    name = f"{PACKAGE}._backward"
    module = importlib.import_module(name) if importlib.util.find_spec(name) else None
    return getattr(module, f"{op.name}_backward", None)


class _Slot(int):
    """Stands for the tensor at this index of a flat list."""


def _flatten(value: Any, tensors: list[ms.Tensor]) -> Any:
    if isinstance(value, (tuple, list)):
        return type(value)(_flatten(item, tensors) for item in value)
    if isinstance(value, ms.Tensor):
        tensors.append(value)
        return _Slot(len(tensors) - 1)
    return value


def _fill(layout: Any, tensors: Sequence[ms.Tensor | None]) -> Any:
    if isinstance(layout, (tuple, list)):
        return type(layout)(_fill(item, tensors) for item in layout)
    return tensors[layout] if isinstance(layout, _Slot) else layout


def _slots(layout: Any) -> list[int]:
    if isinstance(layout, (tuple, list)):
        return [slot for item in layout for slot in _slots(item)]
    return [layout] if isinstance(layout, _Slot) else []


def recorder(op: Op) -> Callable[[Callable[..., Any], list[Any]], Any]:
    """Gives a function that makes a call as one step of eager autograd, which sees only flat tensors."""

    def forward(context: Any, step: _Step, *inputs: ms.Tensor) -> tuple[ms.Tensor, ...]:
        outputs: list[ms.Tensor] = []
        step.result = _flatten(step.call(*_fill(step.arguments, inputs)), outputs)
        step.input_count = len(inputs)
        written = _slots(
            [layout for layout, a in zip(step.arguments, op.arguments, strict=True) if a.is_written]
        )
        dirty = [output for output in outputs if any(output is inputs[slot] for slot in written)]
        lost = {id(inputs[slot]) for slot in written}
        context.save_for_backward(*(None if id(tensor) in lost else tensor for tensor in (*inputs, *outputs)))
        if dirty:
            context.mark_dirty(*dirty)
        if not op.is_differentiable:
            context.mark_non_differentiable(*outputs)
        context.step = step
        return tuple(outputs)

    def backward(context: Any, *output_gradients: ms.Tensor) -> tuple[ms.Tensor | None, ...]:
        step, saved = context.step, context.saved_tensors
        function = _find_backward(op)
        if function is None:
            raise RuntimeError(
                f"Op '{op.name}' has no gradient. Define {op.name}_backward in the rule's `backward` file."
            )
        # Some of MindSpore's CPU kernels silently misread strided gradients.
        dout = _fill(step.result, [gradient.contiguous() for gradient in output_gradients])
        inputs, outputs = saved[: step.input_count], saved[step.input_count :]
        gradients = function(*_fill(step.arguments, inputs), _fill(step.result, outputs), dout)
        return (None, *_flat_gradients(op, step, gradients))

    members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    function_class: Any = type(op.name, (_Function,), members)

    def call_and_record(call: Callable[..., Any], values: list[Any]) -> Any:
        inputs: list[ms.Tensor] = []
        step = _Step(call, _flatten(values, inputs))
        outputs = function_class.apply(step, *inputs)
        return _fill(step.result, outputs if isinstance(outputs, tuple) else (outputs,))

    return call_and_record


class _Step:
    """One recorded call, with slots in place of its tensors."""

    def __init__(self, call: Callable[..., Any], arguments: list[Any]) -> None:
        self.call = call
        self.arguments = arguments
        self.result: Any = None
        self.input_count = 0


def _flat_gradients(op: Op, step: _Step, gradients: Any) -> list[ms.Tensor | None]:
    if not isinstance(gradients, tuple) or len(gradients) != len(op.arguments):
        raise TypeError(_wrong_count(op))
    flat: list[ms.Tensor | None] = [None] * step.input_count
    for argument, layout, gradient in zip(op.arguments, step.arguments, gradients, strict=True):
        slots = _slots(layout)
        if slots and gradient is not None:
            items = gradient if isinstance(gradient, (tuple, list)) else [gradient]
            if len(items) != len(slots):
                raise TypeError(
                    f"{op.name}_backward must give '{argument.name}' one gradient for each tensor."
                )
            for slot, item in zip(slots, items, strict=True):
                flat[slot] = item
    return flat


def _wrong_count(op: Op) -> str:
    names = ", ".join(argument.name for argument in op.arguments)
    return f"{op.name}_backward must return a tuple with a gradient, or None, for each of ({names})."


def in_graphs(class_name: str, op: Op) -> Callable[[Callable[..., Any]], None]:
    """Decorates a function that wraps `backward(arguments, out, dout)` in the op's own parameter list."""

    def register(make_bprop: Callable[..., Any]) -> None:
        def get_bprop(_primitive: Any) -> Any:
            if not op.is_differentiable:
                return make_bprop(_zero_gradients)
            function = _find_backward(op)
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
    wrong_count = _wrong_count(op)

    def backward(arguments: Any, out: Any, dout: Any) -> Any:
        kept = (
            _without(out, is_overwritten) if len(is_overwritten) > 1 else _without((out,), is_overwritten)[0]
        )
        gradients = function(*_without(arguments, is_written), kept, dout)
        if not isinstance(gradients, tuple) or len(gradients) != len(arguments):
            raise TypeError(wrong_count)
        complete: tuple[Any, ...] = ()
        for i in range(len(arguments)):
            is_zero = gradients[i] is None or arguments[i] is None
            complete += (zeros_like(arguments[i]) if is_zero else gradients[i],)
        return complete

    return backward


def _without(values: Any, is_lost: tuple[bool, ...]) -> Any:
    kept: tuple[Any, ...] = ()
    for i in range(len(is_lost)):
        kept += (None if is_lost[i] else values[i],)
    return kept
