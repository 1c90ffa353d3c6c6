"""pyboost_cc_library: compiles each op against its own headers only.

Note on linking. The ops go into an ordinary archive, and only op_register.cc is always linked. It names every op,
which pulls each out of the first archive that has it. So libraries that overlap link into one binary.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":actions.bzl", "OPGEN_TOOLCHAIN")
load(":cc.bzl", "CC_ATTRS", "CC_TOOLCHAINS", "archive", "cc_settings", "compile_unit")
load(":op_library.bzl", "validate")
load(":pyboost_generate.bzl", "PYBOOST_ATTRS", "aggregate", "identifier", "register_function", "select_ops")
load(":pyboost_layout.bzl", "BACKENDS")
load(":sharding.bzl", "SHARDING_ATTRS", "include_list", "shard_count", "shard_of")
load(":source_tree_runtime.bzl", "SourceTreeInfo")

visibility("//...")

_CompiledInfo = provider(
    doc = "What a pyboost_cc_library and its dependencies have compiled, so that no dependent does it again.",
    fields = {
        "parts": "dict whose keys are the first source of each op in each layer, and the labels of the hooks.",
        "register_function": "The name of the library's register function.",
    },
)

def _context(ops, headers, hook_headers = []):
    """The generated declarations of hooks come last in the search, so that a hand-written header wins."""
    roots = {op.root: None for op in ops}
    return struct(
        first = cc_common.create_compilation_context(
            headers = depset(headers + hook_headers),
            includes = depset([root + "/mindspore/ops" for root in roots]),
        ),
        last = cc_common.create_compilation_context(system_includes = depset([root + "/hooks" for root in roots if hook_headers])),
    )

def _listing_context(lists, headers):
    includes = [lists.root + "/mindspore/ops", lists.root + "/mindspore/ccsrc", lists.root]
    return cc_common.create_compilation_context(headers = depset(headers), includes = depset(includes))

def _interface(ops, backends):
    """The headers for calling `ops`."""
    return [file for op in ops for file in [op.header, op.primitive] + [op.backends[name].header for name in backends]]

def _layers(ctx, lists):
    """The kinds of translation unit. Each says what it takes of an op: sources, headers and hook declarations."""
    backend = ctx.attr.backend
    layers = [struct(
        name = "common",
        files = lambda op: ([op.definition, op.source], [op.header], [op.infer]),
        listings = [lists.factory],
    )]
    if backend:
        layers.append(struct(
            name = backend,
            files = lambda op: ([op.backends[backend].source], _interface([op], [backend]), [op.view, op.backends[backend].customize]),
            listings = [],
        ))
    if ctx.attr.bindings:
        layers.append(struct(
            name = "bindings",
            files = lambda op: ([op.binding], _interface([op], []), []),
            listings = [lists.bindings_header, lists.native_header, lists.definitions],
        ))
    return layers

def _units(ops, shards):
    """Groups ops by translation unit. A shard stays within one op_library, so two targets shard it alike."""
    units = {}
    for op in ops:
        name = "{}/shard_{}".format(_label_identifier(op.library), shard_of(op.stem, shards)) if shards else op.name
        units.setdefault(name, []).append(op)
    return units

def _label_identifier(label):
    return "%s_%x" % (identifier(label.name), hash(str(label)) & 0xFFFFFFFF)

def _compile_layer(ctx, build, layer, ops):
    listings = [_listing_context(build.lists, layer.listings)] if layer.listings else []
    objects = []
    for name, members in _units(ops, build.shards).items():
        sources, headers, declarations = [[file for files in part for file in files] for part in zip(*[layer.files(op) for op in members])]
        path = "{}/{}/{}".format(ctx.label.name, layer.name, name)
        unit = sources[0] if len(sources) == 1 and not build.shards else include_list(ctx, path + ".cc", sources)
        own = _context(members, headers + [source for source in sources if source != unit], declarations)
        supplied = [hook.cc_info.compilation_context for op in members for hook in build.selection.hooks.get(op.name, []) if hook.supplies_headers]
        contexts = [own.first] + listings + supplied + build.contexts + [own.last]
        objects.append(compile_unit(build.settings, path.rpartition("/")[0], unit, contexts))
    return objects

def _anchors(hook):
    return ["opgen_hook_{}_{}".format(_label_identifier(hook.label), index) for index in range(len(hook.srcs))]

def _compile_hook(ctx, build, hook):
    op = build.selection.all[hook.op]
    used = [build.selection.all[name] for name in hook.uses]
    own = _context(
        [op] + used,
        [ctx.file._hook_anchor] + _interface(used + ([op] if hook.backends else []), hook.backends),
        [op.infer, op.view] + [op.backends[name].customize for name in hook.backends],
    )
    supplied = [other.cc_info.compilation_context for other in build.selection.hooks[op.name] if other == hook or other.supplies_headers]
    return [
        compile_unit(
            build.settings,
            "{}/hooks/{}".format(ctx.label.name, anchor.removeprefix("opgen_hook_")),
            source,
            [own.first] + supplied + build.contexts + [own.last],
            hook.copts + ["-DOPGEN_HOOK_ANCHOR=" + anchor, "-include", ctx.file._hook_anchor.path],
        )
        for source, anchor in zip(hook.srcs, _anchors(hook))
    ]

def _compile_support(ctx, build, tree):
    """The generated code that all ops share."""
    lists = build.lists
    sources = [] if build.has_pyboost_deps else [lists.gradient_registry] + ([lists.gradient_fallbacks] if tree else [])
    contexts = build.contexts
    if ctx.attr.bindings:
        sources += [lists.bindings_source, lists.native_source]
        contexts = contexts + [_listing_context(lists, [lists.bindings_header, lists.native_header])]
    return [compile_unit(build.settings, ctx.label.name, source, contexts) for source in sources]

def _pyboost_cc_library_impl(ctx):
    backends = [ctx.attr.backend] if ctx.attr.backend else []
    tree = ctx.attr.runtime[SourceTreeInfo] if SourceTreeInfo in ctx.attr.runtime else None
    if ctx.attr.bindings and not tree:
        fail("Python bindings need a `mindspore_source_tree` as the runtime", attr = "bindings")
    pyboost_deps = [dep for dep in ctx.attr.deps if _CompiledInfo in dep]
    other_deps = [dep for dep in ctx.attr.deps if _CompiledInfo not in dep] + [ctx.attr.runtime]
    done = {part: True for dep in pyboost_deps for part in dep[_CompiledInfo].parts}

    selection = select_ops(ctx, backends, tree.uses if tree else [])
    ops = selection.selected.values()
    hooks = [hook for op in ops for hook in selection.hooks.get(op.name, []) if hook.label not in done]
    lists = aggregate(
        ctx,
        selection,
        backends = backends,
        declare_all = bool(tree),
        defined = [op.name for op in ops if op.definition not in done],
        implemented = [op.name for op in ops for name in backends if op.backends[name].source not in done],
        hook_anchors = [anchor for hook in hooks for anchor in _anchors(hook)],
        dependencies = [dep[_CompiledInfo].register_function for dep in pyboost_deps],
    )

    # MindSpore's own headers include the umbrella headers. Those of the embedded runtime include nothing generated.
    declared = selection.all.values() if tree else ops
    umbrellas = [_listing_context(lists, [lists.names, lists.primitives]), _context(declared, [op.primitive for op in declared]).first]
    build = struct(
        settings = cc_settings(ctx),
        selection = selection,
        lists = lists,
        shards = shard_count(ctx, ctx.attr.shards if ctx.attr.shards >= 0 else tree.shards if tree else 0),
        contexts = (umbrellas if tree else []) + [dep[CcInfo].compilation_context for dep in other_deps],
        has_pyboost_deps = bool(pyboost_deps),
    )

    objects = _compile_support(ctx, build, tree)
    parts = done | {hook.label: True for hook in hooks}
    layers = _layers(ctx, lists)
    for layer in layers:
        todo = [op for op in ops if layer.files(op)[0][0] not in done]
        objects += _compile_layer(ctx, build, layer, todo)
        parts.update([(layer.files(op)[0][0], True) for op in todo])
    for hook in hooks:
        objects += _compile_hook(ctx, build, hook)

    # See the note on linking.
    infos = [dep[CcInfo] for dep in pyboost_deps] + [hook.cc_info for hook in hooks] + [dep[CcInfo] for dep in other_deps]
    library = archive(build.settings, ctx.label.name, objects, [info.linking_context for info in infos], alwayslink = False)
    register = compile_unit(build.settings, ctx.label.name, lists.register_source, [])
    registration = archive(build.settings, ctx.label.name + "_register", [register], [library.linking_context], alwayslink = True)

    public = [lists.register_header, lists.definitions] + ([lists.bindings_header, lists.native_header] if ctx.attr.bindings else [])
    interface = cc_common.merge_compilation_contexts(compilation_contexts = [
        _context(ops, _interface(ops, backends)).first,
        _listing_context(lists, public),
        cc_common.create_compilation_context(quote_includes = depset([(ctx.bin_dir.path + "/" + ctx.label.workspace_root).rstrip("/")])),
        build.settings.context,
    ] + umbrellas + [dep[CcInfo].compilation_context for dep in pyboost_deps + other_deps])
    generated = lists.all + [file for op in ops for layer in layers for files in layer.files(op) for file in files]

    # A dependency has checked its ops already, so this matters only if there is none, or more meet here.
    must_validate = not pyboost_deps or len(ctx.attr.ops) > 1
    return [
        DefaultInfo(
            files = depset(library.files + registration.files, transitive = [dep[DefaultInfo].files for dep in pyboost_deps]),
            runfiles = ctx.runfiles().merge_all([dep[DefaultInfo].default_runfiles for dep in pyboost_deps + other_deps]),
        ),
        CcInfo(compilation_context = interface, linking_context = registration.linking_context),
        _CompiledInfo(parts = parts, register_function = register_function(ctx)),
        OutputGroupInfo(
            generated_sources = depset(generated + [op.primitive for op in declared] + [op.view for op in ops]),
            _validation = validate(ctx, selection.libraries, view_twins = True) if must_validate else depset(),
        ),
    ]

pyboost_cc_library = rule(
    _pyboost_cc_library_impl,
    doc = """Generates PyBoost code for MindSpore 2.4 and compiles it, with the ops' hooks, into a C++ library.

Any `cc_library` can depend on it and include `kernel/common/pyboost/auto_generate/<op>.h`. The output group
`generated_sources` has every generated file, for editors.

```starlark
pyboost_cc_library(name = "pyboost_ascend", ops = [":ops"], backend = "ascend")
```""",
    attrs = PYBOOST_ATTRS | CC_ATTRS | SHARDING_ATTRS | {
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
        "runtime": attr.label(
            doc = "The C++ library that has MindSpore's API. The default follows the flag `--@rules_opgen//rules:runtime`.",
            default = "//rules:runtime",
            providers = [CcInfo],
        ),
        "shards": attr.int(
            doc = """Compiles each layer of each `op_library` in this many translation units; 0 gives every op its own. The
default is 0, or 16 against a real source tree.""",
            default = -1,
        ),
        "_hook_anchor": attr.label(default = ":hook_anchor.h", allow_single_file = True),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = [OPGEN_TOOLCHAIN] + CC_TOOLCHAINS,
)
