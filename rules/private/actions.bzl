"""Runs the generator as a Bazel action. Loads nothing of rules_cc, so generation works without a compiler."""

load(":toolchain.bzl", "import_path")

visibility("//...")

OPGEN_TOOLCHAIN = Label("//rules:toolchain_type")

# Every rule or aspect that calls `run_opgen` has these, and OPGEN_TOOLCHAIN.
TOOL_ATTRS = {
    "_bootstrap": attr.label(default = ":bootstrap.py", allow_single_file = True),
    "_generator": attr.label(default = "//tools/opgen:sources"),
}

DIAGNOSTIC_ATTRS = {
    "allow": attr.string_list(
        doc = "The [slips and warnings](yaml.md#errors-and-warnings) to accept: a kind such as `unknown-key`, or `kind:glob` for some files only.",
    ),
    "strict": attr.bool(doc = "Whether every warning is an error."),
}

TEMPLATE_ATTRS = {
    "templates": attr.label_list(
        doc = "Jinja2 files that replace the built-in templates of the same base name.",
        allow_files = [".j2"],
    ),
}

_EXECUTION_REQUIREMENTS = {
    "requires-worker-protocol": "json",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-path-mapping": "1",
    "supports-workers": "1",
    "worker-key-mnemonic": "Opgen",  # One process serves every kind of action.
}

# No environment, user site or site-packages, and no bytecode that some other run left beside the sources.
_ISOLATION = ["-I", "-S", "-B", "-Xutf8", "-Xpycache_prefix=/dev/null"]

def opgen_args(ctx, command):
    """Starts the arguments of an action.

    Add paths as File objects, never as strings, so that path mapping can rewrite them.

    Args:
      ctx: The rule or aspect context.
      command: A Command of the generator, as `module:ATTRIBUTE` below the package `opgen`.

    Returns:
      An Args object.
    """
    args = ctx.actions.args().add(command)
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")
    return args

def add_diagnostic_flags(args, attrs):
    """Passes on the values of DIAGNOSTIC_ATTRS.

    Args:
      args: From `opgen_args`.
      attrs: `ctx.attr`, or anything else with `strict` and `allow`.
    """
    args.add("--strict" if attrs.strict else "--nostrict")
    args.add_all(attrs.allow, format_each = "--allow=%s")

def add_templates(args, built_in, overrides):
    """Names the templates that an action may use. They must be among its inputs too.

    Args:
      args: From `opgen_args`.
      built_in: Files from //templates.
      overrides: The user's files, each named like one of those.
    """
    args.add_all(built_in, format_each = "--built_in_template=%s")
    args.add_all(overrides, format_each = "--template=%s")

def run_opgen(ctx, *, mnemonic, progress_message, args, inputs, outputs):
    """Declares one action.

    Args:
      ctx: The rule or aspect context.
      mnemonic: Starts with `Opgen`.
      progress_message: What the console shows.
      args: From `opgen_args`.
      inputs: A list or depset of the files that it reads.
      outputs: The files that it writes.
    """
    python = ctx.toolchains[OPGEN_TOOLCHAIN]
    bootstrap = ctx.file._bootstrap
    generator = bootstrap.path.removesuffix("rules/private/bootstrap.py") + "tools"
    startup = ctx.actions.args().add_all(_ISOLATION).add(bootstrap).add(generator)
    startup.add_all(python.landmarks, map_each = import_path).add("--")
    ctx.actions.run(
        executable = python.interpreter,
        arguments = [startup, args],
        tools = depset([bootstrap], transitive = [python.files, ctx.attr._generator[DefaultInfo].files]),
        inputs = inputs,
        outputs = outputs,
        mnemonic = mnemonic,
        progress_message = progress_message,
        toolchain = OPGEN_TOOLCHAIN,
        execution_requirements = _EXECUTION_REQUIREMENTS,
    )
