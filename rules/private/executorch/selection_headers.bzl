"""executorch_selection_headers: tells an ExecuTorch that is built from source what a model needs."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN")
load("//rules/private:cc.bzl", "CC_TOOLCHAINS", "cc_settings", "output_folder", "public_context")
load(":generate.bzl", "INDEX_ATTRS", "generate_selection_headers")

visibility("//...")

def _executorch_selection_headers_impl(ctx):
    headers = generate_selection_headers(ctx)
    context = public_context(cc_settings(ctx), generated = headers, includes = [output_folder(ctx, ctx.label.name)])
    return [DefaultInfo(files = depset(headers)), CcInfo(compilation_context = context)]

executorch_selection_headers = rule(
    _executorch_selection_headers_impl,
    doc = """A C++ library of just `selected_op_variants.h` and `selected_max_kernel_num.h`.

It needs no runtime, so ExecuTorch's own registry and portable kernels can have it in their `deps`. Give it the kernel
files of every library in the binary.

```starlark
executorch_selection_headers(name = "selection", srcs = ["functions.yaml"], only_from = "model.pte")
```""",
    attrs = INDEX_ATTRS,
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
