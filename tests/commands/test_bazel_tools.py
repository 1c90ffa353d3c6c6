"""op_docs and the compile_commands tool, from a module that depends on this one."""

import json
import shlex
import subprocess

import pytest

from harness.bazel import consumer
from harness.paths import ROOT

BUILD = """\
load("@rules_opgen//rules:defs.bzl", "op_docs", "op_library", "pyboost_cc_library", "pyboost_hook")

op_library(name = "base", srcs = ["scale_op.yaml"], docs = glob(["doc/scale_*"]), aclnn_config = "table.yaml")
op_library(
    name = "ops", srcs = ["twice_op.yaml"], docs = ["doc/twice_doc.yaml"], hooks = [":hook"], deps = [":base"]
)
pyboost_hook(name = "hook", op = "twice", backends = ["cpu"], srcs = glob(["*/twice.cc"]))
pyboost_cc_library(name = "cpu", ops = [":ops"], backend = "cpu")
op_docs(name = "reference", ops = [":ops"], title = "My ops")
"""


@pytest.fixture(scope="module")
def workspace(opgen, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools")
    with consumer(folder / "module", folder / "output") as workspace:
        workspace.write("my/BUILD.bazel", BUILD)
        workspace.write("my/table.yaml", "Scale: aclnnMuls\n")
        opgen("new", "--host_kernel", f"--out={workspace.root}/my", "scale")
        opgen("new", "--host_kernel", f"--out={workspace.root}/my", "--body=customize", "twice")
        yield workspace


def test_op_docs_writes_what_the_command_prints(opgen, workspace):
    workspace.run("build", "//my:reference")
    package = workspace.root / "my"
    page = opgen("docs", "--title=My ops", f"--aclnn_config={package}/table.yaml", package).stdout
    assert "| [`scale`](#scale) | `aclnnMuls` |" in page
    assert (workspace.root / "bazel-bin/my/reference.md").read_text() == page


def test_compile_commands_cover_hooks_and_outlive_the_next_build(workspace):
    bazel = shlex.join(
        [str(ROOT / "bazelw"), f"--output_base={workspace.output_base}", "--max_idle_secs=600"]
    )
    workspace.run("run", "@rules_opgen//tools:compile_commands", "--", f"--bazel={bazel}", "//my:cpu")
    workspace.run("build", "//my:reference")

    entries = {
        entry["file"]: entry for entry in json.loads((workspace.root / "compile_commands.json").read_text())
    }
    generated = next(file for file in entries if file.endswith("/cpu/pyboost/auto_generate/scale.cc"))
    for file in (workspace.root / "my/customize/twice.cc", workspace.root / "my/kernels/twice.cc", generated):
        entry = entries[str(file)]
        command = [*entry["arguments"], "-fsyntax-only"]
        result = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
    assert not list((workspace.root / "bazel-bin/my").rglob("*.o"))
