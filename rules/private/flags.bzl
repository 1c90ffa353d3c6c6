"""A command-line flag. It is not bazel_skylib's, so that the offline replacement for that module needs only `bzl_library`."""

visibility("//...")

FlagInfo = provider("The value of a flag.", fields = ["value"])

def _flag_impl(ctx):
    return [FlagInfo(value = ctx.build_setting_value)]

bool_flag = rule(_flag_impl, build_setting = config.bool(flag = True))
