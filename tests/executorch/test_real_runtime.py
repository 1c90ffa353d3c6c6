"""Generated code, compiled against ExecuTorch's wheel and run in its runtime."""

import os
import re
import subprocess

import pytest

from harness.paths import ROOT

pytestmark = pytest.mark.full

EXAMPLE = ROOT / "examples/cmake/executorch"
WARNINGS = ("-Wall", "-Wextra", "-Werror")


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def including(*paths):
    return "".join(f'#include "{path}"\n' for path in paths)


def test_a_model_runs_on_the_kernels_of_its_own_selection(generate, write, cxx, tmp_path):
    files = generate("--strict", f"--only_from={EXAMPLE}/model.pte", EXAMPLE / "functions.yaml", out="ops")
    write("all.cc", including("ops/parts/functions.cc", EXAMPLE / "kernels.cc", EXAMPLE / "run_model.cc"))
    cxx("all.cc", *WARNINGS, link=True)
    # The numbers are those that export.py prints, from PyTorch.
    assert run(tmp_path / "program", EXAMPLE / "model.pte").stdout == "0 1.5 3 4.5 6 7.5 from 30 kernels\n"
    assert "MAX_KERNEL_NUM 30\n" in files["executorch/runtime/kernel/selected_max_kernel_num.h"]


# As ExecuTorch's selective_build.h does it, which the wheel lacks.
PRUNED_KERNEL = """\
#include "out/selected_op_variants.h"
#define ET_INTERNAL_CHECK_SELECTIVE_BUILD(t) if (!should_include_kernel_dtype(et_switch_name, t)) abort()
#include <executorch/runtime/core/exec_aten/util/scalar_type_util.h>
#include <executorch/runtime/kernel/kernel_runtime_context.h>
using Type = executorch::aten::ScalarType;
template <typename T> void compute();
void kernel(executorch::runtime::KernelRuntimeContext& context, Type type) {
  ET_SWITCH_REALHBF16_TYPES(type, context, "a_shared_helper.out", T, [&] { compute<T>(); });
}
"""


def test_the_variants_header_leaves_just_the_code_that_a_call_may_reach(generate, write, cxx, tmp_path):
    schema = "pow.Tensor_Scalar_out(Tensor self, Scalar exponent, *, Tensor(a!) out) -> Tensor(a!)"
    ops = write("ops.yaml", [{"func": schema, "kernels": [{"kernel_name": "pow_out"}]}])
    selection = write("selection.yaml", {"et_kernel_metadata": {"pow.Tensor_Scalar_out": ["v1/3;0|3;0|3;0"]}})
    generate(f"--only_from={selection}", ops)
    generate("--only=pow.Tensor_Scalar_out", ops, out="unlimited")
    write("kernel.cc", PRUNED_KERNEL)
    write("unlimited.cc", PRUNED_KERNEL.replace("out/", "unlimited/"))
    cxx("-Os", "-c", "kernel.cc", "unlimited.cc", *WARNINGS)

    def computed_in(name):
        return set(re.findall(r"compute<(.*)>", run("nm", "-C", tmp_path / name).stdout))

    assert computed_in("kernel.o") == {"int", "long", "float", "double"}
    assert len(computed_in("unlimited.o")) == 9


FAILING = """\
#include <executorch/devtools/etdump/etdump_flatcc.h>
#include <executorch/runtime/platform/runtime.h>
#include <stdexcept>
#include "out/parts/ops.cc"
using namespace executorch::runtime;
int64_t app::native::risky(KernelRuntimeContext&, int64_t how) {
  if (how == 1) throw std::runtime_error("out of luck");
  if (how == 2) throw how;
  return 7;
}
Error call(int64_t how, size_t count, EValue& slot, EventTracer* tracer = nullptr) {
  KernelRuntimeContext context(tracer);
  EValue argument(how), *stack[] = {&argument, &slot};
  get_op_function_from_registry("app::risky").get()(context, {stack, count});
  return context.failure_state();
}
int main() {
  runtime_init();
  EValue slot;
  if (call(0, 1, slot) != Error::InvalidProgram) return 1;
  if (call(1, 2, slot) != Error::Internal || call(2, 2, slot) != Error::Internal || !slot.isNone()) return 2;
  executorch::etdump::ETDumpGen tracer;
  tracer.create_event_block("test");
  if (call(0, 2, slot, &tracer) != Error::Ok || slot.toInt() != 7) return 3;
  const auto trace = tracer.get_etdump_data();
  return memmem(trace.buf, trace.size, "native_call_risky", 17) ? 0 : 4;
}
"""
PROFILER = """\
#include <cstdio>
executorch::runtime::ExecutorchProfiler::ExecutorchProfiler(const char* name) { std::printf("%s ", name); }
executorch::runtime::ExecutorchProfiler::~ExecutorchProfiler() { std::puts("ended"); }
"""


def test_a_wrapper_profiles_explains_a_bad_call_and_catches(generate, write, cxx, tmp_path):
    ops = write("ops.yaml", "- func: app::risky(int how) -> int\n  kernels: [kernel_name: app::risky]\n")
    generate("--exception_boundary", ops)
    write("main.cc", FAILING + PROFILER)
    cxx(
        "main.cc",
        "-DPROFILING_ENABLED",
        "-DET_EVENT_TRACER_ENABLED",
        "-lexecutorch_etdump",
        *WARNINGS,
        link=True,
    )
    result = run(tmp_path / "program")
    assert result.stdout == "native_call_risky ended\n" * 3
    assert [line.partition("] ")[2] for line in result.stderr.splitlines()] == [
        "app::risky: expected 2 arguments, with the return slot, but received 1",
        "app::risky threw an exception: out of luck",
        "app::risky threw an exception",
    ]
    cxx("-fsyntax-only", "-fno-exceptions", "-DET_LOG_ENABLED=0", "out/parts/ops.cc", *WARNINGS)


def test_two_libraries_whose_headers_have_the_same_bytes_and_time(generate, write, cxx, tmp_path):
    for name in ("audio", "vision"):
        entry = {"func": f"{name}::gain() -> ()", "kernels": [{"kernel_name": f"{name}::gain"}]}
        generate(write(f"{name}/functions.yaml", [entry]), out=f"gen/{name}")
        os.utime(tmp_path / f"gen/{name}/kernels.h", (0, 0))
    headers = including("gen/audio/kernels.h", "gen/vision/kernels.h", "gen/audio/kernels.h")
    write("use.cc", f"{headers}auto *first = &audio::native::gain, *second = &vision::native::gain;\n")
    cxx("-fsyntax-only", "use.cc")
