"""docs/other-targets/fused-kernels.md does what it says."""

import re
import shlex
import subprocess

import numpy

from harness.fused_kernels import Compiled
from harness.manual import commands_in
from harness.paths import ROOT
from opgen.fused_kernels.compiler.operations import OPS

PAGE = "docs/other-targets/fused-kernels.md"


def test_its_commands_print_what_it_shows_and_build_a_kernel(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for command, shown in commands_in(PAGE):
        program, *arguments = shlex.split(command)
        if program == "opgen":
            assert opgen(*arguments).stdout == shown
        else:
            subprocess.run([program, *arguments], check=True)
    arrays = [numpy.log(numpy.array([[1, 1, 2], [1, 2, 5]], "float32")), numpy.empty((2, 3), "float32")]
    assert Compiled(tmp_path / "libkernels.so", "softmax", arrays)(arrays) == 0
    numpy.testing.assert_allclose(arrays[1] * 8, [[2, 2, 4], [1, 2, 5]], 1e-6)
    assert "LaunchCompiled" in (tmp_path / "launch.h").read_text()


def test_its_table_lists_exactly_the_ops():
    table = (ROOT / PAGE).read_text().partition("| Ops | Notes |")[2].partition("\n\n")[0]
    first_column = "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE))
    assert set(re.findall(r"`(\w+)", first_column)) == OPS.keys()
