"""The checks. Most compare some other way of calling the op with a plain eager call."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from .._support.gradients import find_backward
from ._call import Call, Outcome

# The step of the finite differences, and the error that it leaves.
_PRECISIONS = {torch.float64: (1e-6, 1e-5), torch.float32: (4e-3, 1e-2)}
_MOST_ELEMENTS = 48  # Of each input.


def _outputs(outcome: Outcome) -> Outcome:
    return {label: tensor for label, tensor in outcome.items() if label.startswith("output")}


def _compiled(function: Any, is_dynamic: bool) -> Any:
    """The default backend would add a C++ compiler, and call the same kernel."""
    return torch.compile(function, backend="aot_eager", fullgraph=True, dynamic=is_dynamic)


def _memory(call: Call) -> bool:
    """The guards of kernel/guards.cc do the work."""
    return bool(call.outcome())


def _repeatable(call: Call) -> bool:
    call.compare(call.outcome(), call.outcome(), "two calls, as if it needed the label `side_effect_hidden`,")
    return not call.op.declaration.is_random


def _reference(call: Call) -> bool:
    if call.sample.reference is None:
        return False
    arrays = [(it.float() if it.dtype == torch.bfloat16 else it).numpy().copy() for it in call.inputs]
    result = call.sample.reference(*call.arguments(arrays))
    results = result if isinstance(result, (tuple, list)) else [result]
    found = _outputs(call.outcome())
    expected = {f"output {index}": torch.as_tensor(array) for index, array in enumerate(results)}
    expected = {label: tensor.to(found.get(label, tensor).dtype) for label, tensor in expected.items()}
    call.compare(found, expected, "the op and the reference")
    return True


def _strided(call: Call) -> bool:
    def transposed(tensor: torch.Tensor) -> torch.Tensor:
        """Within a larger storage, in which it does not come first."""
        axes = tuple(reversed(range(tensor.dim())))
        return torch.stack([tensor.permute(axes)] * 2).contiguous().to(call.device)[1].permute(axes)

    found = call.outcome(tensors=[*map(transposed, call.inputs)])
    call.compare(found, call.outcome(), "strided and contiguous inputs")
    return True


def _aliases(call: Call) -> bool:
    """Lays a written tensor over each one that is read, whole and by half, and beside each other one."""
    pairs = [
        (first, second)
        for first, second in itertools.permutations(range(len(call.inputs)), 2)
        if call.owners[first].is_written and call.inputs[first].dtype == call.inputs[second].dtype
    ]
    for first, second in pairs:
        written, other = call.inputs[first], call.inputs[second]
        size = written.numel()
        for start in [size] if call.owners[second].is_written else sorted({0, size // 2, size}):
            values = torch.cat([written.reshape(-1), other.reshape(-1)])
            values[start : start + other.numel()] = other.reshape(-1)
            storage, tensors = values.to(call.device), call.tensors()
            tensors[first] = storage[:size].view(written.shape)
            tensors[second] = storage[start : start + other.numel()].view(other.shape)
            try:
                expected = call.on([tensor.cpu() for tensor in tensors]).outcome()
            except (ValueError, RuntimeError):
                continue  # The op does not take these values.
            found = call.outcome(tensors=tensors)
            if start < size:  # It now has what was written.
                del found[call.label(second)], expected[call.label(second)]
            call.compare(found, expected, "tensors that share memory and tensors that do not")
    return bool(pairs)


def _empty(call: Call) -> bool:
    """Empties the first axis of an input, and all other axes of that extent. The op may refuse that."""
    for extent in sorted({tensor.shape[0] for tensor in call.inputs if tensor.dim()}):
        inputs = [
            it[tuple(slice(0 if length == extent else None) for length in it.shape)] for it in call.inputs
        ]
        with contextlib.suppress(ValueError):
            call.on(inputs).outcome()
    return True


def _in_graph(call: Call, is_dynamic: bool) -> bool:
    if "jit" in call.sample.skip:
        return False
    call.compare(
        call.outcome(_compiled(call.function(), is_dynamic)), call.outcome(), "a graph and eager mode"
    )
    return True


def _cpu(call: Call) -> bool:
    if call.device.type == "cpu" or not call.op.declaration.runs_on_cpu:
        return False
    call.compare(call.outcome(), _on_cpu(call).outcome(), f"{call.device.type} and the CPU")
    return True


def _on_cpu(call: Call) -> Call:
    """For checks that call built-in ops, of which the stand-in for CANN has few."""
    return replace(call, device=torch.device("cpu")) if call.op.declaration.runs_on_cpu else call


def _variables(call: Call) -> list[int]:
    """The inputs that have a gradient."""
    op = call.op.declaration
    if not op.is_differentiable or op.is_random or find_backward(op) is None:
        return []
    return [
        slot
        for slot, (tensor, owner) in enumerate(zip(call.inputs, call.owners, strict=True))
        if tensor.is_floating_point()
        and owner.name not in call.sample.constants
        and (not owner.is_written or op.arguments.index(owner) in op.overwritten)
    ]


def _opcheck(call: Call) -> bool:
    call = _on_cpu(call)
    tensors = call.tensors()
    for slot in [] if call.op.declaration.written else _variables(call):  # It would write to a leaf.
        tensors[slot].requires_grad_()
    tests = ["test_schema", "test_autograd_registration", "test_faketensor"]
    if not call.op.declaration.is_random and "jit" not in call.sample.skip:
        tests.append("test_aot_dispatch_dynamic")
    arguments = [list(it) if isinstance(it, tuple) else it for it in call.arguments(tensors)]
    torch.library.opcheck(call.op.public, tuple(arguments), test_utils=tests)
    return True


def _widened(call: Call) -> Call:
    """In float64, or else in float32: finite differences of halves are noise."""
    wide, narrow = (
        call.on([tensor.to(dtype) if tensor.is_floating_point() else tensor for tensor in call.inputs])
        for dtype in _PRECISIONS
    )
    try:
        wide.outcome()
    except (TypeError, ValueError):
        return narrow
    return wide


def _gradient(call: Call) -> bool:
    if not (slots := _variables(call)):
        return False
    call = _widened(_on_cpu(call))
    outputs = dict(enumerate(_outputs(call.outcome()).values()))
    random = torch.Generator().manual_seed(0)
    weights = {
        i: torch.randn(it.shape, generator=random) for i, it in outputs.items() if it.is_floating_point()
    }
    if not weights:
        return False
    dtypes = {tensor.dtype for tensor in (*outputs.values(), *call.inputs) if tensor.is_floating_point()}
    step, tolerance = _PRECISIONS[torch.float64 if dtypes == {torch.float64} else torch.float32]
    eagerly = call.function(copies_written=True)

    def loss(function: Any, tensors: list[torch.Tensor]) -> Any:
        results = function(*tensors)
        return sum((results[i].cpu().double() * weight).sum() for i, weight in weights.items())

    def moved(slot: int, element: int, change: float) -> Any:
        inputs = [tensor.clone() for tensor in call.inputs]
        inputs[slot].view(-1)[element] += change
        return loss(eagerly, call.on(inputs).tensors())

    def gradients(function: Any) -> Outcome:
        tensors = call.tensors()
        variables = [tensors[slot].requires_grad_() for slot in slots]
        found = torch.autograd.grad(loss(function, tensors), variables, materialize_grads=True)
        return {
            f"the gradient of {call.label(slot)}": it.cpu() for slot, it in zip(slots, found, strict=True)
        }

    found = gradients(eagerly)
    expected = {
        label: gradient.clone(memory_format=torch.contiguous_format) for label, gradient in found.items()
    }
    for slot, estimate in zip(slots, expected.values(), strict=True):
        for element in torch.randperm(estimate.numel(), generator=random)[:_MOST_ELEMENTS].tolist():
            estimate.view(-1)[element] = (moved(slot, element, step) - moved(slot, element, -step)) / (
                2 * step
            )
    call.compare(found, expected, "the backward and finite differences", tolerance)
    if "jit" not in call.sample.skip:
        compiled = _compiled(eagerly, is_dynamic="dynamic" not in call.sample.skip)
        call.compare(gradients(compiled), found, "a graph and eager mode")
    return True


# Each gives False if it does not apply to the op.
CHECKS: dict[str, Callable[[Call], bool]] = {
    "memory": _memory,
    "repeatable": _repeatable,
    "reference": _reference,
    "strided": _strided,
    "aliases": _aliases,
    "empty": _empty,
    "jit": lambda call: _in_graph(call, is_dynamic=False),
    "dynamic": lambda call: _in_graph(call, is_dynamic=True),
    "cpu": _cpu,
    "gradient": _gradient,
    "opcheck": _opcheck,
}
