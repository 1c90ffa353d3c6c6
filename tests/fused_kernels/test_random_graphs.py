"""Random graphs give what NumPy gives, under AddressSanitizer and UndefinedBehaviorSanitizer."""

import os
import subprocess
import sys

import pytest

from harness.paths import ROOT
from harness.random_graphs import Graph

SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


@pytest.mark.parametrize(
    ("seeds", "level"),
    [
        (range(16), "-O0"),
        pytest.param(range(16, 160), "-O0", marks=pytest.mark.full),
        pytest.param(range(160, 180), "-O2", marks=pytest.mark.full),
    ],
)
def test_random_graphs_agree_with_numpy(library, seeds, level):
    path = library([Graph(seed).description for seed in seeds], level, *SANITIZERS, compiler="g++")
    runtime = subprocess.check_output(["g++", "-print-file-name=libasan.so"], text=True).strip()
    settings = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONPATH": str(ROOT / "tests")}
    command = [sys.executable, "-m", "harness.random_graphs", path, *map(str, seeds)]
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert result.stdout == f"{len(seeds)} agree\n", result.stderr[-6000:]
