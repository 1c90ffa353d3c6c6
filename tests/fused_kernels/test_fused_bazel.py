"""`fused_kernel_cc_library` and `fused_kernel_library`."""

import json
import shutil

import numpy
import pytest

from harness.frameworks import shared_consumer
from harness.fused_kernels import Compiled, describe, op, tensor
from harness.rebuild import rebuild

pytestmark = pytest.mark.full

EXAMPLE = "@rules_opgen//examples/fused_kernel"
BUILD = """\
load("@rules_opgen//rules:defs.bzl", "fused_kernel_cc_library", "fused_kernel_library")

fused_kernel_cc_library(
    name = "kernels",
    srcs = glob(["*.info"]),
    copts = ["-fvisibility=hidden"],
    tuning = "tuning.json",
)

fused_kernel_library(name = "launch", desc = "scale_0.info")
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with shared_consumer(tmp_path_factory) as workspace:
        yield workspace


def scale(number, factor):
    x, y = tensor("x", [300]), tensor("y", [300])
    ops = [op("Mul", [x, tensor("factor", [1], value=factor)], y)]
    return json.dumps(describe(f"scale_{number}", [x], ops, [y]))


def test_the_example_launches_its_kernels(workspace):
    assert "PASSED" in workspace.run("test", f"{EXAMPLE}:test", f"{EXAMPLE}:sgd_step").stdout
    [folder] = workspace.root.glob("bazel-bin/external/*/examples/fused_kernel/sgd_step")
    assert json.loads((folder / "meta.json").read_text())["args_remap"] == [[2, 1, 0], [1, 4]]
    assert json.loads((folder / "support.json").read_text())["supported"]


def test_the_example_passes_with_clang_and_layering_checks(workspace):
    if not shutil.which("clang"):
        pytest.skip("clang is not installed")
    flags = ["--repo_env=CC=clang", "--features=layering_check", "--cxxopt=-std=c++20", "-c", "opt"]
    assert "PASSED" in workspace.run("test", *flags, f"{EXAMPLE}:test", f"{EXAMPLE}:kernels").stdout


def test_editing_one_description_of_many_compiles_one_kernel(workspace, tmp_path):
    workspace.write("fused/BUILD.bazel", BUILD)
    workspace.write("fused/tuning.json", "{}")
    for number in range(12):
        workspace.write(f"fused/scale_{number}.info", scale(number, 2))
    arguments = f"--disk_cache={tmp_path}/cache", "//fused:kernels"
    workspace.run("build", "--output_groups=generated_sources", "//fused:launch")
    workspace.misses_after_clean(*arguments)

    workspace.write("fused/scale_7.info", scale(7, 3))
    cost = rebuild(workspace, *arguments)
    assert (cost.compiled, cost.mnemonics) == (
        ["scale_7"],
        {"OpgenFusedSource": 1, "CppCompile": 1, "CppLink": 1},
    )

    workspace.write("fused/scale_12.info", scale(12, 4))
    assert rebuild(workspace, *arguments).compiled == ["scale_12"]
    workspace.write("fused/tuning.json", '{"scale_0": {"tile": 128}}')
    assert rebuild(workspace, *arguments).compiled == ["scale_0"]
    assert "-O2" in workspace.run("aquery", "mnemonic(CppCompile, //fused:kernels)").stdout.split()
    for number, factor in [(0, 2), (7, 3), (12, 4)]:
        arrays = [numpy.ones(300, "float32"), numpy.zeros(300, "float32")]
        Compiled(workspace.root / "bazel-bin/fused/libkernels.so", f"scale_{number}", arrays)(arrays)
        assert arrays[1].tolist() == [factor] * 300
