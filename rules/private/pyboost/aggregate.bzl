"""The actions that see all of a target's ops."""

load("//rules/private:actions.bzl", "opgen_args", "run_opgen")
load("//rules/private:op_library.bzl", "validate")
load(":origins.bzl", "check_repeated_ops")
load(":selection.bzl", "rule_overrides")
load(":templates.bzl", "name_templates", "templates_for")

visibility("//...")

def identifier(text):
    """Replaces what C++ does not allow in a name.

    Args:
      text: Any string.

    Returns:
      `text`, with `_` for each character that is no letter or digit.
    """
    return "".join([character if character.isalnum() else "_" for character in text.elems()])

def register_function(ctx):
    """Gives the name of the target's register function.

    Args:
      ctx: The rule context.

    Returns:
      A C++ identifier.
    """
    words = identifier(ctx.label.package + "_" + ctx.label.name).split("_")
    return getattr(ctx.attr, "register_function", "") or "Register" + "".join([word.capitalize() for word in words])

def aggregate(ctx, selection, *, folder = None, declare_all = False, **names):
    """Declares the action that writes the files which list ops, and those that they share.

    It reads names only, so an edit of an op does not run it again.

    Args:
      ctx: The context of a rule with GENERATOR_ATTRS.
      selection: From `select_ops`.
      folder: Of the files; by default the target's name.
      declare_all: Whether the umbrella headers list ops that are not selected too.
      **names: What the register function calls: lists of the ops `defined` and `implemented`, of the
        latter's `backends`, of `hook_anchors`, and of the register functions of `dependencies`.

    Returns:
      A struct of the release's `shared_files` by role, their `root`, and `all` of them.
    """
    release = selection.release
    files = {role: ctx.actions.declare_file((folder or ctx.label.name) + "/" + file["path"]) for role, file in release.shared_files.items()}
    manifests = [library.names for library in selection.libraries]
    templates = templates_for(ctx, release, "shared", rule_overrides(ctx))
    args = opgen_args(ctx, "mindspore.pyboost.actions:AGGREGATE")
    name_templates(args, templates)
    args.add(release.name, format = "--release=%s")
    args.add(register_function(ctx), format = "--function=%s")
    args.add("--declare_all" if declare_all else "--nodeclare_all")
    for flag, values in dict(names, selected = selection.selected.keys()).items():
        args.add_joined(values, join_with = " ", format_joined = "--" + flag + "=%s")
    args.add_all("--", [files["register_header"]] + manifests)
    run_opgen(
        ctx,
        mnemonic = "OpgenAggregate",
        progress_message = "Listing the ops of %{label}",
        args = args,
        inputs = depset(manifests, transitive = [templates.all]),
        outputs = files.values(),
    )
    return struct(root = files["register_header"].dirname, all = files.values(), **files)

def read_all_ops(ctx, selection, command, *, flags = [], templates = None, docs = depset(), inputs = [], outputs, **action):
    """Declares an action that reads every selected op's file. Nothing compiles what it writes, so that is cheap.

    Args:
      ctx: The context of a rule with GENERATOR_ATTRS.
      selection: From `select_ops`.
      command: As for `opgen_args`.
      flags: More of them: strings or Args.
      templates: From `templates_for`, if it renders any.
      docs: A depset of doc files.
      inputs: Other files that it reads, each as a pair of a flag's name and a File.
      outputs: The files that it writes.
      **action: The `mnemonic` and `progress_message`.
    """
    srcs = {op.src: None for op in selection.selected.values()}.keys()
    args = opgen_args(ctx, command).add_all(flags)
    if templates:
        name_templates(args, templates)
    for flag, file in inputs:
        args.add(file, format = "--" + flag + "=%s")
    args.add_joined(selection.selected.keys(), join_with = " ", format_joined = "--selected=%s")
    for_builder = [file.src for library in selection.libraries if library.for_builder for file in library.op_files]
    args.add_all(for_builder, format_each = "--builder_file=%s")
    args.add_all(docs, format_each = "--doc=%s")
    args.add_all(outputs, format_each = "--output=%s")
    args.add_all("--", srcs)

    # The manifests make this wait for the action that reports mistakes in the op files.
    files = srcs + [file for _, file in inputs] + [library.names for library in selection.libraries]
    run_opgen(ctx, args = args, inputs = depset(files, transitive = [docs] + ([templates.all] if templates else [])), outputs = outputs, **action)

def check_ops(ctx, selection, wheel_index = None, flags = []):
    """Declares the checks that `opgen check` makes for the release.

    Args:
      ctx: The context of a rule with GENERATOR_ATTRS.
      selection: From `select_ops`.
      wheel_index: That of the runtime, if it has one.
      flags: `--prefix` and `--replaces`.

    Returns:
      A struct of the depsets `between_ops` and `against_wheel`.
    """
    passed = [ctx.actions.declare_file(ctx.label.name + ".opgen/fits_wheel")] if wheel_index else []
    if wheel_index:
        read_all_ops(
            ctx,
            selection,
            selection.release.actions + ":CHECK",
            flags = flags,
            inputs = [("wheel_index", wheel_index)],
            outputs = passed,
            mnemonic = "OpgenValidate",
            progress_message = "Checking the ops of %{label} against MindSpore's own",
        )
    clashes = validate(ctx, selection.libraries, view_twins = selection.release.has_view_twins)
    return struct(between_ops = depset(check_repeated_ops(ctx, selection), transitive = [clashes]), against_wheel = depset(passed))
