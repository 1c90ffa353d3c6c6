"""Generation and compilation run on a remote executor."""

import pytest

from harness.bazel import Workspace
from harness.rebuild import Cost
from harness.scratch import copy_sources, write_small_package
from harness.servers import executor


@pytest.mark.full
def test_every_action_runs_remotely(tmp_path):
    root = copy_sources(tmp_path / "checkout")
    with executor(tmp_path) as address, Workspace(root, tmp_path / "output", "8.7.0") as workspace:
        write_small_package(workspace, "small", ["cos", "sin"])
        arguments = ("//small:ascend", "--config=bazel8", f"--remote_executor={address}")
        cost = Cost(workspace.build(*arguments))
        assert {action.runner for action in cost.actions} == {"remote"}
        assert cost.generated == ["cos", "sin"]
        assert {"cos", "sin", "op_register"} <= set(cost.compiled)
        assert b"CosAscend4Call" in (root / "bazel-bin/small/libascend.a").read_bytes()
        assert workspace.misses_after_clean(*arguments) == []
