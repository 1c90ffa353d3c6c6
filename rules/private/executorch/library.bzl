"""executorch_cc_library: wrappers and registration for ExecuTorch kernels, compiled one input file at a time."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN", "opgen_args", "run_opgen")
load("//rules/private:cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "archive", "cc_settings", "compile_unit", "coverage_info", "output_folder", "public_context")
load(":generate.bzl", "INDEX_ATTRS", "generate_library")

visibility("//...")

_KernelKeysInfo = provider("What a library and its dependencies register.", fields = {"files": "A depset of keys.json."})

_HEADERS = ["h", "hh", "hpp", "inc"]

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
    files = generate_library(ctx)
    inherited = [dep[_KernelKeysInfo].files for dep in ctx.attr.deps if _KernelKeysInfo in dep]
    keys = depset([files.keys], transitive = inherited, order = "postorder")

    settings = cc_settings(ctx)
    runtime = ctx.attr.runtime[CcInfo]
    libraries = [dep[CcInfo] for dep in ctx.attr.deps] + [runtime]
    headers = [files.header] + files.part_headers
    public = public_context(
        settings,
        generated = headers,
        runtime = runtime.compilation_context,
        contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps],
    )

    objects = [compile_unit(settings, ctx.label.name, files.source, [runtime.compilation_context])]
    for header, source in zip(files.part_headers, files.part_sources):
        own = cc_common.create_compilation_context(headers = depset([header]))
        objects.append(compile_unit(settings, ctx.label.name + "/parts", source, [own, runtime.compilation_context]))
    variants = [file for file in files.selection_headers if file.basename == "selected_op_variants.h"]
    private = cc_common.create_compilation_context(
        headers = depset([file for file in ctx.files.kernels if file.extension in _HEADERS] + variants),
        quote_includes = depset([output_folder(ctx, ctx.label.name)] if variants else []),
    )
    for n, source in enumerate(ctx.files.kernels):
        if source.extension not in _HEADERS:
            objects.append(compile_unit(settings, "{}/kernels_{}".format(ctx.label.name, n), source, [private, public]))

    # Nothing refers to a static initialiser, so only linking the whole library keeps it.
    linking_contexts = [library.linking_context for library in libraries]
    archived = archive(settings, ctx.label.name, objects, linking_contexts, not ctx.attr.register_function)
    return [
        DefaultInfo(
            files = depset(archived.files),
            runfiles = ctx.runfiles().merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps + [ctx.attr.runtime]]),
        ),
        coverage_info(ctx, settings, sources = ["kernels"], dependencies = ["deps"]),
        CcInfo(compilation_context = public, linking_context = archived.linking_context),
        _KernelKeysInfo(files = keys),
        OutputGroupInfo(
            generated_sources = depset(headers + [files.source] + files.part_sources + files.selection_headers),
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
    attrs = INDEX_ATTRS | CC_ATTRS | {
        "deps": attr.label_list(
            doc = "C++ libraries, and other `executorch_cc_library` targets. No op and key may occur twice among them.",
            providers = [CcInfo],
        ),
        "exception_boundary": attr.bool(doc = "Whether a wrapper catches what its kernel throws, logs it, and fails the call."),
        "kernels": attr.label_list(doc = "C++ sources and private headers that define the kernels.", allow_files = [".cc", ".cpp", ".cxx"] + ["." + e for e in _HEADERS]),
        "register_function": attr.string(
            doc = "The name of a function to generate, such as `app::register_kernels`. Without it, kernels register at start-up.",
        ),
        "runtime": attr.label(
            doc = "ExecuTorch's headers and library. The default takes them from the 1.5.1 wheel.",
            default = "@opgen_executorch//:runtime",
            providers = [CcInfo],
        ),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
