"""paddle_cc_library, from another module."""

import subprocess
from collections import Counter

import pytest

from harness.frameworks import shared_consumer
from harness.paddle import LIGHT_HEADER, PADDLE_HEADERS

pytestmark = pytest.mark.full

LOAD = 'load("@rules_opgen//rules:defs.bzl", "paddle_cc_library")\n'
ENTRIES = """\
- {{op: op{n}, args: (Tensor x), output: Tensor, kernel: {{func: op{n}}}, backward: op{n}_grad}}
- backward_op: op{n}_grad
  forward: op{n} (Tensor x) -> Tensor(out)
  args: (Tensor {reads}, Tensor out_grad)
  output: Tensor(x_grad)
  kernel: {{func: op{n}_grad}}
"""

CLASSES = """\
namespace paddle::dialect {
#define OP(n) struct Op##n##Op { \\
  pir::Operation* operation(); void CacheGradOpSymbolicShape(pir::InferSymbolicShapeContext*); };
OP(0) OP(1) OP(2) OP(3) OP(4) OP(5) OP(6) OP(7) OP(8) OP(9)
}
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with shared_consumer(tmp_path_factory) as workspace:
        yield workspace


def test_editing_one_entry_generates_and_compiles_one_shard(workspace, tmp_path):
    for header in PADDLE_HEADERS:
        workspace.write(f"light/{header}", '#include "light/light.h"\n')
    workspace.write("light/light.h", LIGHT_HEADER + CLASSES)
    workspace.write(
        "light/BUILD.bazel",
        LOAD + 'cc_library(name = "runtime", hdrs = glob(["**/*.h"]), includes = ["."])\n'
        'paddle_cc_library(name = "caches", srcs = ["ops.yaml"], runtime = ":runtime")\n',
    )

    def misses(edited):
        entries = (ENTRIES.format(n=n, reads="out" if n == edited else "x") for n in range(10))
        workspace.write("light/ops.yaml", "# Lines move too.\n" * (edited + 1) + "".join(entries))
        actions = workspace.misses_after_clean(f"--disk_cache={tmp_path}", "//light:caches")
        return Counter(action.mnemonic for action in actions)

    assert misses(edited=-1) == {"OpgenSplit": 1, "OpgenPaddle": 5, "CppCompile": 5, "CppArchive": 1}
    assert misses(edited=3) == {"OpgenSplit": 1, "OpgenPaddle": 1, "CppCompile": 1, "CppArchive": 1}


def test_the_compat_file_beside_the_ops_is_read(workspace):
    workspace.write("near/ops.yaml", ENTRIES.format(n=0, reads="x"))
    workspace.write("near/op_compat.yaml", "- {op: op0, scalar: {axis: {support_tensor: true}}}")
    workspace.write(
        "near/BUILD.bazel",
        LOAD
        + 'cc_library(name = "none")\n'
        + 'paddle_cc_library(name = "caches", srcs = ["ops.yaml"], runtime = ":none")',
    )
    console = workspace.run("build", "//near:caches", check=False).stderr
    assert "error: op 'op0' has no attribute 'axis' [unused-entry]" in console
    assert '"unused-entry:op_compat.yaml",' in console


def test_the_example_calls_its_methods(workspace):
    assert "PASSED" in workspace.run("test", "@rules_opgen//examples/paddle:test").stdout


def test_every_method_of_the_corpus_compiles(workspace, corpus):
    for path in (corpus / "paddle/yaml").rglob("*.yaml"):
        workspace.write(f"whole/{path.name}", path.read_text(encoding="utf-8"))
    workspace.write(
        "whole/BUILD.bazel",
        LOAD
        + 'paddle_cc_library(name = "caches", srcs = glob(["*.yaml"]), compat = "op_compat.yaml", shards = 2,'
        ")\n",
    )
    workspace.run("build", "//whole:caches")
    archive = workspace.root / "bazel-bin/whole/libcaches.a"
    symbols = subprocess.run(
        ["nm", "-C", archive], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert sum(" T " in line and "Op::CacheGradOpSymbolicShape(" in line for line in symbols) == 486
