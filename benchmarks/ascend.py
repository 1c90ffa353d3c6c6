"""An extension on Ascend: an edit beside one class's compile, and a call beside a built-in op's."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from benchmarks.eager_calls import call_rows
from benchmarks.measuring import Row, cpu_seconds_of, paired
from harness.bazel import Workspace, consumer
from harness.paths import ROOT

_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "mindspore_extension", "op_library")

op_library(name = "ops", srcs = ["scale_op.yaml"], aclnn_config = "aclnn_config.yaml")

mindspore_extension(name = "ours", srcs = ["scale.cc"], classes = ["ascend"], ops = [":ops"])
"""

# It launches the built-in op's kernel, so both calls spend the same time in the stand-in.
_YAML = """\
scale:
  args:
    x: {{dtype: tensor}}
    factor: {{dtype: number}}
{more}  returns:
    out: {{dtype: tensor}}
  class: {{name: OurScale}}
  dispatch: {{enable: True, CPU: None}}
"""
_SOURCE = """\
#include "ours/scale.h"

opgen::TensorSpec ours::OurScaleInfer(const opgen::TensorSpec &x, opgen::Scalar{more}) {{ return x; }}
"""


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    with consumer(scratch / "ascend", scratch / "ascend_output") as workspace:
        workspace.write("BUILD.bazel", _BUILD)
        workspace.write("aclnn_config.yaml", "OurScale: aclnnMuls\n")
        _write_op(workspace, 0)

        def run_python(script: str) -> str:
            return str(workspace.run("run", "//:ours.host_ascend", "--", "-c", script).stdout)

        yield from call_rows("Ascend stand-in", run_python, "scale", size=1)

        baseline = _seconds_for_one_class(workspace, scratch / "ascend_class")
        server = int(workspace.run("info", "server_pid").stdout)
        counts = iter(range(1, repeats + 2))

        def rebuild() -> float:
            _write_op(workspace, next(counts))
            before = cpu_seconds_of(server)
            workspace.run("build", "//:ours")
            return cpu_seconds_of(server) - before

        measure = "Extension: CPU time to rebuild an op's Ascend code after a new argument"
        yield paired(rebuild, repeats, lambda: baseline).row(measure, 1 / 8, "of `g++ -O2` on one class")


def _write_op(workspace: Workspace, new_arguments: int) -> None:
    more = "".join(f"    new_{index}: {{dtype: int}}\n" for index in range(new_arguments))
    workspace.write("scale_op.yaml", _YAML.format(more=more))
    workspace.write("scale.cc", _SOURCE.format(more=", int64_t" * new_arguments))


def _seconds_for_one_class(workspace: Workspace, out: Path) -> float:
    """The op's PyBoost class, with the include folders and the ABI that Bazel gives our Ascend code."""
    generate = ["generate", "--target=mindspore-2.10", f"--out={out}", str(workspace.root / "scale_op.yaml")]
    subprocess.run([sys.executable, "-m", "opgen", *generate], cwd=ROOT / "tools", check=True)
    query = "mnemonic(CppCompile, @rules_opgen//extension/mindspore/ascend)"
    words = json.loads(workspace.run("aquery", "--output=jsonproto", query).stdout)["actions"][0]["arguments"]
    flags = [flag + word for flag, word in pairwise(words) if flag == "-isystem"]
    flags += [word for word in words if word.startswith(("-I", "-D_GLIBCXX", "-DENABLE"))]
    source = ["-c", str(out / "src/scale/ascend.cc"), "-o", os.devnull]
    command = ["g++", "-std=c++17", "-O2", "-fPIC", *flags, f"-I{out}/include", *source]
    execution_root = workspace.run("info", "execution_root").stdout.strip()
    before = cpu_seconds_of(os.getpid())
    subprocess.run(command, cwd=execution_root, check=True)
    return cpu_seconds_of(os.getpid()) - before
