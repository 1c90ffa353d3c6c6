"""The actions that generate each op's files.

For the default release they depend on the op alone, so an aspect on its op_library declares them once, however many
libraries compile it. For another, the runtime decides, which no aspect can see: there the rule declares them.
"""

load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN", "TOOL_ATTRS", "opgen_args", "run_opgen")
load("//rules/private:providers.bzl", "LibrariesInfo")
load(":layout.bzl", "BACKENDS", "DEFAULT_RELEASE")
load(":templates.bzl", "TEMPLATE_SOURCES", "name_templates", "templates_for")

visibility("//...")

_GeneratedInfo = provider(
    doc = "What was generated for an op_library and its dependencies.",
    fields = {"ops": "dict of op name to a struct, as `_generate` makes it."},
)

GENERATOR_ATTRS = TOOL_ATTRS | TEMPLATE_SOURCES

def _path_patterns(release, module):
    """By role, or by `role/backend`. Each has a %s for the op's name."""
    patterns = {}
    for role, file in release.op_files.items():
        if "{backend}" in file["path"]:
            patterns.update([(role + "/" + backend, file["path"].format(op = "%s", backend = backend)) for backend in BACKENDS])
        elif module or "{module}" not in file["path"]:
            patterns[role] = file["path"].format(op = "%s", module = module)
    return patterns

def _generate(ctx, release, library, *, module, overrides, flags_of = lambda names: [], taken = {}):
    """Gives the library's ops by name, but for those that are `taken`."""
    folder = ctx.label.name + ".opgen/"
    patterns = _path_patterns(release, module)
    templates = templates_for(ctx, release, "op", overrides)
    flags = ["--release=" + release.name] + (["--module=" + module] if module else [])
    if library.for_builder:
        if release.name == DEFAULT_RELEASE.name:
            fail("{} sets `custom_op_builder`, so only a mindspore_extension can build it".format(library.label))
        flags.append("--custom_op_builder")
    ops = {}
    for op_file in library.op_files:
        names = [name for name in op_file.ops if name not in taken]
        outputs = []
        for name in names:
            files = {key: ctx.actions.declare_file(folder + pattern % name) for key, pattern in patterns.items()}
            outputs += files.values()
            ops[name] = struct(
                name = name,
                module = module,
                library = library.label,
                src = op_file.src,
                stem = op_file.src.basename.rpartition(".")[0],
                root = files["definition"].path.removesuffix("/" + patterns["definition"] % name),
                files = files,
            )
        if not names:
            continue
        args = opgen_args(ctx, "mindspore.pyboost.actions:GENERATE").add_all(flags + flags_of(names))
        name_templates(args, templates)
        args.add_all("--", [op_file.src, op_file.slice, ops[names[0]].files["definition"]]).add_all(names)
        run_opgen(
            ctx,
            mnemonic = "OpgenGenerate",
            progress_message = "Generating PyBoost code from " + op_file.src.short_path,
            args = args,
            inputs = depset([op_file.src, op_file.slice], transitive = [templates.all]),
            outputs = outputs,
        )
    return ops

def _generate_all(ctx, release, libraries, *, default_module = "", templates = [], **more):
    restyling = [library for library in libraries if library.restyles]
    ops = {}
    for library in libraries:
        overrides = list(library.templates) + [file for other in restyling if library.label in other.restyles for file in other.templates]
        ops.update(_generate(ctx, release, library, module = library.module or default_module, overrides = overrides + templates, taken = ops, **more))
    return ops

def _pyboost_aspect_impl(target, ctx):
    library = target[LibrariesInfo].direct
    if library.restyles and templates_for(ctx, DEFAULT_RELEASE, "op", library.templates).overrides:
        return [_GeneratedInfo(ops = _generate_all(ctx, DEFAULT_RELEASE, target[LibrariesInfo].transitive.to_list()))]
    ops = _generate(ctx, DEFAULT_RELEASE, library, module = library.module, overrides = library.templates)
    return [_GeneratedInfo(ops = ops | _merge(ctx.rule.attr.deps))]

pyboost_aspect = aspect(
    _pyboost_aspect_impl,
    attr_aspects = ["deps"],
    attrs = GENERATOR_ATTRS,
    toolchains = [OPGEN_TOOLCHAIN],
)

def _merge(targets):
    """Of an op that is defined twice the first counts. Validation sees to it that they are the same."""
    ops = {}
    for target in reversed(targets):
        ops.update(target[_GeneratedInfo].ops)
    return ops

def libraries_of(ctx):
    """Gives the LibraryInfos behind a rule's `ops`, dependencies first.

    Args:
      ctx: The rule context.

    Returns:
      A list.
    """
    return depset(transitive = [ops[LibrariesInfo].transitive for ops in ctx.attr.ops], order = "postorder").to_list()

def generated_ops(ctx, release, *, templates = [], flags_of = lambda names: []):
    """Gives all the ops behind a rule's `ops`, with their generated files.

    Args:
      ctx: The context of a rule with GENERATOR_ATTRS. For the default release, `ops` has the `pyboost_aspect`.
      release: From RELEASES. The other arguments are not for the default one.
      templates: The rule's own overrides.
      flags_of: Gives more flags for the action of a file, from the names of its ops.

    Returns:
      A dict of structs by name. The module of an op whose library names none is the target's name.
    """
    if release.name == DEFAULT_RELEASE.name:
        return _merge(ctx.attr.ops)
    return _generate_all(ctx, release, libraries_of(ctx), default_module = ctx.label.name, templates = templates, flags_of = flags_of)
