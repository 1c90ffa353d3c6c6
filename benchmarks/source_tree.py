"""One new argument against the headers of a MindSpore 2.4 checkout, under Bazel. Linux only."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.measuring import Row, cpu_seconds_of
from benchmarks.under_bazel import editor
from harness.bazel import Workspace, consumer
from harness.mindspore_checkout import HOW_TO_OPT_IN, Checkout, named_checkout
from harness.paths import ROOT

# g++ 12 -O2 on the six files that MindSpore's generator rewrites for the same edit. They take twenty
# minutes, so this was measured once, in another run.
_BASELINE_SECONDS = 1162
_OP = "add_ext"

_MODULE = """\
tree = use_repo_rule("@rules_opgen//rules:repositories.bzl", "mindspore_source_tree")
tree(name = "tree", path = {path!r}, include_dirs = {include_dirs!r})
"""
_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "op_library", "pyboost_cc_library")
load(":compiles_of.bzl", "compiles_of")
op_library(
    name = "ops",
    srcs = glob(["*_op.yaml"]),
    aclnn_config = "aclnn_config.yaml",
    op_names = {op_names!r},
    strict = False,
)
pyboost_cc_library(
    name = "ascend",
    ops = [":ops"],
    only = ["{op}"],
    backend = "ascend",
    bindings = True,
    runtime = "@tree//:runtime",
    shards = 0,
)
compiles_of(name = "edited", library = ":ascend", op = "{op}")
"""


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    """Each is a single run, whatever `repeats` is."""
    checkout = named_checkout()
    if checkout is None:
        print(f"Leaving out the 2.4 tree: {HOW_TO_OPT_IN}.", file=sys.stderr)
        return
    clang = shutil.which("clang-16") or "clang"  # MindSpore's Ascend headers need 16 or later.
    with _workspace(scratch, checkout) as workspace:
        yield _row(workspace, "clang, default mode", 1 / 30, f"--repo_env=CC={clang}")
        yield _row(workspace, "g++ -O2", 1 / 8, "--repo_env=CC=gcc", "--copt=-O2")


def _workspace(scratch: Path, checkout: Checkout) -> Workspace:
    module = _MODULE.format(path=str(checkout.root), include_dirs=[*map(str, checkout.include_dirs)])
    workspace: Workspace = consumer(scratch / "tree", scratch / "tree_output", module=module)
    op_files = sorted(checkout.op_files.glob("*_op.yaml"))
    op_names = {path.name: list(yaml.safe_load(path.read_bytes())) for path in op_files}
    workspace.write("BUILD.bazel", _BUILD.format(op=_OP, op_names=op_names))
    bzl = ROOT / "benchmarks/compiles_of.bzl"
    for path in (*op_files, checkout.aclnn_config, bzl):
        shutil.copy(path, workspace.root)
    return workspace


def _row(workspace: Workspace, name: str, limit: float, *flags: str) -> Row:
    def cpu_seconds(*more: str) -> float:
        before = cpu_seconds_of(server)
        workspace.run("build", "--norun_validations", *flags, *more, "//:edited")
        return cpu_seconds_of(server) - before

    server = int(workspace.run("info", "server_pid").stdout)
    once = cpu_seconds("--output_groups=precompiled")
    editor(workspace.root / f"{_OP}_op.yaml")()
    seconds = cpu_seconds()
    detail = (
        f"{seconds:.0f} CPU-s against {_BASELINE_SECONDS:,} from another run;"
        f" once before that, {once:.0f} to generate and to precompile the headers"
    )
    measure = f"2.4 tree: one new argument, {name}"
    return Row(measure, seconds / _BASELINE_SECONDS, "of MindSpore's generator", limit, detail)
