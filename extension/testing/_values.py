"""The checks of what an op computes. Most compare some other way of calling it with a plain eager call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import mindspore as ms
import numpy as np

from .._support.nesting import fill
from ._call import Call, CheckFailure, Data, Outcome, on_cpu


def check_memory(call: Call) -> bool:
    """The guards of src/guarded_launch.cc do most of it. This also covers ops without a kernel function."""
    after = call.outcome()
    for slot, before in enumerate(call.inputs):
        label = call.input_label(slot)
        if not call.is_written(slot) and after[label].array.tobytes() != before.array.tobytes():
            raise CheckFailure(f"it changed {label}, which the YAML does not name in `rw_write`")
    return True


def check_repeatable(call: Call) -> bool:
    if call.op.is_random:
        return False
    call.compare(call.outcome(), call.outcome(), "two calls, as if it needed the label `side_effect_hidden`,")
    return True


def check_reference(call: Call) -> bool:
    if call.sample.reference is None:
        return False
    arrays = [data.array.copy() for data in call.inputs]
    result = call.sample.reference(*fill(list(call.layout.values()), arrays))
    results = result if isinstance(result, (tuple, list)) else [result]
    found = {label: data for label, data in call.outcome().items() if label.startswith("output")}
    dtypes = [data.dtype for data in found.values()] + [None] * len(results)
    expected = {f"output {i}": Data(np.asarray(array), dtypes[i]) for i, array in enumerate(results)}
    call.compare(found, expected, "the op and the reference")
    return True


def _strided(data: Data) -> ms.Tensor:
    """The same values, transposed within a larger storage in which they do not come first."""
    rank = data.array.ndim
    storage = Data(np.stack([np.zeros_like(data.array.T), data.array.T]), data.dtype).tensor()
    return ms.mint.permute(storage[1], tuple(reversed(range(rank)))) if rank else storage[1]


def check_strided(call: Call) -> bool:
    found = call.outcome(tensors=[_strided(data) for data in call.inputs])
    call.compare(found, call.outcome(), "strided and contiguous inputs")
    return True


def _emptied(call: Call) -> Iterator[Call]:
    """The call with no elements along the first axis of an input, and along all other axes of that extent."""
    for extent in sorted({data.array.shape[0] for data in call.inputs if data.array.ndim}):
        inputs = []
        for array, dtype in call.inputs:
            index: Any = tuple(slice(0 if length == extent else None) for length in array.shape)
            inputs.append(Data(np.array(array[index]), dtype))
        yield call.on(inputs)


def check_empty(call: Call) -> bool:
    """An op may refuse an empty input, with opgen::Require."""
    for emptied in _emptied(call):
        try:
            expected = emptied.outcome()
        except ValueError:
            continue
        if "jit" not in call.sample.skip:
            emptied.compare(_in_graph(emptied, is_dynamic=False), expected, "ms.jit and eager mode")
    return True


def _in_graph(call: Call, is_dynamic: bool) -> Outcome:
    with call.source("") as module:
        return call.outcome(call.compiled(module.call, is_dynamic))


def check_jit(call: Call) -> bool:
    call.compare(_in_graph(call, is_dynamic=False), call.outcome(), "ms.jit and eager mode")
    return True


def check_dynamic(call: Call) -> bool:
    if "jit" in call.sample.skip:
        return False
    call.compare(_in_graph(call, is_dynamic=True), call.outcome(), "dynamic shapes and eager mode")
    return True


def check_against_cpu(call: Call) -> bool:
    device = ms.get_context("device_target")
    if device == "CPU" or not call.op.runs_on_cpu:
        return False
    with on_cpu():
        expected = call.outcome()
    call.compare(call.outcome(), expected, f"{device} and the CPU")
    return True
