"""The real MindSpore calls a compiled fused kernel, as docs/fused-kernels.md shows."""

import re
import subprocess

import pytest

from harness.paths import ROOT

_CHECK = """
scores = mindspore.Tensor([[0, 0, 0], [1, 2, 3]], mindspore.float32)

@mindspore.jit
def in_a_graph(x):
    return softmax(x + 1)

for got in (shares, in_a_graph(scores)):
    assert abs(got - mindspore.ops.softmax(scores)).max() < 1e-6, got
print("agree")
"""


@pytest.mark.full
def test_ops_custom_agrees_with_the_built_in_softmax(opgen, mindspore_python, tmp_path):
    opgen(
        "generate", "--target=fused-kernel", f"--out={tmp_path}", ROOT / "examples/fused_kernel/softmax.info"
    )
    command = ["c++", "-std=c++17", "-O2", "-fPIC", "-shared", "-I.", "softmax.cc", "-o", "libkernels.so"]
    subprocess.run(command, cwd=tmp_path, check=True)
    shown = re.search(r"```python\n(.*?)```", (ROOT / "docs/fused-kernels.md").read_text(), re.DOTALL)[1]
    (tmp_path / "call.py").write_text(shown + _CHECK)
    result = subprocess.run([mindspore_python, "call.py"], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.endswith("agree\n"), result.stderr[-4000:]
