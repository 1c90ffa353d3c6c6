"""Keeps two different ops of one name out of one program.

Generated definitions are weak, so a linker would take either and say nothing. Only the linker sees which libraries
meet, so each library's always-linked object *claims* its ops: it says what each was made from. claims.h turns two
claims that disagree into an error. A claim names files and targets and holds nothing of their text, so an edit of an
op compiles no claim again.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//rules/private:cc.bzl", "compile_unit")
load("//rules/private:providers.bzl", "LibrariesInfo", "OpInfo")
load("//rules/private:sharding.bzl", "include_line")
load(":origins.bzl", "hook_owners", "own_templates")

visibility("//...")

CLAIM_ATTRS = {"_claims": attr.label(default = ":claims.h", allow_single_file = True)}

_TablesInfo = provider("The aclnn tables of an op_library and its dependencies.", fields = {"by_library": "dict of Label to File or None."})

def _tables_of(targets):
    return {library: table for target in targets for library, table in target[_TablesInfo].by_library.items()}

def _tables_aspect_impl(target, ctx):
    return [_TablesInfo(by_library = _tables_of(ctx.rule.attr.deps) | {target[LibrariesInfo].direct.label: target[OpInfo].aclnn_config})]

tables_aspect = aspect(_tables_aspect_impl, attr_aspects = ["deps"])

def _claim(subject, origin, complaint):
    text = " ".join(origin)
    return 'OPGEN_CLAIM(%s, "%x.%x", "%s")\n' % (subject, hash(text) & 0xFFFFFFFF, hash(text[::-1]) & 0xFFFFFFFF, complaint)

def _paths(files):
    return sorted([file.short_path for file in files if file])

def _definition_claims(selection, ops, templates):
    layer = selection.release.layers["common"]
    neutral = [selection.release.op_files[role]["template"] for role in layer.sources + layer.headers + layer.declarations]
    for_builder = {library.label: library.for_builder for library in selection.libraries}
    return [
        _claim(
            "op_" + op.name,
            [op.src.short_path, op.module, str(for_builder[op.library])] + _paths([file for file in templates[op.library] if file.basename in neutral]),
            "op '%s': two libraries have it from different op files, modules or templates" % op.name,
        )
        for op in ops
    ]

def _class_claims(ops, backend, templates, tables):
    is_ascend = backend == "ascend"
    return [
        _claim(
            backend + "_" + op.name,
            _paths(templates[op.library] + ([tables[op.library]] if is_ascend else [])),
            "op '%s': two libraries make its %s class with different %stemplates" % (op.name, backend, "aclnn tables or " if is_ascend else ""),
        )
        for op in ops
    ]

def _hook_claims(selection, backends):
    """The hooks of each op_library are claimed in turn, so one that adds a hook to a dependency's agrees with it."""
    owners = hook_owners(selection)
    turns = {}
    for library in selection.libraries:
        for hook in library.hooks:
            if hook.op not in selection.selected:
                continue

            # An op's own hooks are part of it. Those that others add for different backends do not compete.
            if library.label == selection.selected[hook.op].library:
                places = ["all"]
            elif owners[hook.label] == library.label and hook in selection.hooks.get(hook.op, []):
                places = [backend for backend in backends if backend in hook.backends] if hook.backends else ["all"]
            else:
                places = []
            for place in places:
                turns.setdefault((hook.op, place), {}).setdefault(library.label, []).append(str(hook.label))
    return [
        _claim(
            "hooks_{}_{}_{}".format(place, turn, name),
            sorted(labels),
            "op '{}': two libraries give it different {}hooks{}".format(name, "" if place == "all" else place + " ", " (set %d)" % (turn + 1) if turn else ""),
        )
        for (name, place), by_library in turns.items()
        for turn, labels in enumerate(by_library.values())
    ]

def compile_registration(ctx, build, defined, implemented):
    """Compiles a target's register function together with its claims.

    Args:
      ctx: The context of a rule with CLAIM_ATTRS, whose `ops` has the `tables_aspect`.
      build: A BuildInfo.
      defined: The ops whose backend-neutral layer the target compiles.
      implemented: A dict of each backend to the ops whose class the target compiles.

    Returns:
      CcCompilationOutputs.
    """
    templates = own_templates(ctx, build.selection)
    claims = _definition_claims(build.selection, defined, templates) + _hook_claims(build.selection, implemented.keys())
    for backend, ops in implemented.items():
        claims += _class_claims(ops, backend, templates, _tables_of(ctx.attr.ops))
    return _compile(ctx, build, claims, [build.lists.register_source])

def compile_claims(ctx, build):
    """Compiles the claims of a target that links its own objects, and so has no register function.

    Args:
      ctx: The context of a rule with CLAIM_ATTRS.
      build: A BuildInfo.

    Returns:
      CcCompilationOutputs.
    """
    selection = build.selection
    return _compile(ctx, build, _definition_claims(selection, selection.selected.values(), own_templates(ctx, selection)) + _hook_claims(selection, []), [])

def _compile(ctx, build, claims, sources):
    header = ctx.file._claims
    unit = ctx.actions.declare_file("{0}.opgen/{0}/op_register.cc".format(ctx.label.name))
    ctx.actions.write(unit, "".join(claims + [include_line(source) for source in sources]))
    context = cc_common.create_compilation_context(headers = depset([header] + sources))

    # Link-time optimisation would hide the claims' section groups from the linker.
    return compile_unit(build.settings, build.folder, unit, [context], build.copts + ["-include", header.path, "-fno-lto"])
