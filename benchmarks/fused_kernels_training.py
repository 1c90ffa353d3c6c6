"""The example's transformer, trained by the real MindSpore with and without `opgen fuse`."""

from __future__ import annotations

import contextlib
import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Row
from harness.bazel import Workspace
from harness.fused_kernels import fuse
from harness.paths import ROOT
from harness.scratch import copy_sources


@contextlib.contextmanager
def _python_with_mindspore(scratch: Path) -> Iterator[Path]:
    if named := os.environ.get("OPGEN_MINDSPORE_PYTHON"):
        yield Path(named)
        return
    with Workspace(copy_sources(scratch / "training"), scratch / "training_base") as workspace:
        workspace.run("build", "//extension:python")
        workspace.run("shutdown")
        yield next(workspace.output_base.glob("external/*opgen_mindspore/python.sh"))


def rows(scratch: Path) -> Iterator[Row]:
    with _python_with_mindspore(scratch) as python:
        command: list[str | Path] = [python, ROOT / "examples/fused_kernel/train.py", "--steps=41"]
        plain = json.loads(subprocess.check_output(command, cwd=scratch, stderr=subprocess.DEVNULL))
        printed, said = fuse(scratch, "--", *command).communicate()
    if not said.endswith(" 0 unfused\n") or not printed:
        sys.exit(said)
    fused = json.loads(printed)
    # Later on, training has magnified the differences in rounding.
    if not math.isclose(fused["losses"][20], plain["losses"][20], rel_tol=1e-4):
        sys.exit(f"The losses differ: {fused['losses']} against {plain['losses']}")
    ours, theirs = fused["seconds_a_step"], plain["seconds_a_step"]
    detail = f"{ours * 1e3:.1f} ms against {theirs * 1e3:.1f} ms, elapsed, with the default threads"
    yield Row("A transformer's step under `opgen fuse`", ours / theirs, "of the unfused time", 0.4, detail)
