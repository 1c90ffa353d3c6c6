"""The checkout's own C++ tests, with the other compiler and all its checks."""

import subprocess

import pytest

from harness.bazel import Workspace
from harness.paths import ROOT


@pytest.mark.full
def test_no_warning_and_no_finding_of_a_sanitizer(tmp_path):
    configs = [f"--config={name}" for name in ("clang", "warnings", "sanitizers")]
    with Workspace(ROOT, tmp_path / "output") as checkout:
        checkout.run("test", *configs, "--experimental_convenience_symlinks=ignore", "//tests/cc:all")
    (generated,) = tmp_path.glob("output/execroot/*/bazel-out/*/bin/ops/_objs/pyboost_ascend/ascend/add.*o")
    symbols = subprocess.check_output(["nm", "--undefined-only", generated], text=True)
    assert "__asan_report_load" in symbols and "__ubsan_handle_" in symbols
