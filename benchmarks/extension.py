"""A MindSpore 2.10 extension: its builds beside CustomOpBuilder's, and its calls beside a built-in op's."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.eager_calls import call_rows
from benchmarks.measuring import Row, cpu_seconds_of, paired, timed
from harness.bazel import consumer

_OPS = ("first", "second")

_YAML = """\
{op}:
  args:
    x: {{dtype: tensor}}
    factor: {{dtype: float{cast}}}
  returns:
    out: {{dtype: tensor}}
"""

_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "mindspore_extension", "op_library")

op_library(name = "ops", srcs = glob(["*_op.yaml"]))

mindspore_extension(name = "ours", srcs = glob(["*.cc"]), ops = [":ops"])
"""

_OUR_SOURCE = """\
#include "ours/{op}.h"

opgen::TensorSpec ours::{Op}Infer(const opgen::TensorSpec &x, float) {{ return x; }}

void ours::{Op}Kernel(const opgen::Input &x, float factor, const opgen::Output &out) {{
  const float *xs = x.data<float>();
  float *result = out.data<float>();
  for (int64_t i = 0, size = x.size(); i < size; ++i) result[i] = xs[i] * factor + {edit};
}}
"""

# An infer class, a runner and a binding. A graph kernel, which ours has, would add to it.
_THEIR_SOURCE = """\
#include "custom_op_api.h"

namespace mindspore::ops {{
class {Op}FuncImpl : public OpFuncImpl {{
  ShapeArray InferShape(const PrimitivePtr &, const InferInfoPtrList &in) const override {{
    return {{in[0]->GetShape()}};
  }}
  TypeIdList InferType(const PrimitivePtr &, const InferInfoPtrList &in) const override {{
    return {{in[0]->GetType()}};
  }}
  bool GeneralInferRegistered() const override {{ return true; }}
}} {op}_infer;
OpFuncImpl &gCustom_{op}FuncImpl = {op}_infer;
}}

struct {Op}Runner : ms::pynative::PyboostRunner {{
  explicit {Op}Runner(float factor) : PyboostRunner("{op}"), factor(factor) {{}}
  void LaunchKernel() override {{
    const float *xs = inputs()[0].data_ptr<float>();
    float *result = outputs()[0].data_ptr<float>();
    for (size_t i = 0, size = inputs()[0].numel(); i < size; ++i) result[i] = xs[i] * factor + {edit};
  }}
  float factor;
}};

ms::Tensor {Op}(const ms::Tensor &x, float factor) {{
  ms::Tensor out(x.data_type(), x.shape());
  std::make_shared<{Op}Runner>(factor)->Run({{x}}, {{out}});
  return out;
}}

void Bind{Op}(pybind11::module_ &module) {{ module.def("{op}", PYBOOST_CALLER(1, {Op})); }}
"""

_THEIR_MODULE = """\
#include "pybind11/pybind11.h"

void BindFirst(pybind11::module_ &);
void BindSecond(pybind11::module_ &);

PYBIND11_MODULE(MS_EXTENSION_NAME, module) {
  BindFirst(module);
  BindSecond(module);
}
"""

# Prints the seconds and the CPU-seconds of the build alone, without those of importing MindSpore.
_THEIR_BUILD = """
import glob, os, time
from mindspore.ops import CustomOpBuilder
sources, ops = (sorted(glob.glob(os.path.abspath(pattern))) for pattern in ("*.cc", "*_op.yaml"))
builder = CustomOpBuilder("theirs", sources, "CPU", op_def=ops, build_dir=os.path.abspath("build"))
start, before = time.perf_counter(), sum(os.times()[:4])
builder.build()
print(time.perf_counter() - start, sum(os.times()[:4]) - before)
"""


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    builds = max(1, repeats // 2)
    theirs = scratch / "theirs"
    theirs.mkdir()
    (theirs / "module.cc").write_text(_THEIR_MODULE)
    with consumer(scratch / "ours", scratch / "base") as workspace:
        workspace.write("BUILD.bazel", _BUILD)

        def write_kernel(op: str, edit: int) -> None:
            workspace.write(f"{op}.cc", _OUR_SOURCE.format(op=op, Op=op.title(), edit=edit))
            (theirs / f"{op}.cc").write_text(_THEIR_SOURCE.format(op=op, Op=op.title(), edit=edit))

        def write_yaml(op: str, edit: int) -> None:
            text = _YAML.format(op=op, cast=", type_cast: int" * (edit % 2))
            workspace.write(f"{op}_op.yaml", text + "  dispatch: {enable: True}\n")
            (theirs / f"{op}_op.yaml").write_text(text)

        def build_ours() -> float:
            return timed(lambda: workspace.run("build", "//:ours"))

        def run_python(script: str, folder: Path) -> str:
            launcher = workspace.root / "bazel-bin/ours.python"
            # CustomOpBuilder needs PyYAML and ninja, which the wheel does not bring.
            tools = scratch / "tools"
            environment = {
                **os.environ,
                "PYTHONPATH": str(tools),
                "PATH": f"{tools}/bin:{os.environ['PATH']}",
            }
            output = subprocess.check_output([launcher, "-c", script], cwd=folder, env=environment, text=True)
            return output.splitlines()[-1]

        def after(edit: Callable[[str, int], None], measure: str, limit: float | None = None) -> Row:
            edits = iter(range(1, builds + 1))

            def build_theirs() -> float:
                edit(_OPS[0], next(edits))
                return float(run_python(_THEIR_BUILD, theirs).split()[0])

            return paired(build_ours, builds, build_theirs, 0).row(measure, limit, "of CustomOpBuilder")

        for op in _OPS:
            write_kernel(op, 0)
            write_yaml(op, 0)
        # The first build starts a server and analyses, but downloads and unpacks nothing.
        workspace.run("build", "--nobuild", "//:ours")
        workspace.run("shutdown")
        workspace.run("build", "//:ours")
        ours = cpu_seconds_of(int(workspace.run("info", "server_pid").stdout))
        pip = ["-m", "pip", "install", "--quiet", f"--target={scratch / 'tools'}", "ninja", "PyYAML"]
        workspace.run("run", "//:ours", "--", *pip)
        baseline = float(run_python(_THEIR_BUILD, theirs).split()[1])
        detail = f"{ours:.0f} CPU-s against {baseline:.0f} CPU-s"
        yield Row("Extension: first build of two ops", ours / baseline, "of CustomOpBuilder", 0.6, detail)

        yield after(lambda _op, _edit: None, "Extension: build with no edit")
        yield after(write_kernel, "Extension: build after editing one kernel")
        yield after(write_yaml, "Extension: build after editing one op's YAML", 0.2)
        yield from call_rows("Extension", lambda script: run_python(script, scratch), "second", size=64)
