"""The actions that read ExecuTorch's kernel files. Each reads them all, as a later one may override an earlier."""

load("//rules/private:actions.bzl", "DIAGNOSTIC_ATTRS", "TEMPLATE_ATTRS", "TOOL_ATTRS", "add_diagnostic_flags", "add_templates", "opgen_args", "run_opgen")

visibility("//...")

_ALL = ["*"]

# Which kernels there are, and which of them are kept.
INDEX_ATTRS = TOOL_ATTRS | DIAGNOSTIC_ATTRS | TEMPLATE_ATTRS | {
    "dtypes": attr.string_list(doc = "Keeps just the keys whose dtypes are all among these, and every fallback.", default = _ALL),
    "native_functions": attr.label(doc = "PyTorch's `native_functions.yaml`, which `op:` entries need.", allow_single_file = [".yaml", ".yml"]),
    "only": attr.string_list(doc = "Keeps just these ops, such as `aten::add.out`. `[]` keeps none.", default = _ALL),
    "only_from": attr.label(
        doc = """Keeps just the kernels that a `.pte` model or a `selected_operators.yaml` needs, or all of those in a
`filegroup`. Adds to `only`.""",
        allow_files = True,
    ),
    "override": attr.bool(doc = "Whether a later file of `srcs` may replace the kernel of the same op and key."),
    "srcs": attr.label_list(doc = "Files of `func:` and `op:` entries.", allow_files = [".yaml", ".yml"]),
    "_templates": attr.label(default = "//templates:executorch"),
}

def _declare(ctx, path):
    return ctx.actions.declare_file(ctx.label.name + "/" + path)

def _kernel_files(ctx):
    return [src for src in ctx.files.srcs if src not in ctx.files.native_functions + ctx.files.only_from]

def _declare_selection_headers(ctx):
    if ctx.attr.only_from and not ctx.files.only_from:
        fail("{} has no files".format(ctx.attr.only_from.label), attr = "only_from")
    if not ctx.attr.only_from and ctx.attr.only == _ALL and ctx.attr.dtypes == _ALL:
        return []
    return [_declare(ctx, path) for path in ["selected_op_variants.h", "executorch/runtime/kernel/selected_max_kernel_num.h"]]

def _index_args(ctx, command, header):
    args = opgen_args(ctx, "executorch.actions:" + command)
    add_diagnostic_flags(args, ctx.attr)
    add_templates(args, ctx.files._templates, ctx.files.templates)
    args.add(header, format = "--header=%s")
    args.add("--override" if ctx.attr.override else "--nooverride")
    args.add_all(ctx.files.native_functions, format_each = "--native_functions=%s")
    args.add_all(ctx.files.only_from, format_each = "--only_from=%s")
    for flag, selection in [("only", ctx.attr.only), ("dtypes", ctx.attr.dtypes)]:
        if selection != _ALL:
            args.add("--{}={}".format(flag, ",".join(selection)))
    return args

def _run(ctx, what, args, outputs):
    run_opgen(
        ctx,
        mnemonic = "OpgenExecuTorch",
        progress_message = "Generating the " + what + " of %{label}",
        args = args,
        inputs = ctx.files.srcs + ctx.files.native_functions + ctx.files.only_from + ctx.files._templates + ctx.files.templates,
        outputs = outputs,
    )

def _part_names(srcs):
    """As in tools/opgen/executorch/target.py: the file's stem, numbered if an earlier path has taken it."""
    names = {}
    for src in sorted(srcs, key = lambda src: src.short_path):
        letters = [c if c in "abcdefghijklmnopqrstuvwxyz0123456789" else " " for c in src.basename.partition(".")[0].lower().elems()]
        stem = "_".join([word for word in "".join(letters).split(" ") if word]) or "part"
        for number in range(1, len(srcs) + 1):
            name = stem if number == 1 else "{}_{}".format(stem, number)
            if name not in names:
                names[name] = src
                break
    return {src: name for name, src in names.items()}

def generate_library(ctx):
    """Generates the declarations, the wrappers and their registration.

    Args:
      ctx: The context of an executorch_cc_library.

    Returns:
      A struct of Files. `selection_headers` is empty if nothing is selected.
    """
    srcs = _kernel_files(ctx)
    names = _part_names(srcs)
    files = struct(
        header = _declare(ctx, "kernels.h"),
        source = _declare(ctx, "kernels.cc"),
        keys = _declare(ctx, "keys.json"),
        part_headers = [_declare(ctx, "parts/{}.h".format(name)) for name in names.values()],
        part_sources = [_declare(ctx, "parts/{}.cc".format(name)) for name in names.values()],
        selection_headers = _declare_selection_headers(ctx),
    )
    args = _index_args(ctx, "GENERATE", files.header)
    args.add(ctx.label, format = "--label=%s")
    if ctx.attr.register_function:
        args.add(ctx.attr.register_function, format = "--register_function=%s")
    args.add("--exception_boundary" if ctx.attr.exception_boundary else "--noexception_boundary")
    args.add("--")
    for src in srcs:
        args.add(src).add(names[src])
    outputs = [files.header, files.source, files.keys] + files.part_headers + files.part_sources
    _run(ctx, "kernel wrappers", args, outputs + files.selection_headers)
    return files

def generate_selection_headers(ctx):
    """Generates those alone.

    Args:
      ctx: The context of a rule with INDEX_ATTRS.

    Returns:
      A list of Files.
    """
    headers = _declare_selection_headers(ctx)
    if not headers:
        fail("set at least one of `only_from`, `only` and `dtypes`")
    _run(ctx, "selection headers", _index_args(ctx, "SELECTION_HEADERS", headers[0]).add_all("--", _kernel_files(ctx)), headers)
    return headers
