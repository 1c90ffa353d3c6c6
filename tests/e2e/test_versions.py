"""Newer Bazels, and the checkout's own WORKSPACE."""

import pytest

from harness.bazel import Workspace
from harness.paths import ROOT
from harness.rebuild import Cost
from harness.scratch import copy_sources


@pytest.mark.full
@pytest.mark.parametrize("stranger", ["8.7.0"], indirect=True)
def test_bazel_8_compiles_and_runs(stranger):
    stranger.hold(stranger.smoke)
    assert "8.7.0" in stranger.run("info", "release").stdout
    assert "\n-6 12\n" in stranger.run("test", "//:smoke_test", "--test_output=all").stdout


@pytest.mark.full
@pytest.mark.parametrize("stranger", ["9.0.0"], indirect=True)
def test_bazel_9_generates(stranger):
    stranger.hold(stranger.smoke)
    assert "9.0.0" in stranger.run("info", "release").stdout
    assert Cost(stranger.build("//:sources")).generated == ["negate", "triple", "twice"]


@pytest.mark.full
def test_the_checkout_builds_from_its_workspace_file(tmp_path):
    with Workspace(copy_sources(tmp_path / "checkout"), tmp_path / "output") as checkout:
        (checkout.root / "MODULE.bazel").unlink()
        cost = Cost(checkout.build("--config=workspace", "//ops:pyboost_ascend"))
    ops = sorted(path.name.removesuffix("_op.yaml") for path in ROOT.glob("ops/*_op.yaml"))
    assert cost.generated == ops
    assert set(ops) <= set(cost.compiled)


@pytest.mark.parametrize("path", ["MODULE.bazel", "rules/repositories.bzl", "rules/private/extensions.bzl"])
def test_no_stand_in_reaches_a_dependent(path):
    """A dependent reads these files of ours, and never our .bazelrc, which alone names the stand-ins."""
    assert "third_party/offline" not in (ROOT / path).read_text()
