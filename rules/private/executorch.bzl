"""executorch_cc_library: wrappers and registration for ExecuTorch kernels, compiled one input file at a time."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":actions.bzl", "DIAGNOSTIC_ATTRS", "OPGEN_TOOLCHAIN", "TEMPLATE_ATTRS", "TOOL_ATTRS", "add_diagnostic_flags", "add_templates", "opgen_args", "run_opgen")
load(":cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "archive", "cc_settings", "compile_unit")

visibility("//...")

_KernelKeysInfo = provider("What a library and its dependencies register.", fields = {"files": "A depset of keys.json."})

_ALL = ["*"]
_HEADERS = ["h", "hh", "hpp", "inc"]

def _part_names(srcs):
    """As in tools/opgen/executorch/target.py: the file's stem, numbered if it is taken."""
    names = []
    for src in srcs:
        letters = [c if c in "abcdefghijklmnopqrstuvwxyz0123456789" else " " for c in src.basename.partition(".")[0].lower().elems()]
        stem = "_".join([word for word in "".join(letters).split(" ") if word]) or "part"
        candidates = [stem] + ["{}_{}".format(stem, n + 2) for n in range(len(names))]
        names.append([name for name in candidates if name not in names][0])
    return names

def _generate(ctx):
    """One action reads every file, because a later one may take a key from an earlier one."""

    def declare(path):
        return ctx.actions.declare_file(ctx.label.name + "/" + path)

    srcs = [src for src in ctx.files.srcs if src not in ctx.files.native_functions]
    names = _part_names(srcs)
    files = struct(
        header = declare("kernels.h"),
        source = declare("kernels.cc"),
        keys = declare("keys.json"),
        part_headers = [declare("parts/{}.h".format(name)) for name in names],
        part_sources = [declare("parts/{}.cc".format(name)) for name in names],
    )
    args = opgen_args(ctx, "executorch.actions:GENERATE")
    add_diagnostic_flags(args, ctx.attr)
    add_templates(args, ctx.files._templates, ctx.files.templates)
    args.add(files.header, format = "--header=%s")
    args.add(ctx.label, format = "--label=%s")
    args.add(ctx.attr.register_function, format = "--register_function=%s")
    args.add("--override" if ctx.attr.override else "--nooverride")
    args.add_all(ctx.files.native_functions, format_each = "--native_functions=%s")
    for flag, selection in [("only", ctx.attr.only), ("dtypes", ctx.attr.dtypes)]:
        if selection != _ALL:
            args.add("--{}={}".format(flag, ",".join(selection)))
    args.add("--")
    for src, name in zip(srcs, names):
        args.add(src).add(name)
    run_opgen(
        ctx,
        mnemonic = "OpgenExecuTorch",
        progress_message = "Generating the kernel wrappers of %{label}",
        args = args,
        inputs = srcs + ctx.files.native_functions + ctx.files._templates + ctx.files.templates,
        outputs = [files.header, files.source, files.keys] + files.part_headers + files.part_sources,
    )
    return files

def _validate(ctx, keys):
    passed = ctx.actions.declare_file(ctx.label.name + "/validated")
    args = opgen_args(ctx, "executorch.actions:VALIDATE")
    args.add(passed, format = "--passed=%s")
    args.add_all("--", keys)
    run_opgen(
        ctx,
        mnemonic = "OpgenValidate",
        progress_message = "Checking the kernels of %{label} against those of its dependencies",
        args = args,
        inputs = keys,
        outputs = [passed],
    )
    return passed

def _executorch_cc_library_impl(ctx):
    files = _generate(ctx)
    inherited = [dep[_KernelKeysInfo].files for dep in ctx.attr.deps if _KernelKeysInfo in dep]
    keys = depset([files.keys], transitive = inherited, order = "postorder")

    settings = cc_settings(ctx)
    runtime = ctx.attr.runtime[CcInfo]
    libraries = [dep[CcInfo] for dep in ctx.attr.deps] + [runtime]
    headers = [files.header] + files.part_headers
    public = cc_common.compile(
        name = ctx.label.name,
        public_hdrs = headers,
        compilation_contexts = [library.compilation_context for library in libraries] + [settings.context],
        **settings.tools
    )[0]

    objects = [compile_unit(settings, ctx.label.name, files.source, [runtime.compilation_context])]
    for header, source in zip(files.part_headers, files.part_sources):
        own = cc_common.create_compilation_context(headers = depset([header]))
        objects.append(compile_unit(settings, ctx.label.name + "/parts", source, [own, runtime.compilation_context]))
    private = cc_common.create_compilation_context(headers = depset([file for file in ctx.files.kernels if file.extension in _HEADERS]))
    for n, source in enumerate(ctx.files.kernels):
        if source.extension not in _HEADERS:
            objects.append(compile_unit(settings, "{}/kernels_{}".format(ctx.label.name, n), source, [private, public]))

    # Nothing refers to a static initialiser, so only linking the whole library keeps it.
    linking_contexts = [library.linking_context for library in libraries]
    archived = archive(settings, ctx.label.name, objects, linking_contexts, not ctx.attr.register_function)
    return [
        DefaultInfo(files = depset(archived.files)),
        CcInfo(compilation_context = public, linking_context = archived.linking_context),
        _KernelKeysInfo(files = keys),
        OutputGroupInfo(
            generated_sources = depset(headers + [files.source] + files.part_sources),
            _validation = depset([_validate(ctx, keys)] if inherited else []),
        ),
    ]

executorch_cc_library = rule(
    _executorch_cc_library_impl,
    doc = """Generates and compiles the unboxing wrappers of ExecuTorch kernels, and registers them.

The header `<package>/<name>/kernels.h` declares the kernels.

```starlark
executorch_cc_library(name = "ops", srcs = ["functions.yaml"], kernels = ["kernels.cc"])
```""",
    attrs = TOOL_ATTRS | DIAGNOSTIC_ATTRS | TEMPLATE_ATTRS | CC_ATTRS | {
        "deps": attr.label_list(
            doc = "C++ libraries, and other `executorch_cc_library` targets. No op and key may occur twice among them.",
            providers = [CcInfo],
        ),
        "dtypes": attr.string_list(doc = "Keeps just the keys whose dtypes are all among these, and every fallback.", default = _ALL),
        "kernels": attr.label_list(doc = "C++ sources and private headers that define the kernels.", allow_files = [".cc", ".cpp", ".cxx"] + ["." + e for e in _HEADERS]),
        "native_functions": attr.label(doc = "PyTorch's `native_functions.yaml`, which `op:` entries need.", allow_single_file = [".yaml", ".yml"]),
        "only": attr.string_list(doc = "Keeps just these ops, such as `aten::add.out`. May be empty.", default = _ALL),
        "override": attr.bool(doc = "Whether a later file of `srcs` may replace the kernel of the same op and key."),
        "register_function": attr.string(
            doc = "The name of a function to generate, such as `app::register_kernels`. Without it, kernels register at start-up.",
        ),
        "runtime": attr.label(
            doc = "ExecuTorch's headers and library. The default takes them from the 1.5.1 wheel.",
            default = "@opgen_executorch//:runtime",
            providers = [CcInfo],
        ),
        "srcs": attr.label_list(doc = "Files of `func:` and `op:` entries.", allow_files = [".yaml", ".yml"]),
        "_templates": attr.label(default = "//templates:executorch"),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
