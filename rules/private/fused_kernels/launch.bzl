"""fused_kernel_library: a fused kernel's launch metadata, and the header that applies it."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:actions.bzl", "DIAGNOSTIC_ATTRS", "OPGEN_TOOLCHAIN", "TEMPLATE_ATTRS", "TOOL_ATTRS", "add_diagnostic_flags", "add_templates", "opgen_args", "run_opgen")
load("//rules/private:cc.bzl", "OPTIONAL_CC_TOOLCHAINS", "cc_settings", "has_compiler", "public_context")

visibility("//...")

def _fused_kernel_library_impl(ctx):
    header = ctx.actions.declare_file(ctx.label.name + "/launch.h")
    metadata = [ctx.actions.declare_file(ctx.label.name + "/meta.json")] if ctx.file.meta else []
    reports = [ctx.actions.declare_file(ctx.label.name + "/support.json")] if ctx.file.op_table else []

    args = opgen_args(ctx, "fused_kernels.command:COMMAND")
    add_diagnostic_flags(args, ctx.attr)
    add_templates(args, ctx.files._templates, ctx.files.templates)
    args.add(ctx.file.desc, format = "--desc=%s")
    args.add_all(ctx.files.meta, format_each = "--meta=%s")
    args.add_all(ctx.files.op_table, format_each = "--op_table=%s")
    args.add(header, format = "--header=%s")
    args.add_all(metadata, format_each = "--meta_out=%s")
    args.add_all(reports, format_each = "--support_out=%s")
    run_opgen(
        ctx,
        mnemonic = "OpgenFusedKernel",
        progress_message = "Generating the launch metadata of %{label}",
        args = args,
        inputs = [ctx.file.desc] + ctx.files.meta + ctx.files.op_table + ctx.files._templates + ctx.files.templates,
        outputs = [header] + metadata + reports,
    )
    return [
        DefaultInfo(files = depset(metadata + reports)),
        CcInfo(compilation_context = public_context(cc_settings(ctx), generated = [header])) if has_compiler(ctx) else CcInfo(),
        OutputGroupInfo(generated_sources = depset([header])),
    ]

fused_kernel_library = rule(
    _fused_kernel_library_impl,
    doc = """Rewrites a compiled fused kernel's metadata in terms of the tensors that the framework passes.

With a `meta` it builds `<name>/meta.json`, and with an `op_table` `<name>/support.json`. C++ targets that depend on it
get the header `<package>/<name>/launch.h`. The kernel comes from a vendor's toolkit, or from `fused_kernel_cc_library`.

```starlark
fused_kernel_library(name = "sgd_step", desc = "sgd_step.info", meta = "sgd_step_meta.json")
```""",
    attrs = TOOL_ATTRS | DIAGNOSTIC_ATTRS | TEMPLATE_ATTRS | {
        "desc": attr.label(doc = "The graph compiler's description of the kernel.", allow_single_file = [".info", ".json"], mandatory = True),
        "meta": attr.label(doc = "The metadata that the kernel's compiler wrote. A host kernel has none.", allow_single_file = [".json"]),
        "op_table": attr.label(doc = "Maps each op that the kernel's compiler takes to its `kernel_name`.", allow_single_file = [".json"]),
        "_templates": attr.label(default = "//templates:fused-kernels"),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = [OPGEN_TOOLCHAIN] + OPTIONAL_CC_TOOLCHAINS,
)
