"""mindspore_extension: an importable Python package of ops for the real MindSpore."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN", "TEMPLATE_ATTRS")
load("//rules/private:cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "cc_settings", "compile_unit", "coverage_info", "kernel_optimisation")
load("//rules/private:providers.bzl", "LibrariesInfo", "OpInfo")
load("//rules/private:sharding.bzl", "SHARDING_ATTRS", "shard_count")
load("//rules/private/pyboost:aggregate.bzl", "aggregate", "check_ops", "read_all_ops")
load("//rules/private/pyboost:claims.bzl", "CLAIM_ATTRS", "compile_claims")
load("//rules/private/pyboost:compile.bzl", "BuildInfo", "HOOK_ATTRS", "compile_hook", "compile_layer")
load("//rules/private/pyboost:generate.bzl", "GENERATOR_ATTRS", "generated_ops")
load("//rules/private/pyboost:layout.bzl", "check_backends", "files_of")
load("//rules/private/pyboost:precompiling.bzl", "PYBOOST_PRECOMPILING_ATTRS", "for_heavy_runtime")
load("//rules/private/pyboost:runtime.bzl", "runtime_of")
load("//rules/private/pyboost:selection.bzl", "require_op", "rule_overrides", "select_ops")
load("//rules/private/pyboost:templates.bzl", "templates_for")
load(":host_ascend.bzl", "ASCEND_ATTRS", "aclnn_entries", "ascend_soname")
load(":package.bzl", "PACKAGE_ATTRS", "STARTUP_ATTRS", "carried_libraries", "complete_package")
load(":visible_headers.bzl", "visible_headers")
load(":wheel.bzl", "PackageInfo")

visibility("//...")

_SOURCE_EXTENSIONS = ["cc", "cpp", "cxx"]
_HEADER_EXTENSIONS = ["h", "hh", "hpp", "inc"]

# With MS_EXTENSION_NAME, a binding written for CustomOpBuilder compiles unchanged.
_COPTS = ["-fPIC", "-fvisibility=hidden", "-DMS_EXTENSION_NAME=_native"]

# A source may have Ascend code beside CPU code. The library for machines without CANN drops what it never calls.
_SPLIT_COPTS = ["-ffunction-sections", "-fdata-sections"]

_LAUNCHER = """\
#!/bin/sh
# Runs the Python that has MindSpore, with {name} importable, in the folder that `bazel run` was called from.
runfiles=$(cd "${{RUNFILES_DIR:-$0.runfiles}}/{workspace}" && pwd) || exit
export PYTHONPATH="$runfiles/{parent}${{PYTHONPATH:+:$PYTHONPATH}}"
cd "${{BUILD_WORKING_DIRECTORY:-.}}" && exec "$runfiles/{python}" "$@"
"""

def _naming_flags(ctx, ops):
    """Names only those of `ops` that are replaced, so that replacing one more op generates no other again."""
    replaced = [name for name in ctx.attr.replaces if name in ops]
    return (["--prefix=" + ctx.attr.prefix] if ctx.attr.prefix else []) + (["--replaces=" + ",".join(replaced)] if replaced else [])

def _python_files(ctx, selection):
    names = [file["path"].rpartition("/")[2] for file in selection.release.python_files.values()]
    outputs = [ctx.actions.declare_file(ctx.label.name + "/" + name) for name in names]
    read_all_ops(
        ctx,
        selection,
        selection.release.actions + ":PACKAGE",
        flags = _naming_flags(ctx, selection.all) + ["--built_for=" + ctx.file._release.basename],
        templates = templates_for(ctx, selection.release, "python", rule_overrides(ctx)),
        docs = depset(transitive = [library[OpInfo].transitive_docs for library in ctx.attr.ops]),
        outputs = outputs,
        mnemonic = "OpgenPackage",
        progress_message = "Generating the Python of %{label}",
    )
    return outputs

def _compile_sources(ctx, build):
    """Compiles `srcs`, each against the headers of just the ops that it includes."""
    sources = [file for file in ctx.files.srcs if file.extension in _SOURCE_EXTENSIONS]
    own_headers = [file for file in ctx.files.srcs if file.extension in _HEADER_EXTENSIONS]
    dep_headers = depset(transitive = [dep[CcInfo].compilation_context.headers for dep in ctx.attr.deps]).to_list()
    nearby = [file for file in dep_headers if not file.is_directory and file.owner.workspace_name == ctx.label.workspace_name]
    release = build.selection.release
    generated = {
        header.path.removeprefix("{}/{}/".format(op.root, release.op_includes[0])): header
        for op in build.selection.all.values()
        for header in files_of([op], release.hook_headers)
    }
    own = cc_common.create_compilation_context(headers = depset(own_headers))
    return [
        compile_unit(
            build.settings,
            "{}/{}".format(ctx.label.name, source.short_path.removeprefix("../").removesuffix("." + source.extension)),
            source,
            [visible, own] + build.contexts,
            kernel_optimisation(ctx, build.settings) + build.copts,
        )
        for source, visible in zip(sources, visible_headers(ctx, sources, own_headers + nearby, generated))
    ]

def _compile_classes(ctx, build, backend):
    """`classes` says where a built-in op is replaced, and without any that is on the CPU."""
    is_replaced_here = backend in (ctx.attr.classes or ["cpu"])
    ops = [op for op in build.selection.all.values() if is_replaced_here or op.name not in ctx.attr.replaces]

    # Only these have a class that derives from MindSpore's.
    heavy = ctx.attr.replaces + [hook.op for hooks in build.selection.hooks.values() for hook in hooks if backend in hook.backends]
    return compile_layer(ctx, build, build.selection.release.layers["backend"], ops, backend, lambda op: op.name in heavy)

def _compile(ctx, build, backends, hooks):
    objects = [object for backend in backends for object in _compile_classes(ctx, build, backend)]
    optimised = BuildInfo(
        settings = build.settings,
        selection = build.selection,
        folder = build.folder,
        contexts = build.contexts,
        copts = kernel_optimisation(ctx, build.settings) + build.copts,
        precompiled = {},
    )

    # A hook for some backends has their customize function, and any other has the op's kernel.
    return objects + [object for hook in hooks for object in compile_hook(ctx, build if hook.backends else optimised, hook)]

def _link(ctx, settings, name, objects, infos, flags, inputs = []):
    linked = cc_common.link(
        name = "{}.opgen/{}".format(ctx.label.name, name),
        output_type = "dynamic_library",
        compilation_outputs = cc_common.merge_compilation_outputs(compilation_outputs = objects),
        linking_contexts = [info.linking_context for info in infos],
        user_link_flags = settings.linkopts + flags,
        additional_inputs = inputs,
        **settings.tools
    ).library_to_link
    library = ctx.actions.declare_file("{}/_{}.so".format(ctx.label.name, name))
    ctx.actions.symlink(output = library, target_file = linked.resolved_symlink_dynamic_library or linked.dynamic_library)
    return library

def _libraries(ctx, build, backends, hooks, deps, linkopts):
    """One that loads anywhere and, for Ascend, a second that has all of the first and loads only where there is CANN."""
    ascend_hooks = [hook for hook in hooks if list(hook.backends) == ["ascend"]]
    other_hooks = [hook for hook in hooks if hook not in ascend_hooks]
    objects = compile_layer(ctx, build, build.selection.release.layers["common"], build.selection.all.values())
    objects += _compile(ctx, build, [backend for backend in backends if backend != "ascend"], other_hooks) + _compile_sources(ctx, build)

    # A pyboost_cc_library among the dependencies may have another op of the same name. A prefix keeps them apart.
    has_dependencies = ctx.attr.deps or any([hook.cc_info.linking_context.linker_inputs for hook in hooks])
    objects += [compile_claims(ctx, build)] if has_dependencies and not ctx.attr.prefix else []
    infos = [hook.cc_info for hook in other_hooks] + [dep[CcInfo] for dep in deps]
    if not ctx.attr._ascend:
        return [_link(ctx, build.settings, "native", objects, infos, linkopts)]
    script = ctx.file._without_cann
    return [
        _link(ctx, build.settings, "native", objects, infos, linkopts + ["-Wl,--gc-sections,--version-script=" + script.path], [script]),
        _link(
            ctx,
            build.settings,
            "native_ascend",
            objects + _compile(ctx, build, ["ascend"], ascend_hooks),
            [hook.cc_info for hook in ascend_hooks] + infos + [ctx.attr._ascend[CcInfo]],
            linkopts + ["-Wl,-soname," + ascend_soname(ctx)],
        ),
    ]

def _launcher(ctx, package_file):
    launcher = ctx.actions.declare_file(ctx.label.name + ".python")
    ctx.actions.write(launcher, is_executable = True, content = _LAUNCHER.format(
        name = ctx.label.name,
        workspace = ctx.workspace_name,
        parent = package_file.short_path.removesuffix("{}/{}".format(ctx.label.name, package_file.basename)),
        python = ctx.file._python.short_path,
    ))
    return launcher

def _mindspore_extension_impl(ctx):
    if not ctx.label.name.replace("_", "a").isalnum() or ctx.label.name[0].isdigit():
        fail("this is the name of a Python package and of a C++ namespace, so it must be an identifier", attr = "name")
    check_backends(ctx.attr.classes, "classes")
    if ctx.attr.shards < 0:
        fail("it cannot be negative", attr = "shards")

    runtime = runtime_of(ctx.attr._runtime)
    backends = depset(["cpu"] + ctx.attr.classes).to_list()
    ops = generated_ops(ctx, runtime.release, templates = ctx.files.templates, flags_of = lambda names: ["--prefer_tables"] + _naming_flags(ctx, names))
    for name in ctx.attr.replaces:
        require_op(ops, name, "`replaces`")
    selection = select_ops(ctx, runtime.release, ops, backends)
    hooks = [hook for of_op in selection.hooks.values() for hook in of_op]
    checks = check_ops(ctx, selection, runtime.wheel_index, _naming_flags(ctx, ops))

    deps = ctx.attr.deps + runtime.support
    ascend = [ctx.attr._ascend] if ctx.attr._ascend else []
    settings = cc_settings(ctx)
    contexts = [dep[CcInfo].compilation_context for dep in deps + ascend]
    copts = _COPTS + (_SPLIT_COPTS if ascend else [])
    carried = carried_libraries(ctx, [hook.cc_info for hook in hooks] + [dep[CcInfo] for dep in ctx.attr.deps])
    build = BuildInfo(
        settings = settings,
        selection = selection,
        lists = aggregate(ctx, selection, folder = ctx.label.name + ".opgen/shared"),
        folder = ctx.label.name + ".opgen",
        shards = shard_count(ctx, ctx.attr.shards),
        # A signature that differs gets its located error before the compiler has anything to say of it.
        contexts = contexts + [cc_common.create_compilation_context(headers = checks.against_wheel)],
        copts = copts,
        precompiled = for_heavy_runtime(ctx, settings, runtime, backends, contexts, copts = copts),
    )
    libraries = _libraries(ctx, build, backends, hooks, deps, carried.linkopts)
    python = _python_files(ctx, selection)
    files = complete_package(ctx, python + libraries, carried, runtime.python_internals)

    runfiles = ctx.runfiles(files.values() + [ctx.file._python])
    return [
        DefaultInfo(
            files = depset(files.values()),
            executable = _launcher(ctx, libraries[0]),
            runfiles = runfiles.merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps]),
        ),
        PackageInfo(name = ctx.label.name, files = files, version = ctx.attr.version, requires = runtime.requires + ctx.attr.requires),
        aclnn_entries(ctx, selection, _naming_flags(ctx, ops)),
        coverage_info(ctx, settings, sources = ["srcs"], dependencies = ["deps", "ops"]),
        OutputGroupInfo(
            generated_sources = depset(python + files_of(ops.values(), runtime.release.op_files.keys(), backends)),
            _validation = depset(transitive = [checks.between_ops, checks.against_wheel]),
        ),
    ]

mindspore_extension = rule(
    _mindspore_extension_impl,
    doc = """Builds ops into a Python package for MindSpore 2.8, 2.9 or 2.10, named after the target.

`bazel run` on it starts a Python in which both `mindspore` and the package can be imported, and `<name>.wheel`
builds a wheel of it. The first use [downloads MindSpore](../package/mindspore-2.10.md#which-mindspore).

```starlark
mindspore_extension(name = "my_ops", ops = [":ops"], srcs = ["axpy.cc"], backward = "backward.py")
```""",
    attrs = GENERATOR_ATTRS | HOOK_ATTRS | CLAIM_ATTRS | TEMPLATE_ATTRS | SHARDING_ATTRS | CC_ATTRS | ASCEND_ATTRS | PYBOOST_PRECOMPILING_ATTRS | PACKAGE_ATTRS | STARTUP_ATTRS | {
        "classes": attr.string_list(
            doc = """The backends, of `ascend`, `gpu` and `cpu`, to compile for. Ops run on the CPU in any case, but on Ascend
and GPU only if those are listed. With `ascend`, `<name>.host_ascend` runs Python over the [stand-in for CANN](../pyboost/ascend.md).""",
        ),
        "deps": attr.label_list(doc = "C++ libraries that `srcs` use.", providers = [CcInfo]),
        "ops": attr.label_list(doc = "The `op_library` targets to build.", providers = [OpInfo, LibrariesInfo], mandatory = True, allow_empty = False),
        "prefix": attr.string(doc = "Starts the name of each op's class, such as `My` for `MyAdd`, to keep it apart from built-in ones."),
        "replaces": attr.string_list(
            doc = """The ops that take the place of MindSpore's own when the package is imported, on the backends in `classes`, or
without any on the CPU.""",
        ),
        "shards": attr.int(doc = "The number of translation units for each layer of generated code, or 0 for one per op.", default = 4),
        "srcs": attr.label_list(
            doc = "The hand-written C++ sources and headers. Each source is compiled on its own.",
            allow_files = ["." + extension for extension in _SOURCE_EXTENSIONS + _HEADER_EXTENSIONS],
        ),
        "_python": attr.label(default = "@opgen_mindspore//:python", allow_single_file = True),
        "_runtime": attr.label(default = "//extension:mindspore"),
    },
    executable = True,
    fragments = ["cpp"],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
