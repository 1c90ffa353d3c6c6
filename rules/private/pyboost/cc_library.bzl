"""pyboost_cc_library: compiles each op against its own headers only.

Note on linking. The ops go into an ordinary archive, and only op_register.cc is always linked. It names every op,
which pulls each out of the first archive that has it. So libraries that overlap link into one binary. Where the
linker takes two objects with one op all the same (a shard, or a whole archive), their weak definitions merge.
claims.bzl sees to it that they are the same op.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN")
load("//rules/private:cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "archive", "cc_settings", "compile_unit", "coverage_info", "public_context")
load("//rules/private:providers.bzl", "LibrariesInfo")
load("//rules/private:sharding.bzl", "AUTOMATIC", "SHARDING_ATTRS", "shard_count")
load(":aggregate.bzl", "aggregate", "check_ops", "register_function")
load(":claims.bzl", "CLAIM_ATTRS", "compile_registration", "tables_aspect")
load(":compile.bzl", "BuildInfo", "HOOK_ATTRS", "compile_hook", "compile_layer", "hook_anchors", "op_context", "shared_context")
load(":generate.bzl", "generated_ops", "pyboost_aspect")
load(":layout.bzl", "BACKENDS", "files_of")
load(":origins.bzl", "check_added_hooks", "check_repeated_ops")
load(":precompiling.bzl", "PYBOOST_PRECOMPILING_ATTRS", "for_embedded_runtime", "for_heavy_runtime")
load(":runtime.bzl", "runtime_of")
load(":selection.bzl", "PYBOOST_ATTRS", "select_ops")

visibility("//...")

_CompiledInfo = provider(
    doc = "What a pyboost_cc_library and its dependencies have compiled, so that no dependent does it again.",
    fields = {
        "hooks": "dict of each hook's label to its list of CcCompilationOutputs.",
        "primitives": "dict whose keys are the ops that the gradient registry's object has the primitives of.",
        "parts": "dict whose keys are what `_part` gives for each op in each layer.",
        "register_function": "The name of the library's register function.",
    },
)

def _part(op, layer, backend = None):
    return (op.library, op.name, layer, backend)

def _layers(ctx, release):
    """Pairs of a layer and its backend."""
    wanted = [("common", None)]
    wanted += [("backend", ctx.attr.backend)] if ctx.attr.backend else []
    wanted += [("bindings", None)] if ctx.attr.bindings else []
    return [(release.layers[name], backend) for name, backend in wanted]

def _compile_shared(ctx, build, runtime, has_pyboost_deps):
    """The generated code that all ops share."""
    roles = [] if has_pyboost_deps else ["gradient_registry"] + (["gradient_fallbacks"] if runtime.is_source_tree else [])
    contexts = build.contexts
    if ctx.attr.bindings:
        roles += ["bindings_source", "native_source"]
        contexts = contexts + [shared_context(runtime.release, build.lists, ["bindings_header", "native_header"])]

    # Lean headers only declare the ops' primitives, so the registry's object defines them.
    copts = {"gradient_registry": ["-include", build.lists.primitives.path]} if runtime.is_source_tree else {}
    return [
        compile_unit(build.settings, ctx.label.name, getattr(build.lists, role), contexts, copts.get(role, []))
        for role in roles
        if role in runtime.release.shared_files
    ]

def _umbrellas(release, lists, ops):
    """The headers that list every op's name and primitive, if the release has them."""
    if "primitives" not in release.shared_files:
        return []
    return [shared_context(release, lists, ["names", "primitives"]), op_context(release, ops, files_of(ops, ["primitive"])).first]

def _precompiled(ctx, settings, runtime, contexts, lean):
    parts = [backend or layer.name for layer, backend in _layers(ctx, runtime.release)]
    if runtime.heavy_headers:
        return for_heavy_runtime(ctx, settings, runtime, parts, contexts, lean = lean)
    shared = for_embedded_runtime(ctx, settings)
    return {part: shared for part in parts + ["hooks"]}

def _interface(ctx, build, declared, deps, framework):
    """What a dependent compiles against."""
    release = build.selection.release
    ops = build.selection.selected.values()
    public = ["register_header"] + release.shared_interface + (["bindings_header", "native_header"] if ctx.attr.bindings else [])
    generated = cc_common.merge_compilation_contexts(compilation_contexts = [
        op_context(release, ops, files_of(ops, release.interface, [ctx.attr.backend] if ctx.attr.backend else [])).first,
        shared_context(release, build.lists, public),
    ] + _umbrellas(release, build.lists, declared))
    return public_context(
        build.settings,
        generated = generated.headers.to_list(),
        contexts = [generated] + [dep[CcInfo].compilation_context for dep in deps],
        runtime = cc_common.merge_compilation_contexts(compilation_contexts = [dep[CcInfo].compilation_context for dep in framework]),
    )

def _pyboost_cc_library_impl(ctx):
    backends = [ctx.attr.backend] if ctx.attr.backend else []
    runtime = runtime_of(ctx.attr.runtime)
    release = runtime.release
    if ctx.attr.bindings and not runtime.is_source_tree:
        fail("Python bindings need a `mindspore_source_tree` as the runtime", attr = "bindings")
    pyboost_deps = [dep for dep in ctx.attr.deps if _CompiledInfo in dep]
    other_deps = [dep for dep in ctx.attr.deps if _CompiledInfo not in dep] + runtime.support + [ctx.attr.runtime]
    done = {part: True for dep in pyboost_deps for part in dep[_CompiledInfo].parts}
    compiled_hooks = {label: objects for dep in pyboost_deps for label, objects in dep[_CompiledInfo].hooks.items()}

    selection = select_ops(ctx, release, generated_ops(ctx, release), backends, runtime.uses)
    ops = selection.selected.values()
    hooks = [hook for op in ops for hook in selection.hooks.get(op.name, []) if hook.label not in compiled_hooks]
    defined = [op for op in ops if _part(op, "common") not in done]
    implemented = {name: [op for op in ops if _part(op, "backend", name) not in done] for name in backends}
    lists = aggregate(
        ctx,
        selection,
        backends = backends,
        declare_all = runtime.is_source_tree,
        defined = [op.name for op in defined],
        implemented = [op.name for name in backends for op in implemented[name]],
        hook_anchors = [anchor for hook in hooks for anchor in hook_anchors(hook)],
        dependencies = [dep[_CompiledInfo].register_function for dep in pyboost_deps],
    )

    # MindSpore's own headers include the umbrella headers. Those of the embedded runtime include nothing generated.
    declared = selection.all.values() if runtime.is_source_tree else ops
    umbrellas = _umbrellas(release, lists, declared)
    contexts = (umbrellas if runtime.is_source_tree else []) + [dep[CcInfo].compilation_context for dep in other_deps]
    primitives = {name: True for dep in pyboost_deps for name in dep[_CompiledInfo].primitives} if pyboost_deps else {op.name: True for op in declared}
    settings = cc_settings(ctx)
    build = BuildInfo(
        settings = settings,
        selection = selection,
        lists = lists,
        folder = ctx.label.name,
        shards = shard_count(ctx, ctx.attr.shards if ctx.attr.shards >= 0 else runtime.shards or AUTOMATIC),
        contexts = contexts,
        precompiled = _precompiled(ctx, settings, runtime, contexts, lean = not umbrellas or all([op.name in primitives for op in declared])),
        copts = [],
    )

    objects = _compile_shared(ctx, build, runtime, bool(pyboost_deps))
    parts = dict(done)
    generated = lists.all + files_of(declared, ["primitive"]) + files_of(ops, ["view"])
    for layer, backend in _layers(ctx, release):
        todo = [op for op in ops if _part(op, layer.name, backend) not in done]
        objects += compile_layer(ctx, build, layer, todo, backend)
        parts.update([(_part(op, layer.name, backend), True) for op in todo])
        generated += files_of(ops, layer.sources + layer.headers + layer.declarations, backends)
    for hook in hooks:
        compiled_hooks[hook.label] = compile_hook(ctx, build, hook, is_weak = True)
        objects += compiled_hooks[hook.label]

    # See the note on linking.
    infos = [dep[CcInfo] for dep in pyboost_deps] + [hook.cc_info for hook in hooks] + [dep[CcInfo] for dep in other_deps]
    library = archive(build.settings, ctx.label.name, objects, [info.linking_context for info in infos], alwayslink = False)
    register = compile_registration(ctx, build, defined, implemented)
    registration = archive(build.settings, ctx.label.name + "_register", [register], [library.linking_context], alwayslink = True)

    interface = _interface(ctx, build, declared, ctx.attr.deps, runtime.support + [ctx.attr.runtime])

    # A dependency has checked its ops already, so this matters only if there is none, or more meet here.
    checks = check_ops(ctx, selection, runtime.wheel_index) if not pyboost_deps or len(ctx.attr.ops) > 1 else None
    validations = [checks.between_ops, checks.against_wheel] if checks else [depset(check_repeated_ops(ctx, selection))]
    return [
        DefaultInfo(
            files = depset(library.files + registration.files, transitive = [dep[DefaultInfo].files for dep in pyboost_deps]),
            runfiles = ctx.runfiles().merge_all([dep[DefaultInfo].default_runfiles for dep in pyboost_deps + other_deps]),
        ),
        CcInfo(compilation_context = interface, linking_context = registration.linking_context),
        _CompiledInfo(hooks = compiled_hooks, parts = parts, primitives = primitives, register_function = register_function(ctx)),
        coverage_info(ctx, settings, dependencies = ["deps", "ops", "runtime"]),
        OutputGroupInfo(
            generated_sources = depset(generated),
            _validation = depset(check_added_hooks(ctx, selection, compiled_hooks), transitive = validations),
        ),
    ]

pyboost_cc_library = rule(
    _pyboost_cc_library_impl,
    doc = """Generates PyBoost code for the release of its `runtime`, and compiles it with the ops' hooks into a C++ library.

Any `cc_library` can depend on it and include `kernel/common/pyboost/auto_generate/<op>.h`, or for MindSpore 2.10
`<module>/pyboost/<op>.h`. The output group `generated_sources` has every generated file, for editors.

```starlark
pyboost_cc_library(name = "pyboost_ascend", ops = [":ops"], backend = "ascend")
```""",
    attrs = PYBOOST_ATTRS | CC_ATTRS | SHARDING_ATTRS | HOOK_ATTRS | CLAIM_ATTRS | PYBOOST_PRECOMPILING_ATTRS | {
        "backend": attr.string(
            doc = "`ascend`, `cpu` or `gpu`. Without one it is the backend-neutral layer alone: OpDefs, factories and gradient entries.",
            values = [""] + BACKENDS,
        ),
        "bindings": attr.bool(doc = "Whether to compile the Python bindings and native gradient functions too. They need a real source tree."),
        "deps": attr.label_list(
            doc = """C++ libraries. What another `pyboost_cc_library` here has compiled is not compiled again, so backends
can share the neutral layer.""",
            providers = [CcInfo],
        ),
        "ops": attr.label_list(
            doc = "`op_library` targets.",
            aspects = [pyboost_aspect, tables_aspect],
            providers = [LibrariesInfo],
            mandatory = True,
            allow_empty = False,
        ),
        "runtime": attr.label(
            doc = """The C++ library that has MindSpore's API: the embedded runtime or a source tree for 2.4, and
`@rules_opgen//extension:mindspore` for 2.10. The default follows the flag `--@rules_opgen//rules:runtime`.""",
            default = "//rules:runtime",
            providers = [CcInfo],
        ),
        "shards": attr.int(
            doc = """The number of translation units for each layer of each `op_library`, or 0 for one per op. The
[default](../share/caching.md#shards) follows the runtime and the number of ops.""",
            default = -1,
        ),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
