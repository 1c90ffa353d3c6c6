"""The checks of what an op computes. Most compare some other way of calling it with a plain eager call."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import Any

import mindspore as ms
import numpy as np

from .._support.nesting import fill
from ._call import Call, CheckFailure, Data, Outcome, on_cpu


def check_memory(call: Call) -> bool:
    """The guards of kernel/guards.cc do most of it. This also covers ops without a kernel function."""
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


def _view(storage: ms.Tensor, start: int, like: Data) -> ms.Tensor:
    return storage[start : start + like.array.size].view(like.array.shape)


def check_aliases(call: Call) -> bool:
    """Lays a written tensor over each other one, whole and by half, and beside it."""
    pairs = [
        (first, second)
        for first, second in itertools.permutations(range(len(call.inputs)), 2)
        if call.is_written(first) and call.inputs[first].dtype == call.inputs[second].dtype
    ]
    for first, second in pairs:
        written, other = call.inputs[first], call.inputs[second]
        for start in sorted({0, written.array.size // 2, written.array.size}):
            values = np.zeros(written.array.size + other.array.size, written.array.dtype)
            values[: written.array.size] = written.array.ravel()
            values[start : start + other.array.size] = other.array.ravel()
            storage, tensors = Data(values, written.dtype).tensor(), call.tensors()
            tensors[first], tensors[second] = _view(storage, 0, written), _view(storage, start, other)
            _check_shared(call, tensors, second, overlaps=start < written.array.size and other.array.size > 0)
    return bool(pairs)


def _check_shared(call: Call, tensors: list[ms.Tensor], other: int, overlaps: bool) -> None:
    try:
        expected = call.on([Data.of(tensor) for tensor in tensors]).outcome()
    except (ValueError, RuntimeError):
        return  # The op does not take these values.
    try:
        found = call.outcome(tensors=tensors)
    except RuntimeError as error:
        if overlaps and call.is_written(other) and "is written in place" in str(error):
            return
        raise
    if overlaps:  # It now has what was written.
        del found[call.input_label(other)], expected[call.input_label(other)]
    call.compare(found, expected, "tensors that share memory and tensors that do not")


def _emptied(call: Call) -> Iterator[Call]:
    """The call with no elements along the first axis of an input, and along all other axes of that extent."""
    for extent in sorted({data.array.shape[0] for data in call.inputs if data.array.ndim}):
        inputs = []
        for array, dtype in call.inputs:
            index: Any = tuple(slice(0 if length == extent else None) for length in array.shape)
            inputs.append(Data(np.array(array[index]), dtype))
        yield call.on(inputs)


def _is_refusal(call: Call, error: Exception) -> bool:
    """CANN has one kind of failure, so there only the text tells a refusal from a guard's finding."""
    if isinstance(error, ValueError):
        return True
    is_finding = re.search(
        r"the (kernel|infer function) (divided|crashed|wrote|changed|left|gave) ", str(error)
    )
    return (
        ms.get_context("device_target") != "CPU" and f"For '{call.op.name}'" in str(error) and not is_finding
    )


def check_empty(call: Call) -> bool:
    """An op may refuse an empty input, with opgen::Require."""
    for emptied in _emptied(call):
        try:
            expected = emptied.outcome()
        except (ValueError, RuntimeError) as error:
            if _is_refusal(call, error):
                continue
            raise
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
