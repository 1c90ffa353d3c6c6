"""What a target's ops are made from, and the checks of those that have more than one origin."""

load("//rules/private:actions.bzl", "opgen_args", "run_opgen")
load(":templates.bzl", "templates_for")

visibility("//...")

def own_templates(ctx, selection):
    """Finds the user's templates that ops are generated with.

    Args:
      ctx: The context of a rule with GENERATOR_ATTRS.
      selection: From `select_ops`.

    Returns:
      A dict of the label of each op_library to a list of File.
    """
    styling = [library for library in selection.libraries if library.templates]
    files = {
        library.label: [file for other in styling if other == library or library.label in other.restyles for file in other.templates]
        for library in selection.libraries
    }
    return {label: templates_for(ctx, selection.release, "op", own).overrides.to_list() if own else [] for label, own in files.items()}

def hook_owners(selection):
    """Finds who lists each hook.

    Args:
      selection: From `select_ops`.

    Returns:
      A dict of a hook's label to that of the first op_library with it.
    """
    return {hook.label: library.label for library in reversed(selection.libraries) for hook in library.hooks}

def _shown(label):
    return str(label).lstrip("@")  # In an action's arguments, that would name a file of more.

def _check(ctx, command, rows, output):
    passed = ctx.actions.declare_file("{}.opgen/{}".format(ctx.label.name, output))
    cells = [cell for row in rows for cell in row]
    run_opgen(
        ctx,
        mnemonic = "OpgenValidate",
        progress_message = "Comparing what the libraries of %{label} share",
        args = opgen_args(ctx, "mindspore.pyboost.rivals:" + command).add("--").add(passed).add_all(cells),
        inputs = [cell for cell in cells if type(cell) == "File"],
        outputs = [passed],
    )
    return passed

def check_repeated_ops(ctx, selection):
    """Checks the ops that two op_library targets define. Validation compares their YAML, and this the rest.

    Args:
      ctx: The context of a rule with GENERATOR_ATTRS.
      selection: From `select_ops`.

    Returns:
      A list of the outputs of validation actions, which is empty if no op is repeated.
    """
    templates = own_templates(ctx, selection)
    firsts, rows = {}, []
    for library in selection.libraries:
        for file in library.op_files:
            for name in [name for name in file.ops if name in selection.selected]:
                first, first_file = firsts.setdefault(name, (library, file))
                if first == library:
                    continue
                for attribute, one, other in [
                    ("module", first.module, library.module),
                    ("custom_op_builder", first.for_builder, library.for_builder),
                    ("templates", templates[first.label], templates[library.label]),
                ]:
                    if one != other:
                        fail("op '{}' is in both {} and {}, which differ in `{}`".format(name, _shown(first.label), _shown(library.label), attribute))
                rows.append([name, file.src.short_path, library.names, _shown(first.label), first_file.slice, _shown(library.label), file.slice])
    return [_check(ctx, "ACLNN_ENTRIES", rows, "same_aclnn_entries")] if rows else []

def check_added_hooks(ctx, selection, objects):
    """Checks that hooks from two op_library targets define no function twice. Both would be weak, and one would win.

    Args:
      ctx: The context of a rule with GENERATOR_ATTRS.
      selection: From `select_ops`.
      objects: A dict of each hook's label to its list of CcCompilationOutputs.

    Returns:
      A list of the outputs of validation actions, which is empty if each op has its hooks from one library.
    """
    owners = hook_owners(selection)
    rows = [
        [name, _shown(hook.label), source.short_path, file]
        for name, hooks in selection.hooks.items()
        if name in selection.selected and len({owners[hook.label]: None for hook in hooks}) > 1
        for hook in hooks
        for source, compiled in zip(hook.srcs, objects[hook.label])
        for file in compiled.pic_objects or compiled.objects
    ]
    return [_check(ctx, "HOOKS", rows, "distinct_hooks")] if rows else []
