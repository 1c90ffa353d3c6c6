"""torch_extension: an importable Python package of ops for PyTorch."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN")
load("//rules/private:cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "cc_settings", "compile_unit", "coverage_info", "kernel_optimisation")
load("//rules/private:providers.bzl", "LibrariesInfo", "OpInfo")
load("//rules/private:sharding.bzl", "SHARDING_ATTRS", "shard_count")
load("//rules/private/extension:host_ascend.bzl", "ASCEND_ATTRS", "aclnn_entries", "ascend_soname")
load("//rules/private/extension:package.bzl", "PACKAGE_ATTRS", "STARTUP_ATTRS", "carried_libraries", "complete_package")
load("//rules/private/extension:visible_headers.bzl", "visible_headers")
load("//rules/private/extension:wheel.bzl", "PackageInfo")
load("//rules/private/pyboost:aggregate.bzl", "check_ops", "read_all_ops")
load("//rules/private/pyboost:compile.bzl", "BuildInfo", "HOOK_ATTRS", "compile_hook", "compile_layer")
load("//rules/private/pyboost:generate.bzl", "GENERATOR_ATTRS", "generated_ops")
load("//rules/private/pyboost:layout.bzl", "RELEASES")
load("//rules/private/pyboost:selection.bzl", "rule_overrides", "select_ops")
load("//rules/private/pyboost:templates.bzl", "templates_for")

visibility("//...")

_RELEASE = RELEASES["torch"]
_SOURCE_EXTENSIONS = ["cc", "cpp", "cxx"]
_HEADER_EXTENSIONS = ["h", "hh", "hpp", "inc"]

# Namespaces that torch.ops has already.
_TAKEN_NAMES = ["aten", "c10d", "higher_order", "inductor", "npu", "prim", "prims", "quantized", "torch"]

_LAUNCHER = """\
#!/bin/sh
# Runs the Python that has PyTorch, with the package importable, in the folder that `bazel run` was called from.
runfiles=$(cd "${{RUNFILES_DIR:-$0.runfiles}}/{workspace}" && pwd) || exit
export PYTHONPATH="$runfiles/{parent}${{PYTHONPATH:+:$PYTHONPATH}}"
cd "${{BUILD_WORKING_DIRECTORY:-.}}" && exec "$runfiles/{python}" "$@"
"""

def _if_ascend(classes):
    return Label("//extension/torch:ascend") if "ascend" in classes else None

def _check_attributes(ctx):
    name = ctx.label.name
    if not name.replace("_", "a").isalnum() or name[0].isdigit() or name in _TAKEN_NAMES:
        fail("this names a Python package and a new namespace of torch.ops, so it must be an identifier that PyTorch does not use", attr = "name")
    for backend in ctx.attr.classes:
        if backend not in ["ascend", "cpu"]:
            fail("PyTorch extensions run on `cpu` and `ascend`, and not on '{}'".format(backend), attr = "classes")
    if ctx.attr.shards < 0:
        fail("it cannot be negative", attr = "shards")

def _python_file(ctx, selection):
    """Also gives an empty file, which exists only if the ops suit PyTorch."""
    files = [ctx.actions.declare_file(ctx.label.name + path) for path in ["/__init__.py", ".opgen/suits_pytorch"]]
    read_all_ops(
        ctx,
        selection,
        _RELEASE.actions + ":PACKAGE",
        templates = templates_for(ctx, _RELEASE, "python", rule_overrides(ctx)),
        docs = depset(transitive = [library[OpInfo].transitive_docs for library in ctx.attr.ops]),
        outputs = files,
        mnemonic = "OpgenPackage",
        progress_message = "Generating the Python of %{label}",
    )
    return files

def _compile_sources(ctx, build):
    """Each sees the headers of just the ops that it includes."""
    sources = [file for file in ctx.files.srcs if file.extension in _SOURCE_EXTENSIONS]
    headers = [file for file in ctx.files.srcs if file.extension in _HEADER_EXTENSIONS]
    of_deps = depset(transitive = [dep[CcInfo].compilation_context.headers for dep in ctx.attr.deps]).to_list()
    nearby = [file for file in of_deps if not file.is_directory and file.owner.workspace_name == ctx.label.workspace_name]
    generated = {"{}/{}.h".format(op.module, op.name): op.files["kernel_header"] for op in build.selection.all.values()}
    own = cc_common.create_compilation_context(headers = depset(headers))
    return [
        compile_unit(build.settings, ctx.label.name + "/" + source.short_path.removeprefix("../"), source, [visible, own] + build.contexts, build.copts)
        for source, visible in zip(sources, visible_headers(ctx, sources, headers + nearby, generated))
    ]

def _link(ctx, settings, objects, infos, flags):
    linked = cc_common.link(
        name = ctx.label.name + ".opgen/native",
        output_type = "dynamic_library",
        compilation_outputs = cc_common.merge_compilation_outputs(compilation_outputs = objects),
        linking_contexts = [info.linking_context for info in infos],
        user_link_flags = settings.linkopts + flags,
        **settings.tools
    ).library_to_link
    library = ctx.actions.declare_file(ctx.label.name + "/_native.so")
    ctx.actions.symlink(output = library, target_file = linked.resolved_symlink_dynamic_library or linked.dynamic_library)
    return library

def _torch_extension_impl(ctx):
    _check_attributes(ctx)
    ops = generated_ops(ctx, _RELEASE)
    selection = select_ops(ctx, _RELEASE, ops, [])
    hooks = [hook for of_op in selection.hooks.values() for hook in of_op]
    python, checked = _python_file(ctx, selection)

    settings = cc_settings(ctx)
    users = [hook.cc_info for hook in hooks] + [dep[CcInfo] for dep in ctx.attr.deps]
    build = BuildInfo(
        settings = settings,
        selection = selection,
        folder = ctx.label.name + ".opgen",
        shards = shard_count(ctx, ctx.attr.shards),
        # An op that does not suit gets its located error before the compiler has anything to say of it.
        contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps + [ctx.attr._support]] +
                   [cc_common.create_compilation_context(headers = depset([checked]))],
        copts = ["-fPIC", "-fvisibility=hidden"] + kernel_optimisation(ctx, settings),
        precompiled = {},
    )
    objects = compile_layer(ctx, build, _RELEASE.layers["common"], ops.values()) + _compile_sources(ctx, build)
    objects += [object for hook in hooks for object in compile_hook(ctx, build, hook)]
    carried = carried_libraries(ctx, users)
    adapter = (ctx.attr._ascend or ctx.attr._support)[CcInfo]
    library = _link(ctx, settings, objects, users + [adapter], carried.linkopts + (["-Wl,-soname," + ascend_soname(ctx)] if ctx.attr._ascend else []))
    files = complete_package(ctx, [python, library], carried, ctx.file._internals)

    launcher = ctx.actions.declare_file(ctx.label.name + ".python")
    ctx.actions.write(launcher, is_executable = True, content = _LAUNCHER.format(
        workspace = ctx.workspace_name,
        parent = python.short_path.removesuffix(ctx.label.name + "/__init__.py"),
        python = ctx.file._python.short_path,
    ))
    runfiles = ctx.runfiles(files.values() + [ctx.file._python])
    return [
        DefaultInfo(
            files = depset(files.values()),
            executable = launcher,
            runfiles = runfiles.merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps]),
        ),
        PackageInfo(name = ctx.label.name, files = files, version = ctx.attr.version, requires = ["torch>=2.10"] + ctx.attr.requires),
        aclnn_entries(ctx, selection, []),
        coverage_info(ctx, settings, sources = ["srcs"], dependencies = ["deps", "ops"]),
        OutputGroupInfo(
            generated_sources = depset([python] + [file for op in ops.values() for file in op.files.values()]),
            _validation = check_ops(ctx, selection).between_ops,
        ),
    ]

torch_extension = rule(
    _torch_extension_impl,
    doc = """Builds ops into a Python package for [PyTorch](../package/pytorch.md) 2.10 or later, named after the target.

`bazel run` on it starts the Python that `OPGEN_TORCH_PYTHON` names, with the package importable, and `<name>.wheel`
builds a wheel of it. Building needs no PyTorch, and downloads none.

```starlark
torch_extension(name = "my_ops", ops = [":ops"], srcs = ["axpy.cc"], backward = "backward.py")
```""",
    attrs = GENERATOR_ATTRS | HOOK_ATTRS | SHARDING_ATTRS | CC_ATTRS | PACKAGE_ATTRS | STARTUP_ATTRS | {
        "classes": attr.string_list(
            doc = """With `ascend`, the ops also take `npu` tensors, and `<name>.host_ascend` runs Python over the
[stand-in for CANN](../pyboost/ascend.md). They run on the CPU in any case.""",
        ),
        "deps": attr.label_list(doc = "C++ libraries that `srcs` use.", providers = [CcInfo]),
        "ops": attr.label_list(doc = "The `op_library` targets to build.", providers = [OpInfo, LibrariesInfo], mandatory = True, allow_empty = False),
        "requires": attr.string_list(doc = "What the wheel requires besides PyTorch, such as `scipy>=1.10`."),
        "shards": attr.int(doc = "The number of translation units for the generated code, or 0 for one per op.", default = 1),
        "srcs": attr.label_list(
            doc = "The hand-written C++ sources and headers. Each source is compiled on its own.",
            allow_files = ["." + extension for extension in _SOURCE_EXTENSIONS + _HEADER_EXTENSIONS],
        ),
        "_ascend": attr.label(default = _if_ascend, providers = [CcInfo]),
        "_entries_template": ASCEND_ATTRS["_entries_template"],
        "_internals": attr.label(default = "//extension/torch:internals.py", allow_single_file = True),
        "_python": attr.label(default = "@opgen_torch//:python", allow_single_file = True),
        "_python_support": attr.label(default = "//extension/torch:python_support"),
        "_release": attr.label(default = "@opgen_torch//:python", allow_single_file = True),
        "_support": attr.label(default = "//extension/torch:support", providers = [CcInfo]),
    },
    executable = True,
    fragments = ["cpp"],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
