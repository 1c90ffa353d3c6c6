"""Compiled fused kernels against `jax.jit` and NumPy, what tuning gains, and a network under `opgen fuse`."""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import fused_kernels_training
from benchmarks.fused_kernels_cases import OTHERS, PRODUCTS
from benchmarks.measuring import Row, run_process
from harness.fused_kernels import largest_tensor
from harness.paths import CORPUS, ROOT
from opgen import cli
from opgen.fused_kernels.host_compiler import find_compiler

Figures = list[dict[str, Any]]

_JAX = "of jax.jit's time"
_SLOWEST_TO_TUNE = 5  # Of the corpus.


def _python_with_jax(scratch: Path) -> Path:
    if named := os.environ.get("OPGEN_JAX_PYTHON"):
        return Path(named)
    run_process([sys.executable, "-m", "venv", scratch / "jax"])
    requirements = ROOT / "benchmarks/fused_kernels_requirements.txt"
    run_process([scratch / "jax/bin/pip", "install", "--no-compile", "--requirement", requirements])
    return scratch / "jax/bin/python"


def _opgen(*arguments: object) -> str:
    result = cli.run([str(argument) for argument in arguments])
    if result.status:
        sys.exit(result.stderr)
    return result.stdout


def _measure(paths: list[Path], scratch: Path, repeats: int) -> Figures:
    out = scratch / "fused"
    _opgen("generate", "--target=fused-kernel", f"--out={out}", *paths)
    compiler = [*find_compiler(), f"-I{out}"]  # It optimises as `-c opt` does, with no -march.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda cc: run_process([*compiler, cc, "-o", cc.with_suffix(".so")]), out.glob("*.cc")))
    timing = [_python_with_jax(scratch), ROOT / "benchmarks/fused_kernels_timing.py"]
    printed = subprocess.check_output([*timing, str(repeats), out, *paths], text=True)
    return [json.loads(line) | {"path": path} for line, path in zip(printed.splitlines(), paths, strict=True)]


def _ratios(kernels: Figures, above: str, below: str) -> dict[str, float]:
    return {kernel["op"]: kernel[above] / kernel[below] for kernel in kernels}


def _mean(measure: str, ratios: dict[str, float], unit: str, limit: float | None = None) -> Row:
    values = ratios.values()
    detail = f"geometric mean of {len(values)}, from {min(values):.2f} to {max(values):.2f}"
    return Row(measure, statistics.geometric_mean(values), unit, limit, detail)


def _worst(measure: str, ratios: dict[str, float], unit: str, limit: float, shown: int = 1) -> Row:
    names = sorted(ratios, key=ratios.__getitem__, reverse=True)[:shown]
    return Row(measure, ratios[names[0]], unit, limit, ", ".join(f"{n[:50]} {ratios[n]:.2f}" for n in names))


def _tuning(paths: list[Path], scratch: Path) -> Row:
    printed = _opgen("tune", f"--tuning={scratch}/tuning.json", *paths)
    found = re.findall(r"(?m)^(\w+): ([\d.]+) times as fast with (.*)", printed)
    gains = [float(gain) for _, gain, _ in found] + [1.0] * (len(paths) - len(found))
    winners = "".join(f"; {name[:50]} {gain} with {choices}" for name, gain, choices in found)
    detail = f"geometric mean of {len(paths)}, of which {len(found)} gained{winners}"
    return Row("Tuned kernels on one core", statistics.geometric_mean(gains), "times as fast", None, detail)


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    cases = [scratch / f"{description['op']}.info" for description in PRODUCTS + OTHERS]
    for path, description in zip(cases, PRODUCTS + OTHERS, strict=True):
        path.write_text(json.dumps(description))
    every = sorted((CORPUS / "fused-kernels").glob("*/*"))
    chosen = [path for path in every if 10**5 <= largest_tensor(json.loads(path.read_bytes())) <= 10**7]
    figures = _measure(cases + chosen, scratch, repeats)
    products, others, corpus = (
        figures[: len(PRODUCTS)],
        figures[len(PRODUCTS) : len(cases)],
        figures[len(cases) :],
    )

    yield _worst("MatMul, the worst", _ratios(products, "ours", "jax"), _JAX, 1.3, len(products))
    measure = "Transposes, Erf, Sin, column sums and float16, the worst"
    yield _worst(measure, _ratios(others, "ours", "jax"), _JAX, 1.5, len(others))
    against_jax = _ratios(corpus, "ours", "jax")
    yield _mean("Fused kernels on one core", against_jax, _JAX, round(1 / 2.2, 3))
    yield _worst("The fused kernel that compares worst", against_jax, _JAX, 1 / 0.8)
    yield _mean("The same in NumPy, op by op", _ratios(corpus, "numpy", "ours"), "times our time")
    shares = {kernel["op"]: kernel["bandwidth_share"] for kernel in corpus if "bandwidth_share" in kernel}
    yield _mean("Bytes that elementwise kernels move", shares, "of a copy's bandwidth")
    large = _ratios([kernel for kernel in corpus if kernel["elements"] >= 10**6], "threads_2", "threads_1")
    measure, unit = "Fused kernels of 10^6 elements or more, on two threads", "of one thread's time"
    yield _mean(measure, large, unit, round(1 / 1.5, 3))
    yield _worst("The one that gains least from two threads", large, unit, 1)
    yield from fused_kernels_training.rows(scratch)
    slowest = sorted(corpus, key=lambda kernel: against_jax[kernel["op"]])[-_SLOWEST_TO_TUNE:]
    yield _tuning([kernel["path"] for kernel in products[:-1] + others + slowest], scratch)
