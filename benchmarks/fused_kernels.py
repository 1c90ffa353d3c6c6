"""Compiled fused kernels against `jax.jit` and NumPy, over the corpus's kernels of 10^5 to 10^7 elements."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.measuring import Row, run_process
from harness.fused_kernels import largest_tensor
from harness.paths import CORPUS, ROOT
from opgen import cli

_FLAGS = ["-std=c++17", "-O2", "-fPIC", "-shared", "-pthread"]  # What `-c opt` gives, with no -march.

Figures = list[dict[str, Any]]


def _python_with_jax(scratch: Path) -> Path:
    if named := os.environ.get("OPGEN_JAX_PYTHON"):
        return Path(named)
    run_process([sys.executable, "-m", "venv", scratch / "jax"])
    requirements = ROOT / "benchmarks/fused_kernels_requirements.txt"
    run_process([scratch / "jax/bin/pip", "install", "--no-compile", "--requirement", requirements])
    return scratch / "jax/bin/python"


def _measure(scratch: Path, repeats: int) -> Figures:
    every = sorted((CORPUS / "fused-kernels").glob("*/*"))
    chosen = [path for path in every if 10**5 <= largest_tensor(json.loads(path.read_bytes())) <= 10**7]
    out = scratch / "fused"
    generated = cli.run(["generate", "--target=fused-kernel", f"--out={out}", *map(str, chosen)])
    if generated.status:
        sys.exit(generated.stderr)
    compiler = [os.environ.get("CXX", "c++"), *_FLAGS, f"-I{out}"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda cc: run_process([*compiler, cc, "-o", cc.with_suffix(".so")]), out.glob("*.cc")))
    timing = [_python_with_jax(scratch), ROOT / "benchmarks/fused_kernels_timing.py"]
    printed = subprocess.check_output([*timing, str(repeats), out, *chosen], text=True)
    return [json.loads(line) for line in printed.splitlines()]


def _mean(measure: str, ratios: list[float], unit: str, limit: float | None = None) -> Row:
    detail = f"geometric mean of {len(ratios)}, from {min(ratios):.2f} to {max(ratios):.2f}"
    return Row(measure, statistics.geometric_mean(ratios), unit, limit, detail)


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    kernels = _measure(scratch, repeats)
    against_jax = [kernel["ours"] / kernel["jax"] for kernel in kernels]
    yield _mean("Fused kernels on one core", against_jax, "of jax.jit's time", round(1 / 1.2, 3))
    ratio, name = max(zip(against_jax, (kernel["op"] for kernel in kernels), strict=True))
    yield Row("The fused kernel that compares worst", ratio, "of jax.jit's time", 2, name[:50])
    yield _mean("The same in NumPy, op by op", [k["numpy"] / k["ours"] for k in kernels], "times our time")
    shares = [kernel["bandwidth_share"] for kernel in kernels if "bandwidth_share" in kernel]
    yield _mean("Bytes that elementwise kernels move", shares, "of a copy's bandwidth")
    large = [kernel["threads_1"] / kernel["threads_2"] for kernel in kernels if kernel["elements"] >= 10**6]
    yield _mean("Fused kernels of 10^6 elements or more, on two threads", large, "times as fast as on one")
