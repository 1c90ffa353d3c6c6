"""Random graphs give what NumPy gives, under AddressSanitizer and UndefinedBehaviorSanitizer."""

import os
import random
import subprocess
import sys

import pytest

from harness.paths import ROOT
from harness.random_graphs import Graph
from opgen.fused_kernels.compiler import matmul
from opgen.fused_kernels.compiler.choices import ALTERNATIVES

SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


@pytest.mark.parametrize(
    ("seeds", "level"),
    [
        (range(16), "-O0"),
        pytest.param(range(16, 160), "-O0", marks=pytest.mark.full),
        pytest.param(range(160, 180), "-O2", marks=pytest.mark.full),
    ],
)
def test_random_graphs_agree_with_numpy(library, monkeypatch, seeds, level):
    for least in ("_ROWS", "_TERMS", "_WORK"):  # So that these small matrices go block by block too.
        monkeypatch.setattr(matmul, least, 1)
    chance, descriptions = random.Random(0), [Graph(seed).description for seed in seeds]
    tuning = {
        description["op"]: {name: chance.choice(values) for name, values in ALTERNATIVES.items()}
        for description in descriptions[::2]
    }
    path = library(descriptions, level, *SANITIZERS, compiler="g++", tuning=tuning)
    runtime = subprocess.check_output(["g++", "-print-file-name=libasan.so"], text=True).strip()
    settings = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONPATH": str(ROOT / "tests")}
    command = [sys.executable, "-m", "harness.random_graphs", path, *map(str, seeds)]
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert result.stdout == f"{len(seeds)} agree\n", result.stderr[-6000:]
