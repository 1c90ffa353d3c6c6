"""Builds extensions against the real wheel: in this repository, and in a user's."""

import os
import re
import shlex
import shutil
import subprocess
import zipfile

import pytest

from harness.bazel import consumer, having
from harness.manual import commands_in, files_in
from harness.paths import ROOT
from harness.scratch import changed

pytestmark = pytest.mark.full

TUTORIAL = "docs/package/tutorial-extension.md"

GPU_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "mindspore_extension", "op_library")

op_library(name = "ops", srcs = glob(["*_op.yaml"]))

mindspore_extension(
    name = "example_ops",
    srcs = glob(["*.cc"]),
    classes = ["gpu"],
    copts = ["-Werror", "-O0"],
    ops = [":ops"],
    shards = 1,
)
"""
CUSTOMIZED_OP = """\
customized:
  args: {x: {dtype: tensor}, axis: {dtype: int, default: None}}
  returns: {first: {dtype: tensor}, second: {dtype: tensor}}
  dispatch: {enable: True, GPU: MyGPU, CPU: None}
"""
CUSTOMIZED_SOURCE = """\
#include "example_ops/customized.h"
#include "example_ops/pyboost/customized.h"

std::tuple<opgen::TensorSpec, opgen::TensorSpec> example_ops::CustomizedInfer(
    const opgen::TensorSpec &x, const std::optional<int64_t> &) { return {x, x}; }

namespace mindspore::kernel::pyboost {
using Axis = std::optional<Int64ImmPtr>;
void MyGPUCustomize(const OpPtr &op, const TensorPtr &x, const Axis &) { op->set_outputs({x, x}); }
}
"""


@pytest.mark.parametrize(
    "target",
    [
        "//examples/mindspore_extension:test",
        "//examples/transformer:test",
        "//examples/transformer:ascend_test",
        "//tests/conformance:mindspore_ascend_test",
        "//tests/conformance:mindspore_cpu_test",
        "//tests/mindspore_2_10/advanced:test",
        "//tests/mindspore_2_10/hazards:test",
        "//tests/mindspore_2_10/writes:ascend_test",
        "//tests/mindspore_2_10/writes:test",
    ],
)
def test_ops_run_on_real_tensors(checkout, target):
    result = checkout.run("test", "--experimental_convenience_symlinks=ignore", target)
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


def test_the_tutorial(user, wheel):
    # The other environment is lent MindSpore, so that pip need not unpack its 2.5 GB again.
    elsewhere = {**os.environ, "PYTHONPATH": str(wheel.parent)}
    commands = commands_in(TUTORIAL)
    for command, output in commands:
        if command.startswith("bazel "):
            printed = user.run(*shlex.split(command)[1:]).stdout
        else:
            printed = subprocess.check_output(command, shell=True, cwd=user.root, env=elsewhere, text=True)
        assert printed == output or not output
    assert "gradient: [0.5, 6.0]" in printed
    assert not list(user.output_base.glob("external/*opgen_mindspore/site"))


def built_wheel(user):
    user.run("build", "//:my_ops.wheel")
    (path,) = (user.root / "bazel-bin").glob("my_ops-*.whl")
    return path


def test_the_wheel_holds_the_package_and_no_more(user):
    path = built_wheel(user)
    assert re.fullmatch(r"my_ops-1\.0-(cp3\d+)-\1-linux_(x86_64|aarch64)\.whl", path.name)
    adapter = ROOT / "extension/mindspore"
    modules = [*adapter.glob("_support/*.py"), *adapter.glob("testing/*.py")]
    support = ["_support/internals.py", *(str(file.relative_to(adapter)) for file in modules)]
    own = ["__init__.py", "__init__.pyi", "_backward.py", "_native.so", "py.typed", *support]
    info = [f"my_ops-1.0.dist-info/{name}" for name in ("METADATA", "WHEEL", "RECORD")]
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == [f"my_ops/{name}" for name in sorted(own)] + info
        assert "Requires-Dist: mindspore==2.10.0\n" in archive.read(info[0]).decode()
        assert os.fsencode(user.root.parent) not in b"".join(map(archive.read, archive.namelist()))


def test_another_release_of_mindspore_is_refused(user, mindspore_python, tmp_path):
    shutil.unpack_archive(built_wheel(user), tmp_path, "zip")
    (tmp_path / "mindspore.py").write_text("__version__ = '2.11.0'\n")
    result = subprocess.run([mindspore_python, "-c", "import my_ops"], cwd=tmp_path, capture_output=True)
    assert (
        b"ImportError: my_ops was built for MindSpore 2.10.0, but this is MindSpore 2.11.0" in result.stderr
    )


def test_shared_libraries_and_python_files_are_carried_along(user, mindspore_python, tmp_path):
    kernel = user.read("leaky_square.cc").replace("result[i] = xs[i]", "result[i] = Outer() + xs[i]")
    more = 'py_srcs = ["layers/wrapped.py"], deps = [":outer"], backward ='
    files = {
        "leaky_square.cc": 'extern "C" int Outer();\n' + kernel,
        "layers/wrapped.py": "from .. import leaky_square as call\n",
        "BUILD.bazel": 'load("@rules_cc//cc:cc_import.bzl", "cc_import")\n'
        + user.read("BUILD.bazel").replace("backward =", more)
        + 'cc_import(name = "outer", shared_library = "libouter.so", deps = [":inner"])\n'
        + 'cc_import(name = "inner", shared_library = "libinner.so.1")\n',
        "MODULE.bazel": user.read("MODULE.bazel") + 'bazel_dep(name = "rules_cc", version = "0.2.17")\n',
    }
    for name, source, libraries in [
        ("libinner.so.1", "int Inner() { return 100; }", []),
        ("libouter.so", "int Inner(); int Outer() { return Inner(); }", ["-xnone", "libinner.so.1"]),
    ]:
        command = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{name}", "-o", name, "-xc", "-", *libraries]
        subprocess.run(command, input=source, text=True, cwd=user.root, check=True)
    with changed(user, files):
        shutil.unpack_archive(built_wheel(user), tmp_path, "zip")
    assert sorted(path.name for path in tmp_path.glob("my_ops/_libs/*")) == ["libinner.so.1", "libouter.so"]
    script = "import mindspore, my_ops.layers.wrapped as it; print(it.call(mindspore.Tensor(3.0)))"
    assert subprocess.check_output([mindspore_python, "-c", script], cwd=tmp_path, text=True) == "109.0\n"


def test_device_kernels_are_carried_along_and_the_authors_code_runs(user, mindspore_python, tmp_path):
    more = 'ascend_vendors = glob(["built/**"]), on_import = "start.py", backward ='
    files = {
        "built/vendors/acme/op_api/lib/libcust_opapi.so": "kernels",
        "start.py": "import os\nfrom . import leaky_square\nprint(os.environ['ASCEND_CUSTOM_OPP_PATH'])\n",
        "BUILD.bazel": user.read("BUILD.bazel").replace("backward =", more),
    }
    with changed(user, files):
        shutil.unpack_archive(built_wheel(user), tmp_path, "zip")
    environment = {**os.environ, "ASCEND_CUSTOM_OPP_PATH": "/theirs"}
    command = [mindspore_python, "-c", "import my_ops"]
    folders = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip().split(":")
    assert (folders[0], "/theirs" in folders) == (str(tmp_path / "my_ops/vendors/acme"), True)
    assert (tmp_path / "my_ops/vendors/acme/op_api/lib/libcust_opapi.so").read_text() == "kernels"


@pytest.mark.parametrize(
    ("flags", "expected"), [([], ["-O2"]), (["--copt=-O1"], ["-O1"]), (["-c", "dbg"], ["-g"])]
)
def test_kernels_are_optimised_unless_they_are_to_be_debugged(user, flags, expected):
    action = user.run(
        "aquery", *flags, 'inputs(".*leaky_square.cc", mnemonic("CppCompile", //:my_ops))'
    ).stdout
    assert re.findall(r"(?m)^ +(-O\w|-g) \\$", action) == expected


def test_address_sanitizer_names_the_line(user):
    page = (ROOT / "docs/package/checking-ops.md").read_text().partition("## AddressSanitizer")[2]
    attributes, command = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    arguments = subprocess.check_output(command.replace("bazel", "printf '%s\\n'", 1), shell=True, text=True)
    files = {
        "BUILD.bazel": user.read("BUILD.bazel").replace("backward =", f"{attributes} backward ="),
        "leaky_square.cc": user.read("leaky_square.cc").replace("i < size", "i <= size"),
    }
    with changed(user, files):
        result = user.run(*arguments.splitlines(), check=False)
    assert re.search(r"ERROR: AddressSanitizer(.*\n){1,4}.*leaky_square.cc:13", result.stdout), result.stdout


def test_files_for_custom_op_builder_keep_their_names(user):
    shutil.copytree(ROOT / "tests/mindspore_2_10/builder_ops", user.root / "builder")
    page = (ROOT / "docs/package/migrating-custom-ops.md").read_text()
    user.write("builder/BUILD.bazel", re.search(r"```starlark\n(.*?)```", page, re.DOTALL)[1])
    user.run("build", "--output_groups=generated_sources", "//builder:my_ops")
    assert "class Custom_add3(" in user.read("bazel-bin/builder/my_ops/__init__.py")
    assert "gCustom_add3FuncImpl" in user.read("bazel-bin/builder/my_ops.opgen/src/add3/op_def.cc")


def test_a_copy_of_the_package_works_alone(user, mindspore_python, tmp_path):
    user.run("build", "//:my_ops")
    shutil.copytree(user.root / "bazel-bin/my_ops", tmp_path / "my_ops", ignore_dangling_symlinks=True)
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
    assert compiled(actions) == ["leaky_square"]
    assert sorted(action.mnemonic for action in actions) == ["CppCompile", "CppLink", "OpgenHeaders"]

    user.write("leaky_square_op.yaml", user.read("leaky_square_op.yaml").replace("0.5", "0.50001"))
    assert compiled(user.build("//:my_ops")) == []

    user.write(
        "leaky_square_op.yaml", user.read("leaky_square_op.yaml").replace("cast: int", "cast: int, bool")
    )
    actions = user.build("//:my_ops")
    assert [name[:6] for name in compiled(actions)] == ["shard_"]
    assert len(having("OpgenGenerate", actions)) == 1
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


def test_gpu_classes_compile_and_link(user):
    package = user.root / "devices"
    user.write("devices/BUILD.bazel", GPU_BUILD)
    user.write("devices/customized_op.yaml", CUSTOMIZED_OP)
    user.write("devices/customized.cc", CUSTOMIZED_SOURCE)
    for pattern in ("*_op.yaml", "*.cc"):
        for path in (ROOT / "examples/mindspore_extension").glob(pattern):
            shutil.copy(path, package)

    user.run("build", "//devices:example_ops")
    library = user.root / "bazel-bin/devices/example_ops/_native.so"
    symbols = subprocess.check_output(["nm", "--demangle", library], text=True)
    for name in ("Axpy", "AddSquare", "Chop", "RavelAll", "SinCos", "Snap", "Customized"):
        assert f"::{name}GPU::Call(" in symbols


def test_two_packages_write_in_one_graph(checkout, mindspore_python):
    folder = "tests/mindspore_2_10"
    checkout.run("build", f"//{folder}/hazards:hazard_ops", f"//{folder}/writes:write_ops")
    path = os.pathsep.join(str(checkout.root / "bazel-bin" / folder / name) for name in ("hazards", "writes"))
    command = [mindspore_python, "-B", ROOT / folder / "writes/two_packages.py"]
    output = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": path}, text=True)
    assert output.splitlines()[-2:] == ["12.0 1.0", "19.0 4.0"]
