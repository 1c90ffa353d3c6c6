"""A PyTorch extension: its builds and its calls, beside those of torch.utils.cpp_extension."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Row, cpu_seconds_of
from harness.bazel import consumer
from harness.pytorch import torch_python

_OPS = ("first", "second")
_UNIT = "of cpp_extension"

_YAML = """\
{op}:
  args: {{x: {{dtype: tensor}}, factor: {{dtype: float}}}}
  returns: {{out: {{dtype: tensor}}}}
  dispatch: {{enable: True}}
"""

_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "op_library", "torch_extension")

op_library(name = "ops", srcs = glob(["*_op.yaml"]))

torch_extension(name = "ours", srcs = glob(["*.cc"]), backward = "backward.py", ops = [":ops"])
"""

_BACKWARD = "def second_backward(x, factor, out, dout):\n    return dout * factor, None\n"

_OUR_SOURCE = """\
#include "ours/{op}.h"

opgen::TensorSpec ours::{Op}Infer(const opgen::TensorSpec &x, float) {{ return x; }}

void ours::{Op}Kernel(const opgen::Input &x, float factor, const opgen::Output &out) {{
  const float *xs = x.data<float>();
  float *result = out.data<float>();
  for (int64_t i = 0, size = x.size(); i < size; ++i) result[i] = xs[i] * factor + {edit};
}}
"""

# A kernel alone. A fake kernel and a gradient, which ours has, would add to it.
_THEIR_SOURCE = """\
#include <torch/extension.h>

at::Tensor {Op}(const at::Tensor &given, double factor) {{
  const at::Tensor x = given.contiguous(), out = at::empty(x.sizes(), x.options());
  const float *xs = x.data_ptr<float>();
  float *result = out.data_ptr<float>();
  for (int64_t i = 0, size = x.numel(); i < size; ++i) result[i] = xs[i] * float(factor) + {edit};
  return out;
}}

TORCH_LIBRARY_FRAGMENT(theirs, library) {{ library.def("{op}(Tensor x, float factor) -> Tensor"); }}
TORCH_LIBRARY_IMPL(theirs, CPU, library) {{ library.impl("{op}", {Op}); }}
"""

# Prints the CPU-seconds of the build alone, without those of importing PyTorch.
_THEIR_BUILD = """
import glob, os
from torch.utils.cpp_extension import load
before = sum(os.times()[:4])
load("theirs", sorted(glob.glob("*.cc")), ["-O2"], build_directory=os.getcwd(), is_python_module=False)
print(sum(os.times()[:4]) - before)
"""

# Prints the ratio, our seconds and theirs, for each way of calling ours.
_CALLS = """
import json, statistics, timeit
import ours, torch
torch.ops.load_library("./theirs.so")
x = torch.ones(64)

def seconds(call):
    return timeit.timeit(call + "(x, 2.0)", number=5000, globals=globals()) / 5000

def medians(call):
    pairs = [(seconds(call), seconds("torch.ops.theirs.second")) for _ in range(21)]
    return [statistics.median(column) for column in ([a / b for a, b in pairs], *zip(*pairs))]

print(json.dumps([medians("ours.second"), medians("torch.ops.ours.second")]))
"""


def _row(measure: str, ours: float, theirs: float, limit: float | None) -> Row:
    detail = f"{ours:.1f} CPU-s against {theirs:.1f} CPU-s"
    return Row(f"PyTorch: {measure}", ours / theirs, _UNIT, limit, detail)


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    """Each build is made once, whatever `repeats` says: one of theirs takes most of a minute."""
    theirs, tools = scratch / "torch_theirs", scratch / "torch_tools"
    theirs.mkdir()
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", f"--target={tools}", "ninja"], check=True)
    with consumer(scratch / "torch_ours", scratch / "torch_base") as workspace:
        workspace.environment["OPGEN_TORCH_PYTHON"] = torch_python()

        def write_kernel(op: str, edit: int) -> None:
            workspace.write(f"{op}.cc", _OUR_SOURCE.format(op=op, Op=op.title(), edit=edit))
            (theirs / f"{op}.cc").write_text(_THEIR_SOURCE.format(op=op, Op=op.title(), edit=edit))

        def run_python(script: str) -> str:
            command = [workspace.root / "bazel-bin/ours.python", "-c", script]
            environment = os.environ | {"PATH": f"{tools}/bin:{os.environ['PATH']}"}
            return subprocess.check_output(command, cwd=theirs, env=environment, text=True).splitlines()[-1]

        def cpu_seconds() -> float:
            """Those of the server so far, with its compilers and the generator's workers."""
            tasks = Path(f"/proc/{server}/task").glob("*/children")
            return sum(
                map(cpu_seconds_of, [server, *(int(it) for task in tasks for it in task.read_text().split())])
            )

        def build_ours() -> float:
            before = cpu_seconds()
            workspace.run("build", "//:ours")
            return cpu_seconds() - before

        workspace.write("BUILD.bazel", _BUILD)
        workspace.write("backward.py", _BACKWARD)
        for op in _OPS:
            write_kernel(op, 0)
            workspace.write(f"{op}_op.yaml", _YAML.format(op=op))
        # What a first build fetches is not counted.
        workspace.run("build", "--nobuild", "//:ours")
        workspace.run("shutdown")
        workspace.run("build", "--nobuild", "//:ours")
        server = int(workspace.run("info", "server_pid").stdout)
        start, first, baseline = cpu_seconds(), build_ours(), float(run_python(_THEIR_BUILD))
        yield _row("first build of two ops", first, baseline, 0.25)
        yield _row("the same, with Bazel's start and analysis", start + first, baseline, None)
        write_kernel(_OPS[0], 1)
        yield _row("build after editing one kernel", build_ours(), float(run_python(_THEIR_BUILD)), 0.1)

        ways = {"a call": 1.3, "the same, through `torch.ops`": None}
        for (way, limit), (ratio, ours, built) in zip(
            ways.items(), json.loads(run_python(_CALLS)), strict=True
        ):
            yield Row(
                f"PyTorch: {way}", ratio, _UNIT, limit, f"{ours * 1e6:.1f} µs against {built * 1e6:.1f} µs"
            )
