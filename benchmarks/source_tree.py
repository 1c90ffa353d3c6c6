"""One new argument against the headers of a MindSpore 2.4 checkout, under Bazel. Linux only."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from benchmarks.measuring import Row, cpu_seconds_of
from benchmarks.under_bazel import editor
from harness.bazel import Workspace, consumer
from harness.mindspore_checkout import HOW_TO_OPT_IN, Checkout, named_checkout
from harness.mindspore_libraries import LIBRARIES
from harness.paths import ROOT

_OP = "add_ext"
# What the edit recompiles with MindSpore's own generator, dearest first, and the library of each.
_THEIR_FILES = {
    "ccsrc/pipeline/pynative/op_function/auto_generate/pyboost_functions.cc": "_c_expression",
    "ops/kernel/common/pyboost/auto_generate/op_register.cc": "backend",
    "ccsrc/pipeline/pynative/grad/function/auto_generate/pyboost_native_grad_functions.cc": "_c_expression",
    "ops/op_def/auto_generate/gen_ops_def.cc": "ops",
    "ccsrc/runtime/pynative/op_function/auto_generate/pyboost_grad_functions.cc": "backend",
    f"ops/kernel/ascend/pyboost/auto_generate/{_OP}.cc": "ascend",
}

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
    allow = ["repeated-key", "unknown-key"],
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
    baseline = _their_cpu_seconds(scratch, checkout)
    with _workspace(scratch, checkout) as workspace:
        with_gcc = "--repo_env=CC=gcc", "--copt=-O2", "--features=gcc_precompiled_headers"
        yield _row(workspace, baseline, "g++ -O2", 1 / 8, *with_gcc)
        yield _row(workspace, baseline, "clang, default mode", 1 / 30, f"--repo_env=CC={clang}")


def _their_cpu_seconds(scratch: Path, checkout: Checkout) -> float:
    """Of the compiles alone. MindSpore's generator writes into the checkout, so it gets a copy."""
    copy = shutil.copytree(checkout.root, scratch / "their_tree", True, shutil.ignore_patterns(".git"))
    generator = "mindspore/python/mindspore/ops_generate/gen_ops.py"
    subprocess.run([sys.executable, generator], cwd=copy, stdout=subprocess.DEVNULL, check=True)

    def compile_file(path: str, library: str) -> None:
        folders = (*LIBRARIES[library].include_dirs, *checkout.include_dirs)
        flags = ["-std=c++17", "-O2", "-fPIC", "-w", "-DUSE_GLOG", *(f"-I{folder}" for folder in folders)]
        subprocess.run(["g++", *flags, "-c", f"mindspore/{path}", "-o", os.devnull], cwd=copy, check=True)

    before = cpu_seconds_of(os.getpid())
    with ThreadPoolExecutor(2) as pool:  # No more, as one of them takes 6 GB.
        list(pool.map(compile_file, _THEIR_FILES, _THEIR_FILES.values()))
    return cpu_seconds_of(os.getpid()) - before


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


def _row(workspace: Workspace, baseline: float, name: str, limit: float, *flags: str) -> Row:
    def cpu_seconds(*more: str) -> float:
        before = cpu_seconds_of(server)
        workspace.run("build", "--norun_validations", *flags, *more, "//:edited")
        return cpu_seconds_of(server) - before

    server = int(workspace.run("info", "server_pid").stdout)
    once = cpu_seconds("--output_groups=precompiled")
    editor(workspace.root / f"{_OP}_op.yaml")()
    seconds = cpu_seconds()
    detail = (
        f"{seconds:.0f} CPU-s against {baseline:,.0f} CPU-s;"
        f" once before that, {once:.0f} to generate and to precompile the headers"
    )
    measure = f"2.4 tree: one new argument, {name}"
    return Row(measure, seconds / baseline, "of MindSpore's generator", limit, detail)
