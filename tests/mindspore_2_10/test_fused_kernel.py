"""The real MindSpore calls compiled fused kernels, in both ways that the manual shows."""

import json
import re
import subprocess

import numpy
import pytest

from harness.fused_kernels import fuse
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
    shown = re.search(
        r"```python\n(.*?)```", (ROOT / "docs/other-targets/fused-kernels.md").read_text(), re.DOTALL
    )[1]
    (tmp_path / "call.py").write_text(shown + _CHECK)
    result = subprocess.run([mindspore_python, "call.py"], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.endswith("agree\n"), result.stderr[-4000:]


# Functions whose fused forms are easy to get wrong. A `Maximum` with NaN is not here: MindSpore drops that.
_SEMANTICS = """
import json, runpy, sys
import mindspore, numpy
from mindspore import int32, ops

runpy.run_path(sys.argv.pop(1), run_name="__main__")
x = mindspore.Tensor([[1.0, -2.5, 3.5], [0.5, 5.0, -6.0]])
p, q = (mindspore.Parameter(ops.ones((2, 3)), name) for name in "pq")

def assigned(x): return ops.assign_add(p, x * 2)
def assigned_and_used(x): return ops.matmul(ops.assign_add(q, x * 2), x.T)
def minus_infinity(x): return ops.maximum(x * 2, mindspore.Tensor(-numpy.inf, mindspore.float32)) + 1
def rounded(x): return ops.round(x * 1.0 + 1) * 2
def tiled(x): return ops.tile(x, (2, 1)) * 2 + 1
def expanded(x): return ops.expand_dims(x * 2, 0) + 1
def summed(x): return ops.ReduceSum()(x * x, ()) + 1
def skipped(x): return ops.ReduceSum(skip_mode=True)(x * x, ()) + 1
def quotient(x): return ops.RealDiv()((x * 4 + 1).astype(int32), mindspore.Tensor(2, int32)) + 1
def remainder(x): return ops.Mod()((x * 4 + 1).astype(int32), mindspore.Tensor(4, int32)) + 1
def softplus(x): return ops.Softplus()(x * 30) + 1
def logarithm(x): return ops.log(x * x) + 1
def halves(x): return (x.astype(mindspore.float16) * 3 + 1).astype(mindspore.float32)
def chosen(x): return ops.select(ops.logical_not(x < 0), x * 2, x).sum(0)
def complex_size(x): return ops.abs(ops.Complex()(x * 2, x) * 2)

functions = [assigned, assigned_and_used, minus_infinity, rounded, tiled, expanded, summed, skipped, quotient]
functions += [remainder, softplus, logarithm, halves, chosen, complex_size]
print(json.dumps({f.__name__: mindspore.jit(f)(x).asnumpy().real.tolist() for f in functions}))
libraries = {line.split()[-1] for line in open("/proc/self/maps") if "akg_kernel_meta" in line}
print(sum(b"CallCompiled" in open(path, "rb").read() for path in libraries))
"""


@pytest.mark.full
def test_a_program_gives_the_unfused_results_under_fuse(mindspore_python, tmp_path):
    (tmp_path / "program.py").write_text(_SEMANTICS)
    command = [
        mindspore_python,
        "program.py",
        ROOT / "examples/fused_kernel/train.py",
        "--blocks=1",
        "--steps=5",
    ]
    plain = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert plain.returncode == 0, plain.stderr[-4000:]
    printed, said = fuse(tmp_path, "--", *command).communicate()
    summary = re.search(r"opgen fuse: (\d+) compiled, 0 cached, 0 unfused\n$", said)
    assert summary, said[-4000:]

    (training, results, loaded), (wanted_training, wanted, none) = (
        map(json.loads, text.splitlines()) for text in (printed, plain.stdout)
    )
    assert (loaded, none) == (int(summary[1]), 0) and loaded > 30
    numpy.testing.assert_allclose(training["losses"], wanted_training["losses"], 1e-5)
    for name, values in wanted.items():
        numpy.testing.assert_allclose(results[name], values, 1e-6, err_msg=name)
    assert not (tmp_path / "akg_kernel_meta").exists()
