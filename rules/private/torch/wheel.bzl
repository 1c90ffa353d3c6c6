"""The wheel of a torch_extension. It uses nothing of Python's C interface, so it serves every Python."""

load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN", "TOOL_ATTRS", "opgen_args", "run_opgen")
load("//rules/private/extension:wheel.bzl", "PackageInfo", "declare_wheel")

visibility("//...")

def _torch_wheel_impl(ctx):
    package = ctx.attr.extension[PackageInfo]
    tag = "py3-none-linux_" + ctx.attr.machine
    wheel = declare_wheel(ctx, package, tag)
    args = opgen_args(ctx, "mindspore.wheel:WHEEL")
    args.add(wheel, format = "--output=%s")
    args.add_all(["--package=" + package.name, "--package_version=" + package.version, "--tag=" + tag])
    args.add_all(package.requires, format_each = "--requires=%s")
    for path, file in package.files.items():
        args.add(file, format = "--file={}=%s".format(path))
    run_opgen(ctx, mnemonic = "OpgenWheel", progress_message = "Writing %{output}", args = args, inputs = package.files.values(), outputs = [wheel])
    return [DefaultInfo(files = depset([wheel]))]

torch_wheel = rule(
    _torch_wheel_impl,
    attrs = TOOL_ATTRS | {
        "extension": attr.label(providers = [PackageInfo], mandatory = True),
        "machine": attr.string(mandatory = True),
    },
    toolchains = [OPGEN_TOOLCHAIN],
)
