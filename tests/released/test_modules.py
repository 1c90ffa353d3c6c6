"""The consumers that need a module of their own, or a framework's wheel."""

from pathlib import Path

import pytest

from harness.bazel import consumer
from harness.frameworks import shared_consumer

pytestmark = pytest.mark.full

MODULE = Path(__file__).with_name("module")


def test_flags_a_toolchain_and_a_source_tree(tmp_path):
    with consumer(tmp_path / "root", tmp_path / "base", module=(MODULE / "MODULE.txt").read_text()) as user:
        user.write("BUILD.bazel", (MODULE / "BUILD.txt").read_text())
        user.write("checkout/mindspore/ops/kernel/common/pyboost/op_runner.h", "")
        actions = user.run(
            "aquery",
            "--@rules_opgen//rules:runtime=@mindspore//:runtime",
            "--@rules_opgen//rules:compiler_fingerprint=@rules_opgen//rules:no_compiler_fingerprint",
            "--@rules_opgen//rules:sharding=false",
            "//:by_flag",
        ).stdout
    assert "exec /opt/python3" in actions and "-DUSE_GLOG" in actions
    assert "OPGEN_COMPILER_FINGERPRINT" not in actions and "shard_" not in actions


def test_executorch_and_paddle(tmp_path_factory):
    with shared_consumer(tmp_path_factory) as user:
        here = "@rules_opgen//tests/released"
        user.run("test", f"{here}/executorch:test", f"{here}/paddle:user")
