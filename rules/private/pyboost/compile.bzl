"""Compiles each op, and each hook, against its own headers only."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//rules/private:cc.bzl", "compile_unit")
load("//rules/private:sharding.bzl", "AUTOMATIC", "automatic_count", "include_list", "shard_of")
load(":aggregate.bzl", "identifier")
load(":layout.bzl", "HOOKS", "files_of")
load(":origins.bzl", "own_templates")

visibility("//...")

HOOK_ATTRS = {"_hook_anchor": attr.label(default = ":hook_anchor.h", allow_single_file = True)}

BuildInfo = provider(
    doc = "What all the compiles of one target share.",
    fields = {
        "contexts": "The CcCompilationContexts of the runtime and the other dependencies.",
        "copts": "Options that follow the target's own.",
        "folder": "Where the shards and objects go, within the package.",
        "lists": "From `aggregate`.",
        "precompiled": """Precompiled headers by the name of a layer or backend, and under `hooks` that of the hooks which
are for no backend. Any may be missing or None.""",
        "selection": "From `select_ops`.",
        "settings": "From `cc_settings`.",
        "shards": "The number of translation units for a layer of an op_library, 0 for one per op, or AUTOMATIC.",
    },
)

def op_context(release, ops, headers, declarations = []):
    """Lets a compile include generated files.

    Args:
      release: From RELEASES.
      ops: Whose they are.
      headers: The files.
      declarations: Those of hand-written functions. They come last in the search, so that a hand-written header wins.

    Returns:
      A struct of the CcCompilationContexts that go `first` and `last`.
    """
    roots = {op.root: None for op in ops}
    return struct(
        first = cc_common.create_compilation_context(
            headers = depset(headers + declarations),
            includes = depset([root + "/" + folder for root in roots for folder in release.op_includes]),
            quote_includes = depset([op.files["definition"].root.path for op in ops]),  # Where a shard names files from.
        ),
        last = cc_common.create_compilation_context(system_includes = depset([root + "/" + HOOKS for root in roots if declarations])),
    )

def shared_context(release, lists, roles):
    """Lets a compile include some of a target's shared files.

    Args:
      release: From RELEASES.
      lists: From `aggregate`.
      roles: Of the files.

    Returns:
      A CcCompilationContext.
    """
    return cc_common.create_compilation_context(
        headers = depset([getattr(lists, role) for role in roles]),
        includes = depset([lists.root + "/" + folder for folder in release.shared_includes] + [lists.root]),
    )

def _label_identifier(label):
    return "%s_%x" % (identifier(label.name), hash(str(label)) & 0xFFFFFFFF)

def _units(ctx, build, ops):
    """Groups ops by translation unit. A shard stays within one op_library, so two targets shard it alike."""
    by_library = {}
    for op in ops:
        by_library.setdefault(op.library, []).append(op)
    templates = own_templates(ctx, build.selection)
    is_automatic = build.shards == AUTOMATIC
    units = {}
    for library, members in by_library.items():
        shards = automatic_count(len(members)) if is_automatic else build.shards
        for op in members:
            # The user's text may not bear company, so only the user puts it into a shard.
            has_users_text = templates[library] or any([hook.supplies_headers for hook in build.selection.hooks.get(op.name, [])])
            is_alone = not shards or (is_automatic and has_users_text)
            name = op.name if is_alone else "{}/shard_{}".format(_label_identifier(library), shard_of(op.stem, shards))
            units.setdefault(name, []).append(op)
    return units

def compile_layer(ctx, build, layer, ops, backend = None, is_heavy = lambda op: True):
    """Compiles one kind of translation unit.

    Args:
      ctx: The rule context.
      build: A BuildInfo.
      layer: One of the release's `layers`.
      ops: Whose files to compile.
      backend: For the layer that each backend has.
      is_heavy: Tells whether an op's files may include what is precompiled.

    Returns:
      A list of CcCompilationOutputs.
    """
    release = build.selection.release
    backends = [backend] if backend else []

    # Only a CPU class has a fallback, and a header that a compile declares is in its cache key.
    roles = [role for role in layer.shared if role != "cpu_fallback" or backend == "cpu"]
    shared = [shared_context(release, build.lists, roles)] if roles else []
    objects = []
    for name, members in _units(ctx, build, ops).items():
        sources, headers, declarations = [files_of(members, roles, backends) for roles in (layer.sources, layer.headers, layer.declarations)]
        path = "{}/{}/{}".format(build.folder, backend or layer.name, name)
        unit = sources[0] if len(sources) == 1 and name == members[0].name else include_list(ctx, path + ".cc", sources)
        own = op_context(release, members, headers + [source for source in sources if source != unit], declarations)
        supplied = [hook.cc_info.compilation_context for op in members for hook in build.selection.hooks.get(op.name, []) if hook.supplies_headers]
        contexts = [own.first] + shared + supplied + build.contexts + [own.last]

        # Where files are named after their role, the op's name keeps the objects apart.
        is_named = unit.basename == name.rpartition("/")[2] + ".cc"
        precompiled = build.precompiled.get(backend or layer.name) if any([is_heavy(op) for op in members]) else None
        objects.append(compile_unit(build.settings, path.rpartition("/")[0] if is_named else path, unit, contexts, build.copts, precompiled))
    return objects

def hook_anchors(hook):
    """Names the empty function that each of a hook's sources gets. See hook_anchor.h.

    Args:
      hook: A HookInfo.

    Returns:
      A list of C identifiers.
    """
    return ["opgen_hook_{}_{}".format(_label_identifier(hook.label), index) for index in range(len(hook.srcs))]

def compile_hook(ctx, build, hook, is_weak = False):
    """Compiles each source of a hook on its own.

    Args:
      ctx: The context of a rule with HOOK_ATTRS.
      build: A BuildInfo.
      hook: A HookInfo.
      is_weak: Whether a link may have the hook twice. Otherwise the linker refuses a second definition of its functions.

    Returns:
      A list of CcCompilationOutputs.
    """
    release = build.selection.release
    op = build.selection.all[hook.op]
    used = [build.selection.all[name] for name in hook.uses]
    own = op_context(
        release,
        [op] + used,
        [ctx.file._hook_anchor] + files_of([op] + used, release.hook_headers) +
        files_of(used + ([op] if hook.backends else []), release.interface, hook.backends),
        files_of([op], release.hook_declarations, hook.backends),
    )
    supplied = [other.cc_info.compilation_context for other in build.selection.hooks[op.name] if other == hook or other.supplies_headers]
    precompiled = [build.precompiled[part] for part in hook.backends or ["hooks"] if part in build.precompiled]

    # Generated headers put OPGEN_HOOK before each function that a hook defines.
    copts = build.copts + hook.copts + (["-DOPGEN_HOOK=__attribute__((weak))"] if is_weak else [])
    return [
        compile_unit(
            build.settings,
            "{}/hooks/{}".format(build.folder, anchor.removeprefix("opgen_hook_")),
            source,
            [own.first] + supplied + build.contexts + [own.last],
            copts + ["-DOPGEN_HOOK_ANCHOR=" + anchor, "-include", ctx.file._hook_anchor.path],
            precompiled[0] if precompiled and not hook.copts else None,
        )
        for source, anchor in zip(hook.srcs, hook_anchors(hook))
    ]
