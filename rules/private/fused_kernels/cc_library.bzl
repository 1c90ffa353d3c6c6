"""fused_kernel_cc_library: compiles descriptions of fused kernels, with one generation and one compile for each."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:actions.bzl", "DIAGNOSTIC_ATTRS", "OPGEN_TOOLCHAIN", "TEMPLATE_ATTRS", "TOOL_ATTRS", "add_diagnostic_flags", "add_templates", "opgen_args", "run_opgen")
load("//rules/private:cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "archive", "cc_settings", "compile_unit", "kernel_optimisation", "output_folder", "public_context")

visibility("//...")

_SUPPORT = ["platform.h", "elements.h", "halves.h", "arithmetic.h", "series.h", "blocks.h", "threads.h", "runtime.h"]

def _generate(ctx, command, inputs, outputs, tuning = [], **naming):
    args = opgen_args(ctx, "fused_kernels.target:" + command)
    add_diagnostic_flags(args, ctx.attr)
    add_templates(args, ctx.files._templates, ctx.files.templates)
    args.add_all(tuning, format_each = "--tuning=%s")
    args.add_all("--", inputs + outputs)
    run_opgen(ctx, args = args, inputs = inputs + tuning + ctx.files._templates + ctx.files.templates, outputs = outputs, **naming)

def _support(ctx):
    """The headers that every kernel includes. They do not depend on the descriptions."""
    root = ctx.label.name + ".opgen"
    headers = [ctx.actions.declare_file("{}/opgen/fused_internal/{}".format(root, name)) for name in _SUPPORT]
    _generate(ctx, "SUPPORT", [], headers, mnemonic = "OpgenFusedSupport", progress_message = "Generating the support headers of %{label}")
    return cc_common.create_compilation_context(headers = depset(headers), quote_includes = depset([output_folder(ctx, root)]))

def _by_stem(descriptions):
    found = {}
    for file in descriptions:
        stem = file.basename.removesuffix("." + file.extension)
        if found.setdefault(stem, file) != file:
            fail("{} and {} would both make {}.h; rename one".format(found[stem].short_path, file.short_path, stem), attr = "srcs")
    return found

def _threads(ctx):
    """Before glibc 2.34 they are a library of their own."""
    flags = cc_common.create_linker_input(owner = ctx.label, user_link_flags = depset(["-pthread"]))
    return cc_common.create_linking_context(linker_inputs = depset([flags]))

def _fused_kernel_cc_library_impl(ctx):
    settings, support = cc_settings(ctx), _support(ctx)
    sources, headers, objects = [], [], []
    for stem, description in _by_stem(ctx.files.srcs).items():
        source, header = [ctx.actions.declare_file("{}/{}.{}".format(ctx.label.name, stem, kind)) for kind in ["cc", "h"]]
        _generate(ctx, "KERNEL", [description], [source, header], ctx.files.tuning, mnemonic = "OpgenFusedSource", progress_message = "Generating %{output}")
        sources.append(source)
        headers.append(header)
        objects.append(compile_unit(settings, ctx.label.name, source, [support], kernel_optimisation(ctx, settings)))

    threads = _threads(ctx)
    archived = archive(settings, ctx.label.name, objects, [threads], False)
    shared = cc_common.link(
        name = ctx.label.name,
        output_type = "dynamic_library",
        compilation_outputs = cc_common.merge_compilation_outputs(compilation_outputs = objects),
        linking_contexts = [threads],
        user_link_flags = settings.linkopts,
        **settings.tools
    ).library_to_link
    library = shared.resolved_symlink_dynamic_library or shared.dynamic_library
    return [
        DefaultInfo(files = depset([library])),
        CcInfo(compilation_context = public_context(settings, generated = headers), linking_context = archived.linking_context),
        OutputGroupInfo(archive = depset(archived.files), generated_sources = depset(sources + headers, transitive = [support.headers])),
    ]

fused_kernel_cc_library = rule(
    _fused_kernel_cc_library_impl,
    doc = """Compiles descriptions of fused kernels into kernels for the host.

It builds the shared library `lib<name>.so`, which MindSpore's `ops.Custom` loads. C++ targets that depend on it link
the kernels statically, and get the header `<package>/<name>/x.h` for the description `x.info`. Kernels are optimised
unless you ask for `-c dbg` or another `-O`.

```starlark
fused_kernel_cc_library(name = "kernels", srcs = glob(["*.info"]))
```""",
    attrs = TOOL_ATTRS | DIAGNOSTIC_ATTRS | TEMPLATE_ATTRS | CC_ATTRS | {
        "srcs": attr.label_list(doc = "The descriptions, one kernel in each.", allow_files = [".info", ".json"], allow_empty = False, mandatory = True),
        "tuning": attr.label(doc = "What `opgen tune` wrote. A change to one entry compiles one kernel.", allow_single_file = True),
        "_templates": attr.label(default = "//templates:fused-kernels"),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
