"""Builds extensions against the real wheel: in this repository, and in a user's."""

import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from harness.bazel import consumer, having
from harness.manual import commands_in, files_in
from harness.paths import ROOT
from harness.scratch import changed

pytestmark = pytest.mark.full

TUTORIAL = "docs/tutorial-extension.md"

# The wheel lacks CANN's headers, and this one has them.
TORCH_NPU = "torch-npu==2.14.0"
CANN_BUILD = """\
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_opgen//rules:defs.bzl", "mindspore_extension", "op_library")

cc_library(
    name = "cann",
    includes = ["torch_npu/include" + path for path in ["", "/third_party/acl/inc", "/third_party/hccl/inc"]],
    textual_hdrs = glob(["torch_npu/**"]) + ["allocator.h"],
)

op_library(name = "ops", srcs = glob(["*_op.yaml"]))

mindspore_extension(
    name = "example_ops",
    srcs = glob(["*.cc"]),
    classes = ["ascend", "gpu"],
    copts = ["-include devices/allocator.h", "-Werror"],
    ops = [":ops"],
    shards = 1,
    deps = [":cann"],
)
"""
# MindSpore needs this alias, which that copy of the headers leaves out.
ALLOCATOR = (
    "#include <memory>\nnamespace ge { class Allocator; using AllocatorPtr = std::shared_ptr<Allocator>; }\n"
)
CUSTOMIZED_OP = """\
customized:
  args: {x: {dtype: tensor}, axis: {dtype: int, default: None}}
  returns: {first: {dtype: tensor}, second: {dtype: tensor}}
  dispatch: {enable: True, Ascend: MyAscend, GPU: MyGPU, CPU: None}
"""
CUSTOMIZED_SOURCE = """\
#include "example_ops/customized.h"
#include "example_ops/pyboost/customized.h"

std::tuple<opgen::TensorSpec, opgen::TensorSpec> example_ops::CustomizedInfer(
    const opgen::TensorSpec &x, const std::optional<int64_t> &) { return {x, x}; }

namespace mindspore::kernel::pyboost {
using Axis = std::optional<Int64ImmPtr>;
std::tuple<TensorPtr, TensorPtr> MyAscendCustomize(const TensorPtr &x, const Axis &) { return {x, x}; }
void MyGPUCustomize(const OpPtr &op, const TensorPtr &x, const Axis &) { op->set_outputs({x, x}); }
}
"""


@pytest.mark.parametrize("package", ["examples/mindspore_extension", "tests/mindspore_2_10/advanced"])
def test_ops_run_on_real_tensors(checkout, package):
    result = checkout.run("test", "--experimental_convenience_symlinks=ignore", f"//{package}:test")
    assert "PASSED" in result.stdout + result.stderr


@pytest.fixture(scope="module")
def user(tmp_path_factory, mindspore_python):
    """The tutorial's folder. It names an installation, and so downloads nothing."""
    folder = tmp_path_factory.mktemp("user")
    with consumer(folder / "root", folder / "base") as workspace:
        workspace.environment["OPGEN_MINDSPORE_PYTHON"] = str(mindspore_python)
        for path, text in files_in(TUTORIAL, rules_opgen=ROOT).items():
            workspace.write(path, text)
        yield workspace


def test_the_tutorial(user):
    ((command, output),) = commands_in(TUTORIAL)
    assert user.run(*shlex.split(command)[1:]).stdout == output
    assert not list(user.output_base.glob("external/*opgen_mindspore/site"))


def test_a_copy_of_the_package_works_alone(user, mindspore_python, tmp_path):
    user.run("build", "//:my_ops")
    shutil.copytree(user.root / "bazel-bin/my_ops", tmp_path / "my_ops")
    shutil.copytree(tmp_path / "my_ops", tmp_path / "same_ops")
    script = "import my_ops, mindspore; print(my_ops.leaky_square(mindspore.Tensor(3.0))); import same_ops"
    result = subprocess.run([mindspore_python, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "9.0\n"
    assert (
        "ImportError: MindSpore or another extension already has an op named 'LeakySquare'" in result.stderr
    )


def compiled(actions):
    return [
        action.outputs[0].rpartition("/")[2].partition(".")[0] for action in having("CppCompile", actions)
    ]


def test_an_edit_costs_only_what_it_touches(user):
    user.run("build", "//:my_ops")
    assert user.build("//:my_ops") == []

    user.write("leaky_square.cc", user.read("leaky_square.cc").replace("negative", "below 0"))
    actions = user.build("//:my_ops")
    assert (compiled(actions), len(actions)) == (["leaky_square"], 2)

    user.write("leaky_square_op.yaml", user.read("leaky_square_op.yaml").replace("0.5", "0.50001"))
    assert compiled(user.build("//:my_ops")) == []

    user.write(
        "leaky_square_op.yaml", user.read("leaky_square_op.yaml").replace("cast: int", "cast: int, bool")
    )
    actions = user.build("//:my_ops")
    assert [name[:6] for name in compiled(actions)] == ["shard_"]
    assert len(having("OpgenExtension", actions)) == 1
    user.write("leaky_square_op.yaml", user.read("leaky_square_op.yaml").replace("0.50001", "0.5"))


def test_the_linker_names_a_missing_function(user):
    without_kernel = user.read("leaky_square.cc").partition("void my_ops::")[0]
    with changed(user, {"leaky_square.cc": without_kernel}):
        result = user.run("build", "//:my_ops", check=False)
    assert result.returncode == 1
    assert "my_ops::LeakySquareKernel(" in result.stderr


def test_what_the_wheel_cannot_take_is_refused(user):
    user.write("bad/BUILD.bazel", user.read("BUILD.bazel").replace('"backward.py"', "None"))
    user.write(
        "bad/add_op.yaml",
        "add:\n  args:\n    axis: {dtype: int, prim_init: True}\n    x: {dtype: tensor}\n"
        "  returns: {out: {dtype: tensor}}\n  dispatch: {enable: True}\n",
    )
    result = user.run("build", "--output_groups=generated_sources", "//bad:my_ops", check=False)
    assert result.returncode == 1
    assert "bad/add_op.yaml:1:1: error: MindSpore has a built-in op named 'Add'" in result.stderr
    assert "bad/add_op.yaml:3:5: error: MindSpore passes 'prim_init' arguments last" in result.stderr


def test_ascend_and_gpu_classes_compile_and_link(user, tmp_path):
    download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", f"--dest={tmp_path}", TORCH_NPU]
    subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    package = user.root / "devices"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as archive:
        archive.extractall(
            package, [name for name in archive.namelist() if name.startswith("torch_npu/include/")]
        )
    for pattern in ("*_op.yaml", "*.cc"):
        for path in (ROOT / "examples/mindspore_extension").glob(pattern):
            shutil.copy(path, package)
    user.write(
        "MODULE.bazel", user.read("MODULE.bazel") + 'bazel_dep(name = "rules_cc", version = "0.2.17")\n'
    )
    user.write("devices/BUILD.bazel", CANN_BUILD)
    user.write("devices/allocator.h", ALLOCATOR)
    user.write("devices/customized_op.yaml", CUSTOMIZED_OP)
    user.write("devices/customized.cc", CUSTOMIZED_SOURCE)

    user.run("build", "//devices:example_ops")
    library = user.root / "bazel-bin/devices/example_ops/_native.so"
    symbols = subprocess.check_output(["nm", "--demangle", library], text=True)
    for name in ("Axpy", "AddSquare", "Chop", "RavelAll", "SinCos", "Snap", "Customized"):
        assert f"::{name}Ascend::Call(" in symbols
        assert f"::{name}GPU::Call(" in symbols
    assert b"aclnnSumSquares" in library.read_bytes()
