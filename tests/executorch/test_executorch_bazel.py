"""executorch_cc_library, from another module and against the real runtime."""

import re
import shutil
import subprocess

import pytest

from harness.frameworks import shared_consumer
from harness.paths import ROOT

pytestmark = pytest.mark.full

LOAD = 'load("@rules_opgen//rules:defs.bzl", "executorch_cc_library")\n'
BUILD = """\
executorch_cc_library(name = "one", srcs = ["one.yaml"], kernels = ["kernels.cc"])
executorch_cc_library(name = "again", srcs = ["Two-Ops.yaml"])
executorch_cc_library(name = "combined", deps = [":one", ":again"])
executorch_cc_library(name = "nothing", srcs = ["one.yaml"], only = [])
executorch_cc_library(name = "misspelt", srcs = ["one.yaml"], only = ["app::frist"])
executorch_cc_library(
    name = "explicit",
    srcs = ["one.yaml", "Two-Ops.yaml"],
    kernels = ["kernels.cc"],
    override = True,
    register_function = "app::register_kernels",
)
cc_binary(name = "linked_twice", srcs = ["empty.cc"], deps = [":one", ":again"])
cc_binary(name = "main", srcs = ["main.cc"], deps = [":explicit", ":nothing"])
"""
FILES = {
    "BUILD.bazel": LOAD + BUILD,
    "one.yaml": "- func: app::first(int class, int stack) -> int\n  kernels: [kernel_name: app::add]\n",
    "Two-Ops.yaml": "- func: app::first(int class, int stack) -> int\n"
    "  kernels: [kernel_name: app::subtract]\n"
    "- func: app::second(*, Tensor(a!)[] context) -> ()\n  kernels: [kernel_name: app::fill]\n",
    "empty.cc": "int main() {}\n",
    "kernels.cc": """\
#include <executorch/runtime/kernel/kernel_runtime_context.h>
namespace app::native {
using executorch::runtime::KernelRuntimeContext;
int64_t add(KernelRuntimeContext&, int64_t a, int64_t b) { return a + b; }
int64_t subtract(KernelRuntimeContext&, int64_t a, int64_t b) { return a - b; }
void fill(KernelRuntimeContext&, executorch::aten::TensorList) {}
}
""",
    "main.cc": """\
#include <executorch/runtime/kernel/operator_registry.h>
#include <executorch/runtime/platform/runtime.h>
#include <cstdio>
#include "app/explicit/kernels.h"
using namespace executorch::runtime;
int main() {
  runtime_init();
  const size_t before = get_registered_kernels().size();
  if (app::register_kernels() != Error::Ok || app::register_kernels() != Error::Ok) return 1;
  KernelRuntimeContext context;
  EValue a(int64_t{7}), b(int64_t{2}), slot, *stack[] = {&a, &b, &slot};
  get_op_function_from_registry("app::first").get()(context, {stack, 3});
  std::printf("%zu added, result %d", get_registered_kernels().size() - before, int(slot.toInt()));
}
""",
}
MODEL_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "executorch_cc_library", "executorch_selection_headers")
executorch_cc_library(
    name = "ops",
    srcs = ["functions.yaml"],
    exception_boundary = True,
    kernels = ["kernels.cc"],
    only_from = "model.pte",
)
executorch_selection_headers(name = "selection", srcs = ["functions.yaml"], only_from = "model.pte")
cc_library(name = "registry", srcs = ["registry.cc"], deps = [":selection"])
cc_binary(name = "run", srcs = ["run_model.cc"], deps = [":ops", ":registry"])
"""
PRUNED = """\
#ifndef ET_EVENT_TRACER_ENABLED
#error "The wrappers' profiling scopes would be empty."
#endif
#include "selected_op_variants.h"
static_assert(should_include_kernel_dtype("scale.out", executorch::aten::ScalarType::Double));
"""
REGISTRY = """\
#include <executorch/runtime/kernel/selected_max_kernel_num.h>
static_assert(EXECUTORCH_SELECTED_MAX_KERNEL_NUM == 30, "");
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with shared_consumer(tmp_path_factory) as workspace:
        for name, text in FILES.items():
            workspace.write(f"app/{name}", text)
        yield workspace


def failure(workspace, target):
    result = workspace.run("build", target, check=False)
    assert result.returncode == 1
    return result.stderr


def symbols(*arguments):
    listing = subprocess.run(["nm", *arguments], capture_output=True, text=True, check=True).stdout
    return {line.split()[-1] for line in listing.splitlines() if "_ZN5torch8executor6native" in line}


def test_the_example_finds_and_calls_its_kernels(workspace):
    [label] = re.findall(
        r"(?m)^\./bazelw test (\S+)$", (ROOT / "docs/other-targets/executorch.md").read_text()
    )
    assert "PASSED" in workspace.run("test", f"@rules_opgen{label}").stdout


def test_a_model_runs_on_its_own_selection_and_new_weights_compile_nothing(workspace):
    shutil.copytree(ROOT / "examples/cmake/executorch", workspace.root / "model", dirs_exist_ok=True)
    workspace.write("model/BUILD.bazel", MODEL_BUILD)
    workspace.write(
        "model/kernels.cc", PRUNED + workspace.read("model/kernels.cc").replace('"ops/', '"model/ops/')
    )
    workspace.write("model/registry.cc", REGISTRY)
    model = workspace.root / "model/model.pte"
    assert workspace.run("run", "//model:run", model).stdout == "0 1.5 3 4.5 6 7.5 from 30 kernels\n"
    model.write_bytes(model.read_bytes() + bytes(64))
    assert {action.mnemonic for action in workspace.build("//model:run")} == {"OpgenExecuTorch"}


def test_explicit_registration_overriding_and_an_empty_selection(workspace):
    assert workspace.run("run", "//app:main").stdout == "2 added, result 5"


def test_an_unknown_selection_is_an_error(workspace):
    assert "unknown op 'app::frist'; did you mean 'app::first'?" in failure(workspace, "//app:misspelt")


def test_combining_two_libraries_with_one_key_names_both(workspace):
    console = failure(workspace, "//app:combined")
    assert "app/Two-Ops.yaml:2:26: error: 'app::first' has two kernels for the key 'default'" in console
    assert "app/one.yaml:2:26: note: the other one is here" in console
    assert "//app:one" in console and "//app:again" in console


def test_linking_two_libraries_with_one_key_names_both(workspace):
    console = failure(workspace, "//app:linked_twice")
    assert re.search("multiple definition of|duplicate symbol", console) and "op_app_first" in console
    assert re.search("/one/|libone", console) and re.search("/again/|libagain", console)


def test_the_portable_wrappers_compile_and_call_the_real_kernels(workspace, corpus, native_functions):
    for path in (corpus / "executorch/yaml/kernels/portable/functions.yaml", native_functions):
        workspace.write(f"portable/{path.name}", path.read_text(encoding="utf-8"))
    workspace.write(
        "portable/BUILD.bazel",
        LOAD + 'executorch_cc_library(name = "ops", srcs = ["functions.yaml"],'
        ' native_functions = "native_functions.yaml", copts = ["-Wall", "-Wextra", "-Werror"])\n',
    )
    workspace.run("build", "//portable:ops")
    called = symbols("--undefined-only", workspace.root / "bazel-bin/portable/libops.lo")
    [library] = workspace.output_base.glob(
        "external/*opgen_executorch/lib/libexecutorch_kernels_optimized.so"
    )
    assert len(called) == 209
    assert (
        len(called & symbols("--dynamic", "--defined-only", library)) == 193
    )  # It has its own for the rest.
