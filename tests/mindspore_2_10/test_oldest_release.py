"""The suites for every release, on the oldest. $OPGEN_TEST_RELEASE names another."""

import os

import pytest

from harness.bazel import SHARED_CACHE, Workspace
from harness.scratch import copy_sources

pytestmark = pytest.mark.full

TARGETS = [
    "//tests/conformance:mindspore_ascend_test",
    "//tests/conformance:mindspore_cpu_test",
    "//tests/mindspore_2_10/writes:ascend_test",
    "//tests/mindspore_2_10/writes:test",
]


def test_conformance_and_writes(tmp_path):
    release = os.environ.get("OPGEN_TEST_RELEASE", "2.8")
    with Workspace(copy_sources(tmp_path / "root"), tmp_path / "base") as workspace:
        flags = f"--disk_cache={SHARED_CACHE} --repo_env=OPGEN_MINDSPORE_RELEASE={release}"
        workspace.write("user.bazelrc", f"common {flags}\n")
        try:
            workspace.run("test", *TARGETS)
            package = workspace.read("bazel-bin/tests/mindspore_2_10/writes/write_ops/__init__.py")
        finally:
            workspace.run("clean", "--expunge")  # It is 3 GB.
    assert f'require(__name__, "{release}.0")' in package
