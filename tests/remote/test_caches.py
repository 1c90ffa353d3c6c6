"""CI writes to a cache server and a laptop reads from it, with the configs of tools/remote.bazelrc."""

import shutil

import pytest

from harness.bazel import Workspace, having
from harness.rebuild import Cost
from harness.scratch import changed, copy_sources, unary_op, write_small_package
from harness.servers import grpc_cache, http_cache

pytestmark = pytest.mark.full

TARGET = "//small:ascend"


@pytest.fixture(scope="module")
def ci(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ci")
    with Workspace(copy_sources(folder / "checkout"), folder / "output") as workspace:
        write_small_package(workspace, "small", ["cos", "sin"])
        workspace.write("user.bazelrc", "common --config=ci\n")
        yield workspace


@pytest.fixture(scope="module")
def laptop(ci, tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop")
    with Workspace(copy_sources(folder / "home/clone", ci.root), folder / "output") as workspace:
        workspace.write("user.bazelrc", "common --config=laptop\n")
        workspace.environment |= {"USER": "other", "LOGNAME": "other"}
        yield workspace


@pytest.mark.parametrize("server", [http_cache, grpc_cache], ids=["nginx", "buildgrid"])
def test_a_laptop_reads_all_that_ci_wrote_and_builds_without_it(ci, laptop, server, tmp_path):
    with server(tmp_path) as address:
        arguments = (TARGET, f"--remote_cache={address}")
        written = Cost(ci.misses_after_clean(*arguments))
        assert written.generated == ["cos", "sin"]

        laptop.run("clean")
        read = laptop.build(*arguments, "--remote_download_all")
        assert [action.runner for action in read] == ["remote cache hit"] * len(written.actions)
        assert laptop.outputs(having("CppArchive", read)) == ci.outputs(having("CppArchive", written.actions))

    assert Cost(laptop.misses_after_clean(*arguments)).mnemonics == written.mnemonics


def test_a_laptop_writes_nothing(laptop, tmp_path):
    with http_cache(tmp_path) as address, changed(laptop, {"small/tan_op.yaml": unary_op("tan")}):
        cost = Cost(laptop.misses("//small:sources", f"--remote_cache={address}"))
    assert "tan" in cost.generated
    assert list(tmp_path.glob("cache/*/*")) == []


def test_another_compiler_at_the_same_path_gets_no_objects(ci, laptop, tmp_path):
    compiler = tmp_path / "gcc"

    def install_compiler(options):
        compiler.write_text(f'#!/bin/sh\nexec {shutil.which("gcc")} {options} "$@"\n')
        compiler.chmod(0o755)

    with http_cache(tmp_path) as address:
        # The sandbox has a /tmp of its own, where the compiler would be missing.
        flags = (
            f"--remote_cache={address}",
            f"--repo_env=CC={compiler}",
            f"--sandbox_add_mount_pair={tmp_path}",
        )
        install_compiler("")
        written = Cost(ci.misses_after_clean(TARGET, *flags))
        assert laptop.misses_after_clean(TARGET, *flags) == []

        install_compiler("-fno-inline")
        other = Cost(laptop.misses_after_clean(TARGET, *flags))
    assert other.compiled == written.compiled != []
    assert other.generated == []


def fingerprinted(workspace, *flags):
    """Whether each compile behind the example binary has the fingerprint, by the action's description."""
    report = workspace.run("aquery", 'mnemonic("CppCompile", deps(//examples/basic))', *flags).stdout
    return {
        text.partition("\n")[0]: "-DOPGEN_COMPILER_FINGERPRINT=" in text for text in report.split("\naction ")
    }


def test_the_fingerprint_reaches_the_runtime_hooks_and_consumers(ci):
    compiles = fingerprinted(ci)
    assert "'Compiling runtime/src/tensor.cc'" in compiles
    assert [description for description, has_it in compiles.items() if not has_it] == []


def test_a_flag_leaves_the_fingerprint_out(ci):
    flag = "--@rules_opgen//rules:compiler_fingerprint=@rules_opgen//rules:no_compiler_fingerprint"
    assert set(fingerprinted(ci, flag).values()) == {False}
