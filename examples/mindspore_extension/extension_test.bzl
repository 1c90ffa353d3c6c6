"""Runs a Python test with an extension's interpreter, so that the example needs no other rule set."""

def _extension_test_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    command = '#!/bin/sh\nexec "./{}" "{}" "$@"\n'.format(ctx.executable.extension.short_path, ctx.file.src.short_path)
    ctx.actions.write(script, command, is_executable = True)
    runfiles = ctx.runfiles([ctx.file.src]).merge(ctx.attr.extension[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = script, runfiles = runfiles)]

extension_test = rule(
    _extension_test_impl,
    attrs = {
        "extension": attr.label(executable = True, cfg = "target", mandatory = True),
        "src": attr.label(allow_single_file = [".py"], mandatory = True),
    },
    test = True,
)
