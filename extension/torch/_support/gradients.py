"""Makes a call one step of autograd, whose backward is the author's `<op>_backward`."""

from __future__ import annotations

import dis
import functools
import importlib
import importlib.util
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import torch

from .declarations import Declaration
from .internals import has_tangents, shares_storage
from .native import PACKAGE
from .nesting import fill, hollow, tensors_in


@functools.cache
def _backward_module() -> Any:
    """The author's file is imported only now, so that it can import the package's ops."""
    name = f"{PACKAGE}._backward"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def find_backward(op: Declaration) -> Callable[..., Any] | None:
    return getattr(_backward_module(), f"{op.name}_backward", None)


@functools.cache
def _unread(function: Any) -> frozenset[int]:
    """The positions of the parameters that a backward never names. Those need not be kept for it."""
    if not inspect.isfunction(function) or {"eval", "locals", "vars"} & set(function.__code__.co_names):
        return frozenset()
    code = function.__code__
    operands = [step.argval for step in dis.get_instructions(code) if step.opcode in dis.haslocal]
    named = {name for it in operands for name in (it if isinstance(it, tuple) else [it])}.union(
        code.co_cellvars
    )
    return frozenset(i for i, name in enumerate(code.co_varnames[: code.co_argcount]) if name not in named)


def is_recorded(op: Declaration, arguments: Sequence[Any]) -> bool:
    """An op that has no gradient still ends the history of what it overwrites."""
    tensors = tensors_in(arguments if op.is_differentiable else [arguments[index] for index in op.written])
    needs_gradient = torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)
    return needs_gradient or (bool(tensors) and has_tangents())


def _check_writes(op: Declaration, arguments: Sequence[Any]) -> None:
    """Before the write. PyTorch would look only after it."""
    for index in op.written:
        start = f"For '{op.name}', '{op.arguments[index].name}' needs a gradient"
        for tensor in tensors_in(arguments[index]):
            if not (tensor.requires_grad and torch.is_grad_enabled()):
                continue
            if tensor.is_leaf or (tensor._base is not None and tensor._base.is_leaf):
                raise RuntimeError(f"{start} and is a leaf, or a view of one. Write to a copy.")
            if index not in op.overwritten:
                raise RuntimeError(f"{start}, which passes through a write only to an `inplace` output.")


def _inputs(op: Declaration, arguments: Sequence[Any]) -> list[torch.Tensor]:
    """With a copy of each that the write may change, as the backward needs the values from before it."""
    written = tensors_in([arguments[index] for index in op.written])
    return [
        tensor.clone()
        if not argument.is_written and any(shares_storage(tensor, it) for it in written)
        else tensor
        for argument, value in zip(op.arguments, arguments, strict=True)
        for tensor in tensors_in(value)
    ]


def _forward(op: Declaration, call: Any, context: Any, layout: Any, tensors: Any) -> tuple[Any, ...]:
    arguments = fill(layout, iter(tensors))
    dropped = _unread(find_backward(op)).union(op.written)
    read = [None if index in dropped else value for index, value in enumerate(arguments)]
    new = op.new_outputs(call(*arguments))
    overwritten = [arguments[index] for index in dict.fromkeys(op.overwritten) if index is not None]
    context.mark_dirty(*overwritten)
    if op.is_differentiable:
        context.save_for_backward(
            *tensors_in(read), *([None] * len(new) if len(arguments) in dropped else new)
        )
    else:
        context.mark_non_differentiable(*new)
    context.layout, context.read, context.new_count = layout, hollow(read), len(new)
    return (*new, *overwritten)


def _backward(op: Declaration, context: Any, douts: Sequence[Any]) -> list[Any]:
    if not op.is_differentiable:
        return [None] * (len(context.needs_input_grad) - 1)
    function = find_backward(op)
    if function is None:
        raise RuntimeError(
            f"Op '{op.name}' has no gradient. Define {op.name}_backward in the rule's `backward` file."
        )
    saved = iter(context.saved_tensors)
    arguments = fill(context.read, saved)
    overwritten = [index for index in dict.fromkeys(op.overwritten) if index is not None]
    out = op.as_yaml_says(list(saved), arguments)
    of_overwritten = dict(zip(overwritten, douts[context.new_count :], strict=True))
    gradients = function(*arguments, out, op.as_yaml_says(list(douts[: context.new_count]), of_overwritten))
    if not isinstance(gradients, tuple) or len(gradients) != len(arguments):
        names = ", ".join(argument.name for argument in op.arguments)
        raise TypeError(
            f"{op.name}_backward must return a tuple with a gradient, or None, for each of ({names})."
        )
    # PyTorch itself casts each gradient, and sums one that is broadcast.
    flat: list[Any] = []
    for argument, layout, gradient in zip(op.arguments, context.layout, gradients, strict=True):
        if argument.type.element != "tensor" or layout is None:
            continue
        count = len(layout) if argument.type.is_sequence else 1
        items = (
            gradient
            if isinstance(gradient, (tuple, list))
            else [gradient] * (count if gradient is None else 1)
        )
        if len(items) != count or not all(item is None or isinstance(item, torch.Tensor) for item in items):
            raise TypeError(
                f"{op.name}_backward must give '{argument.name}' a tensor or None for each tensor."
            )
        flat += items
    return flat


def recorder(op: Declaration, call: Callable[..., Any]) -> Callable[[Sequence[Any]], Any]:
    """Gives a function that makes the call with some arguments, and records it."""

    def forward(context: Any, layout: Any, *tensors: torch.Tensor) -> tuple[Any, ...]:
        return _forward(op, call, context, layout, tensors)

    def backward(context: Any, *douts: torch.Tensor) -> tuple[Any, ...]:
        return None, *_backward(op, context, douts)

    members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    step: Any = type(op.name, (torch.autograd.Function,), members)
    overwritten_count = len(set(op.overwritten) - {None})

    def record(arguments: Sequence[Any]) -> Any:
        _check_writes(op, arguments)
        outputs = step.apply(hollow(arguments), *_inputs(op, arguments))
        return op.as_schema_says(list(outputs[: len(outputs) - overwritten_count]))

    return record
