"""The wheel of a mindspore_extension."""

load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN", "TOOL_ATTRS", "opgen_args", "run_opgen")

visibility("//...")

PackageInfo = provider(
    doc = "The Python package that an extension builds.",
    fields = {
        "files": "A dict of its files, by their path within it.",
        "name": "What it is imported as.",
        "requires": "The requirements of its wheel, beyond MindSpore.",
        "version": "The version of its wheel.",
    },
)

def declare_wheel(ctx, package, tag):
    """Declares a wheel's file, under the name that pip expects of what wheel.py writes.

    Args:
      ctx: The rule context.
      package: A PackageInfo.
      tag: Such as `py3-none-any`.

    Returns:
      A File.
    """
    project = "_".join([word for word in package.name.lower().split("_") if word])
    return ctx.actions.declare_file("{}-{}-{}.whl".format(project, package.version, tag))

def _extension_wheel_impl(ctx):
    package = ctx.attr.extension[PackageInfo]

    # The repository gives these as the names of empty files, as analysis cannot read a file.
    tag, release = ctx.file._wheel_tag.basename, ctx.file._release.basename
    wheel = declare_wheel(ctx, package, tag)
    args = opgen_args(ctx, "mindspore.wheel:WHEEL")
    args.add(wheel, format = "--output=%s")
    args.add(package.name, format = "--package=%s")
    args.add(package.version, format = "--package_version=%s")
    args.add(tag, format = "--tag=%s")
    args.add_all(["mindspore==" + release] + package.requires, format_each = "--requires=%s")
    for path, file in package.files.items():
        args.add(file, format = "--file={}=%s".format(path))
    run_opgen(
        ctx,
        mnemonic = "OpgenWheel",
        progress_message = "Writing %{output}",
        args = args,
        inputs = package.files.values(),
        outputs = [wheel],
    )
    return [DefaultInfo(files = depset([wheel]))]

extension_wheel = rule(
    _extension_wheel_impl,
    attrs = TOOL_ATTRS | {
        "extension": attr.label(providers = [PackageInfo], mandatory = True),
        "_release": attr.label(default = "@opgen_mindspore//:release_file", allow_single_file = True),
        "_wheel_tag": attr.label(default = "@opgen_mindspore//:wheel_tag_file", allow_single_file = True),
    },
    toolchains = [OPGEN_TOOLCHAIN],
)
