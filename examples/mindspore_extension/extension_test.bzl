"""Runs Python tests with an extension's interpreter, so that the example needs no other rule set."""

# MindSpore's tracer fails on a frame without source, such as that of a frozen `runpy`.
_SCRIPT = """\
#!/bin/sh
PYTHONPATH="{folder}" exec "./{python}" -X frozen_modules=off -m unittest "$@" {modules}
"""

def _extension_test_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, is_executable = True, content = _SCRIPT.format(
        folder = ctx.files.srcs[0].short_path.rpartition("/")[0],
        modules = " ".join([file.basename.removesuffix(".py") for file in ctx.files.srcs]),
        python = ctx.executable.extension.short_path,
    ))
    runfiles = ctx.runfiles(ctx.files.srcs).merge(ctx.attr.extension[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = script, runfiles = runfiles)]

extension_test = rule(
    _extension_test_impl,
    attrs = {
        "extension": attr.label(executable = True, cfg = "target", mandatory = True),
        "srcs": attr.label_list(allow_files = [".py"], mandatory = True, doc = "`unittest` modules in one folder."),
    },
    test = True,
)
