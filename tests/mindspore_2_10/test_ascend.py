"""An extension's Ascend code in the real MindSpore, over the stand-ins for CANN. The ops are in ascend/."""

import subprocess

import pytest

from harness.bazel import consumer
from harness.paths import ROOT

pytestmark = pytest.mark.full

PACKAGE = "//tests/mindspore_2_10/ascend"
NO_LINKS = "--experimental_convenience_symlinks=ignore"

ONE_CALL = """
import ascend_ops, mindspore as ms
result = ascend_ops.scale_add(ms.Tensor([1.0, 2.0]))
print(result.device, result)
"""


@pytest.fixture(scope="module")
def python(checkout, tmp_path_factory):
    """Runs a script in an empty folder, with the package or its `.host_ascend`."""
    folder = tmp_path_factory.mktemp("ascend")
    launchers = {}
    for name in ("ascend_ops", "ascend_ops.host_ascend"):
        launchers[name] = folder / f"{name}.sh"
        checkout.run("run", NO_LINKS, f"--script_path={launchers[name]}", f"{PACKAGE}:{name}")
        script = launchers[name].read_text()
        launchers[name].write_text(
            script.replace(f"BUILD_WORKING_DIRECTORY={ROOT}", f"BUILD_WORKING_DIRECTORY={folder}")
        )

    def run(name, *arguments):
        return subprocess.run([launchers[name], *arguments], capture_output=True, text=True)

    return run


@pytest.mark.parametrize("package", [PACKAGE, "//tests/mindspore_2_10/vendor"])
def test_ops_agree_with_numpy(checkout, package):
    result = checkout.run("test", NO_LINKS, f"{package}:test")
    assert "PASSED" in result.stdout + result.stderr


def test_it_starts_quietly_and_one_process_can_use_both_devices(python):
    to_cpu = "\nms.context._context().set_device_target('CPU')"
    result = python("ascend_ops.host_ascend", "-c", ONE_CALL + to_cpu + ONE_CALL)
    assert (result.returncode, result.stdout, result.stderr) == (0, "Ascend:0 [2. 4.]\nCPU [2. 4.]\n", "")


def test_without_cann_the_package_runs_on_the_cpu(python):
    result = python("ascend_ops", "-c", ONE_CALL)
    assert (result.returncode, result.stdout, result.stderr) == (0, "CPU [2. 4.]\n", "")


def test_without_a_cache_every_handle_is_given_back(python, monkeypatch):
    monkeypatch.setenv("MS_DEV_RUNTIME_CONF", "aclnn_cache_queue_length:0")
    script = ONE_CALL + "import ctypes; print(ctypes.CDLL('libascendcl.so').OpgenLiveHandles())"
    assert python("ascend_ops.host_ascend", "-c", script).stdout.endswith("Ascend:0 [2. 4.]\n0\n")


def test_a_call_that_is_not_modelled_is_named(python):
    script = "import mindspore as ms; ms.runtime.set_device_limit(0, 8, 8); ms.runtime.get_device_limit(0)"
    result = python("ascend_ops.host_ascend", "-c", script)
    assert result.returncode == 1
    assert "host_ascend: aclrtSetDeviceResLimit: the stand-in does not model this call" in result.stderr


@pytest.fixture(scope="module")
def user(tmp_path_factory, mindspore_python):
    """Nothing compiles in it."""
    folder = tmp_path_factory.mktemp("ascend_user")
    with consumer(folder / "root", folder / "base") as workspace:
        workspace.environment["OPGEN_MINDSPORE_PYTHON"] = str(mindspore_python)
        workspace.write(
            "neg_op.yaml", "neg:\n  args: {x: {dtype: tensor}}\n  returns: {y: {dtype: tensor}}\n"
        )
        workspace.write(
            "BUILD.bazel",
            'load("@rules_opgen//rules:defs.bzl", "mindspore_extension", "op_library")\n'
            'op_library(name = "ops", srcs = ["neg_op.yaml"])\n'
            'mindspore_extension(name = "on_cpu", ops = [":ops"])\n'
            'mindspore_extension(name = "on_ascend", ops = [":ops"], classes = ["ascend"])\n',
        )
        yield workspace


def test_the_stand_in_is_made_with_an_interpreter_that_the_sandbox_hides(user, mindspore_python):
    flags = "--disk_cache=", f"--sandbox_block_path={mindspore_python}"
    user.run("build", *flags, "@rules_opgen//host_ascend:unmodelled")
    (stubs,) = user.root.glob("bazel-bin/external/*/host_ascend/unmodelled.cc")
    assert 'OpgenNotModelled("aclrtSetDeviceResLimit")' in stubs.read_text()


def test_an_extension_for_the_cpu_needs_nothing_of_cann(user):
    user.run("build", "--nobuild", "--repo_env=ASCEND_HOME_PATH=/nowhere", "//:on_cpu")
    result = user.run("build", "--nobuild", "//:on_cpu.host_ascend", check=False)
    assert '//:on_cpu has no Ascend code. Give it `classes = ["ascend"]`.' in result.stderr


def test_an_installations_headers_are_used(user, tmp_path):
    home = f"--repo_env=ASCEND_HOME_PATH={tmp_path}"
    (tmp_path / "include/acl").mkdir(parents=True)
    result = user.run("build", "--nobuild", home + "/include", "//:on_ascend", check=False)
    assert f"ASCEND_HOME_PATH is set, but there is no {tmp_path}/include/include/acl/acl.h" in result.stderr

    (tmp_path / "include/acl/acl.h").write_text("// Installed.\n")
    user.run("build", "--nobuild", home, "//:on_ascend")
    (header,) = user.output_base.glob("external/*opgen_cann/include/*/*")
    assert header.read_text() == "// Installed.\n"
