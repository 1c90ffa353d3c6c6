"""paddle_cc_library: splits Paddle's large files by op, so that an edit rebuilds one shard."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":actions.bzl", "DIAGNOSTIC_ATTRS", "OPGEN_TOOLCHAIN", "TEMPLATE_ATTRS", "TOOL_ATTRS", "add_diagnostic_flags", "add_templates", "opgen_args", "run_opgen")
load(":cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "archive", "cc_settings", "compile_unit", "coverage_info", "public_context")
load(":nearby.bzl", "NEARBY_ATTRS", "nearby_tables")

visibility("//...")

def _split(ctx):
    """Declares the one action that reads the YAML. A slice changes only if the code made from it does."""
    folder = ctx.label.name + ".opgen/"
    slices = struct(
        members = ctx.actions.declare_file(folder + "members.json"),
        attributes = ctx.actions.declare_file(folder + "attributes.json"),
        methods = [ctx.actions.declare_file("{}methods_{}.json".format(folder, n)) for n in range(ctx.attr.shards)],
    )
    nearby = nearby_tables(ctx)
    args = opgen_args(ctx, "paddle.actions:SPLIT")
    add_diagnostic_flags(args, ctx.attr)
    args.add(slices.members, format = "--members=%s")
    args.add(slices.attributes, format = "--attributes=%s")
    args.add_all(slices.methods, format_each = "--methods=%s")
    args.add_all(ctx.files.compat, format_each = "--compat=%s")
    args.add_all(nearby, format_each = "--nearby=%s")
    args.add_all("--", ctx.files.srcs)
    run_opgen(
        ctx,
        mnemonic = "OpgenSplit",
        progress_message = "Reading the ops of %{label}",
        args = args,
        inputs = ctx.files.srcs + ctx.files.compat + nearby,
        outputs = [slices.members, slices.attributes] + slices.methods,
    )
    return slices

def _generate(ctx, kind, slice, extension, includes = []):
    output = ctx.actions.declare_file("{}/{}{}".format(ctx.label.name, slice.basename.removesuffix(".json"), extension))
    args = opgen_args(ctx, "paddle.actions:GENERATE")
    add_templates(args, ctx.files._templates, ctx.files.templates)
    args.add_all(includes, format_each = "--include=%s")
    args.add_all("--", [kind, slice, output])
    run_opgen(
        ctx,
        mnemonic = "OpgenPaddle",
        progress_message = "Generating %{output}",
        args = args,
        inputs = [slice] + ctx.files._templates + ctx.files.templates,
        outputs = [output],
    )
    return output

def _include_path(header):
    """The path within the header's repository."""
    return header.short_path.split("/", 2)[2] if header.short_path.startswith("../") else header.short_path

def _paddle_cc_library_impl(ctx):
    if ctx.attr.shards < 1:
        fail("must be at least 1", attr = "shards")
    slices = _split(ctx)
    members = _generate(ctx, "members", slices.members, ".h")
    includes = [_include_path(header) for header in ctx.files.hdrs]
    shards = [_generate(ctx, "methods", slice, ".cc", includes) for slice in slices.methods]
    tables = [_generate(ctx, "attributes", slices.attributes, ".cc")] if ctx.attr.attribute_table else []

    settings = cc_settings(ctx)
    libraries = [target[CcInfo] for target in ctx.attr.deps + [ctx.attr.runtime]]
    contexts = [library.compilation_context for library in libraries]
    public = public_context(
        settings,
        generated = [members],
        written = ctx.files.hdrs,
        runtime = contexts[-1],
        contexts = contexts[:-1],
        quote_includes = [header.path.removesuffix(path).rstrip("/") or "." for header, path in zip(ctx.files.hdrs, includes)],
    )

    # members.h lists every class, so it stays out of the shards' cache keys unless `hdrs` may need it.
    objects = [compile_unit(settings, ctx.label.name, shard, [public] if ctx.files.hdrs else contexts) for shard in shards]
    objects += [compile_unit(settings, ctx.label.name, table, []) for table in tables]
    archived = archive(settings, ctx.label.name, objects, [library.linking_context for library in libraries], False)
    return [
        DefaultInfo(files = depset(archived.files)),
        CcInfo(compilation_context = public, linking_context = archived.linking_context),
        coverage_info(ctx, settings, sources = ["hdrs"], dependencies = ["deps"]),
        OutputGroupInfo(generated_sources = depset([members] + shards + tables)),
    ]

paddle_cc_library = rule(
    _paddle_cc_library_impl,
    doc = """Generates and compiles `CacheGradOpSymbolicShape` for PaddlePaddle ops, and their attribute table.

The header `<package>/<name>/members.h` has the member declarations for the classes of new ops.

```starlark
paddle_cc_library(name = "shape_caches", srcs = ["ops.yaml", "backward.yaml"], compat = "op_compat.yaml")
```""",
    attrs = TOOL_ATTRS | DIAGNOSTIC_ATTRS | TEMPLATE_ATTRS | CC_ATTRS | NEARBY_ATTRS | {
        "attribute_table": attr.bool(
            doc = "Whether to define `GetAllOpOriginalAttributes()`. A program has exactly one, and Paddle brings its own.",
            default = True,
        ),
        "compat": attr.label(
            doc = """Says which attributes may be tensors. The default is any `op_compat.yaml` that is in `srcs`, or that lies in
this package beside or above one of them.""",
            allow_single_file = [".yaml", ".yml"],
        ),
        "deps": attr.label_list(doc = "C++ libraries that `hdrs` need.", providers = [CcInfo]),
        "hdrs": attr.label_list(doc = "Headers that declare the classes of ops that Paddle lacks.", allow_files = [".h", ".hh", ".hpp"]),
        "runtime": attr.label(
            doc = "Paddle's headers. The default takes them from the 3.0.0 wheel.",
            default = "@opgen_paddle//:headers",
            providers = [CcInfo],
        ),
        "shards": attr.int(doc = "The number of files to spread the methods over, by a hash of the op's name.", default = 4),
        "srcs": attr.label_list(doc = "Files of `op` and `backward_op` entries.", allow_files = [".yaml", ".yml"], mandatory = True),
        "_templates": attr.label(default = "//templates:paddle"),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
