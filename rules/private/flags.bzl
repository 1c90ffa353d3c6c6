"""A command-line flag. bazel_skylib has one too, but would be our only reason to depend on it."""

visibility("//...")

FlagInfo = provider("The value of a flag.", fields = ["value"])

def _flag_impl(ctx):
    return [FlagInfo(value = ctx.build_setting_value)]

bool_flag = rule(_flag_impl, build_setting = config.bool(flag = True))
