"""An eager call of an extension's op, beside the built-in `muls`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator

from benchmarks.measuring import Row

# Prints the seconds a call of ours and of the built-in op, for each way of calling. The queues are drained.
_CALLS = """
import json, statistics, time
import mindspore as ms, ours
from mindspore.ops.auto_generate import muls

def seconds(op, between):
    x = ms.Tensor([1.0] * {size})
    start = time.perf_counter()
    for _ in range(2000):
        x = between(op(x, 1.0))
    x.asnumpy()
    return (time.perf_counter() - start) / 2000

def medians(between):
    pairs = [(seconds(ours.{op}, between), seconds(muls, between)) for _ in range(21)]
    return [statistics.median(column) for column in ([a / b for a, b in pairs], *zip(*pairs))]

print(json.dumps([medians(lambda x: x), medians(ms.mint.neg)]))
"""


def call_rows(where: str, run_python: Callable[[str], str], op: str, size: int) -> Iterator[Row]:
    """`op`, of the package `ours`, takes a tensor and a float. `run_python` gives what a script prints."""
    results = json.loads(run_python(_CALLS.format(op=op, size=size)))
    ways = ("an eager call", "the same, alternating with a built-in op")
    for way, (ratio, ours, built_in) in zip(ways, results, strict=True):
        detail = f"{ours * 1e6:.1f} µs against {built_in * 1e6:.1f} µs"
        yield Row(f"{where}: {way}", ratio, "of `muls`", 1.1, detail)
