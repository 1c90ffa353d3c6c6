"""Times compiled fused kernels beside `jax.jit` and NumPy, and prints a line of JSON for each.

    fused_kernels_timing.py REPEATS FOLDER DESCRIPTION...

It runs in an environment of its own, which has JAX. FOLDER holds `<op>.so` for each description.
"""

from __future__ import annotations

import functools
import importlib
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

from harness.fused_kernels import REDUCTIONS, Compiled, empty_outputs, evaluate, inputs_of, largest_tensor

Array = Any
Work = Callable[[], object]

_CORES = sorted(os.sched_getaffinity(0))
os.sched_setaffinity(0, _CORES[:1])  # Before JAX sizes its thread pools, whose threads inherit this.
jax = importlib.import_module("jax")


def _seconds(work: Work, clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    result = work()
    elapsed = clock() - start
    del result  # Freeing is not timed.
    return elapsed


def _copy_bandwidth(size: int) -> float:
    """The bytes read and written in a second by a copy into new memory that moves `size` bytes in all."""
    source = numpy.ones(size // 2, "uint8")
    return size / statistics.median(_seconds(source.copy) for _ in range(5))


class _Contest:
    """Each contender prepares its arguments, and gives the work to time, which allocates the outputs."""

    def __init__(self, description: dict[str, Any], folder: Path) -> None:
        self.description = description
        chance = numpy.random.default_rng(0)
        self.inputs = [
            numpy.array(chance.random(t["shape"], "float32") + numpy.float32(0.5)).astype(t["data_type"])
            for t in inputs_of(description)
        ]
        self.written = evaluate(description, self.inputs)
        self.assigned = [position for position in self.written if position < len(self.inputs)]
        name = description["op"]
        self.kernel = Compiled(folder / f"{name}.so", name, self.inputs + empty_outputs(description))
        # An input that is assigned to is donated, so that JAX may update it in place too.
        self.jitted = jax.jit(lambda *xs: evaluate(description, xs, jax.numpy), donate_argnums=self.assigned)
        self.on_device = [jax.numpy.array(x) for x in self.inputs]

    def _fresh(self, arrays: list[Array]) -> list[Array]:
        return [x.copy() if position in self.assigned else x for position, x in enumerate(arrays)]

    def ours(self) -> Callable[[], list[Array]]:
        inputs = self._fresh(self.inputs)

        def work() -> list[Array]:
            arrays: list[Array] = inputs + empty_outputs(self.description)
            if status := self.kernel(arrays):
                raise RuntimeError(f"{self.description['op']} returned {status}")
            return arrays

        return work

    def with_jax(self) -> Callable[[], dict[int, Array]]:
        inputs = jax.block_until_ready(self._fresh(self.on_device))
        return lambda: jax.block_until_ready(self.jitted(*inputs))

    def with_numpy(self) -> Work:
        # A broadcast or a transpose is only a view until it is made contiguous.
        return lambda: [*map(numpy.ascontiguousarray, evaluate(self.description, self.inputs).values())]

    def check(self) -> None:
        """All three must compute the same. This also warms them up."""
        for got in (self.ours()(), self.with_jax()()):
            for position, wanted in self.written.items():
                a, b = (numpy.asarray(x).ravel()[::97].astype("float32") for x in (got[position], wanted))
                scale = numpy.abs(b[numpy.isfinite(b)]).max(initial=0)
                numpy.testing.assert_allclose(a, b, 0.03, 0.03 * scale, err_msg=self.description["op"])

    def elapsed(self, threads: int) -> float:
        work = self.ours()
        os.environ["OPGEN_NUM_THREADS"] = str(threads)
        os.sched_setaffinity(0, _CORES[:threads])
        try:
            return _seconds(work, time.perf_counter)
        finally:
            os.sched_setaffinity(0, _CORES[:1])
            os.environ["OPGEN_NUM_THREADS"] = "1"


def _measure(contest: _Contest, repeats: int) -> dict[str, object]:
    contest.check()
    alternating: dict[str, Callable[[], float]] = {
        "ours": lambda: _seconds(contest.ours()),
        "jax": lambda: _seconds(contest.with_jax()),
    }
    by_threads = {f"threads_{count}": functools.partial(contest.elapsed, count) for count in (1, 2)}
    figures = {"numpy": _seconds(contest.with_numpy())}
    for contenders in (alternating, by_threads):
        rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(repeats)]
        figures |= {name: statistics.median(times[name] for times in rounds) for name in contenders}
    ops = {item["name"] for item in contest.description["op_desc"]}
    if not ops & {*REDUCTIONS, "MatMul", "BatchMatMul", "Transpose"}:
        moved = sum(x.nbytes for x in [*contest.inputs, *contest.written.values()])
        figures["bandwidth_share"] = moved / figures["ours"] / _copy_bandwidth(moved)
    return {"op": contest.description["op"], "elements": largest_tensor(contest.description), **figures}


def main() -> None:
    repeats, folder, *paths = sys.argv[1:]
    os.environ["OPGEN_NUM_THREADS"] = "1"
    for path in paths:
        contest = _Contest(json.loads(Path(path).read_bytes()), Path(folder))
        print(json.dumps(_measure(contest, int(repeats))), flush=True)


if __name__ == "__main__":
    main()
