"""The pool of threads that a library's kernels have in common."""

import os
import subprocess
import sys

from harness.fused_kernels import describe, op, tensor
from harness.paths import ROOT

_USER = """
import _ctypes, ctypes, os, sys, time
from concurrent.futures import ThreadPoolExecutor
import numpy
from harness.fused_kernels import Compiled

x = numpy.arange(1 << 20, dtype="float32")
kernels = [Compiled(sys.argv[1], name, [x, x]) for name in ("first", "second")]

def is_right(turn):
    y = numpy.empty_like(x)
    return kernels[turn % 2]([x, y]) == 0 and (y == -x).all()

def new_threads(before=len(os.listdir("/proc/self/task"))):
    time.sleep(0.1)  # A thread that was joined stays listed for a moment.
    return len(os.listdir("/proc/self/task")) - before

print(all(map(is_right, range(20))), new_threads(), flush=True)
if os.fork() == 0:
    print(is_right(0), flush=True)
    sys.exit()
print(os.wait()[1])
with ThreadPoolExecutor(4) as callers:
    print(all(callers.map(is_right, range(100))))
handle = ctypes.CDLL(sys.argv[1])._handle
for _ in range(3):
    _ctypes.dlclose(handle)
print(new_threads())
"""


def test_it_starts_once_and_survives_a_fork_other_callers_and_unloading(library):
    x, y = tensor("x", [1 << 20]), tensor("y", [1 << 20])
    path = library([describe(name, [x], [op("Neg", [x], y)], [y]) for name in ("first", "second")], "-O0")
    settings = {"OPGEN_NUM_THREADS": "3", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(ROOT / "tests")}
    printed = subprocess.check_output(
        [sys.executable, "-c", _USER, path], env=os.environ | settings, timeout=120
    )
    assert printed.split() == b"True 2 True 0 True 0".split()
