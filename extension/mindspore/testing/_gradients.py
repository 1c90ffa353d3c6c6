"""Compares an op's backward, in every mode, with finite differences."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mindspore as ms
import numpy as np

from .._support.backwards import find_backward
from ._call import Call, Data, Outcome, on_cpu

_FLOATS = (ms.float16, ms.bfloat16, ms.float32, ms.float64)
# The step, and the error that it leaves.
_PRECISIONS = {ms.float64: (1e-6, 1e-5), ms.float32: (4e-3, 1e-2)}
_MOST_ELEMENTS = 48  # Of each input.

# Those inputs that the op writes to are copied first. `weights` has None for an output that has no gradient.
_LOSS = """
def loss({{tensors}}):
    result = call({arguments})
    outputs = result if isinstance(result, tuple) else (result,)
    total = 0
    for i in range(len(outputs)):
        if weights[i] is not None:
            total = total + (outputs[i] * weights[i]).sum()
    return total

def gradients({{tensors}}):
    return grad(loss, positions)({{tensors}})
"""


def _widened(call: Call) -> tuple[Call, Outcome]:
    """The call in float64, or else in float32: finite differences of halves are noise."""

    def attempt(dtype: Any, kind: type) -> tuple[Call, Outcome]:
        wide = call.on([Data(a.astype(kind), dtype) if d in _FLOATS else Data(a, d) for a, d in call.inputs])
        return wide, wide.outcome()

    try:
        return attempt(ms.float64, np.float64)
    except (TypeError, ValueError):
        return attempt(ms.float32, np.float32)


def _finite_differences(
    call: Call, weights: list[Any], slot: int, chosen: Any, step: float
) -> Iterator[float]:
    def loss(element: int, change: float) -> float:
        moved = Data(call.inputs[slot].array.copy(), call.inputs[slot].dtype)
        moved.array.reshape(-1)[element] += change
        outcome = call.on([moved if i == slot else data for i, data in enumerate(call.inputs)]).outcome()
        pairs = zip(outcome.values(), weights, strict=False)  # The inputs follow the outputs.
        return sum(np.sum(data.array * w.array, dtype=np.float64) for data, w in pairs if w is not None)

    return ((loss(element, step) - loss(element, -step)) / (2 * step) for element in chosen)


def check_gradient(call: Call) -> bool:
    if not call.op.is_differentiable or call.op.is_random or find_backward(call.op) is None:
        return False
    # The stand-in for Ascend has too few of the built-in ops that a backward may use.
    is_stand_in = Path(os.environ.get("ASCEND_HOME_PATH", "/"), "lib64/libopgen_host_ascend.so").exists()
    if is_stand_in and call.op.runs_on_cpu:
        with on_cpu():
            return _compare_gradients(call)
    return _compare_gradients(call)


def _compare_gradients(call: Call) -> bool:
    call, outcome = _widened(call)
    outputs = [data for label, data in outcome.items() if label.startswith("output")]
    positions = tuple(
        slot
        for slot, data in enumerate(call.inputs)
        if data.dtype in _FLOATS and call.names[slot] not in call.sample.constants
    )
    dtypes = {data.dtype for data in (*outputs, *call.inputs)}.intersection(_FLOATS)
    if not positions or not any(data.dtype in _FLOATS for data in outputs):
        return False
    step, tolerance = _PRECISIONS[ms.float64 if dtypes == {ms.float64} else ms.float32]

    random = np.random.default_rng(0)
    weights = [
        Data(np.asarray(random.normal(size=array.shape), array.dtype), dtype) if dtype in _FLOATS else None
        for array, dtype in outputs
    ]
    chosen = {slot: random.permutation(call.inputs[slot].array.size)[:_MOST_ELEMENTS] for slot in positions}
    labels = {slot: f"the gradient of {call.input_label(slot)}" for slot in positions}
    estimates = {
        slot: list(_finite_differences(call, weights, slot, chosen[slot], step)) for slot in positions
    }

    arguments = ", ".join(f"t{slot}" + " * 1" * call.is_written(slot) for slot in range(len(call.inputs)))
    names = {"grad": ms.grad, "positions": positions, "weights": tuple(w and w.tensor() for w in weights)}
    graph_modes = {} if "jit" in call.sample.skip else {"ms.jit": False, "dynamic shapes": True}
    for mode, is_dynamic in {"eager mode": None, **graph_modes}.items():
        if is_dynamic and "dynamic" in call.sample.skip:
            continue
        with call.source(_LOSS.format(arguments=arguments), **names) as module:
            function = module.gradients if is_dynamic is None else call.compiled(module.gradients, is_dynamic)
            result = function(*call.tensors())
            gradients = [Data.of(item) for item in (result if isinstance(result, tuple) else (result,))]
        found, expected = {}, {}
        for slot, gradient in zip(positions, gradients, strict=True):
            found[labels[slot]] = gradient
            expected[labels[slot]] = Data(gradient.array.copy(), gradient.dtype)
            expected[labels[slot]].array.reshape(-1)[chosen[slot]] = estimates[slot]
        call.compare(found, expected, f"{mode} and finite differences", tolerance)
    return True
