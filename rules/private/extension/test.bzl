"""mindspore_extension_test: the checker and the author's own tests, in the Python that has the extension."""

visibility("//...")

# MindSpore's tracer fails on a frame without source, such as that of a frozen module.
_SCRIPT = """\
#!/bin/sh
export RUNFILES_DIR="${{RUNFILES_DIR:-$0.runfiles}}"
exec "./{python}" -X frozen_modules=off "{main}" {srcs}
"""

def _mindspore_extension_test_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, is_executable = True, content = _SCRIPT.format(
        python = ctx.executable.extension.short_path,
        main = ctx.file._main.short_path,
        srcs = " ".join(['"{}"'.format(file.short_path) for file in ctx.files.srcs]),
    ))
    runfiles = ctx.runfiles(ctx.files.srcs + ctx.files.data + [ctx.file._main])
    return [
        DefaultInfo(
            executable = script,
            runfiles = runfiles.merge_all([it[DefaultInfo].default_runfiles for it in [ctx.attr.extension] + ctx.attr.data]),
        ),
        # MindSpore itself is not among the runfiles: it is 2.5 GB.
        testing.ExecutionInfo({"local": "1"}),
    ]

mindspore_extension_test = rule(
    _mindspore_extension_test_impl,
    doc = """Tests a `mindspore_extension` in the Python that has MindSpore, on this machine and outside the sandbox.

It runs the `unittest` cases of each file in `srcs`, and the [checker](../package/checking-ops.md) on each item of a file's list
`SAMPLES`. `--test_filter` picks those whose name has that text.

```starlark
mindspore_extension_test(name = "test", srcs = ["samples.py"], extension = ":my_ops")
```""",
    attrs = {
        "data": attr.label_list(doc = "Files that the tests read.", allow_files = True),
        "extension": attr.label(
            doc = "The extension, or its `.host_ascend` to run on the stand-in for CANN.",
            executable = True,
            cfg = "target",
            mandatory = True,
        ),
        "srcs": attr.label_list(
            doc = "Python files, which can import each other by name.",
            allow_files = [".py"],
            allow_empty = False,
            mandatory = True,
        ),
        "_main": attr.label(default = ":run_tests.py", allow_single_file = True),
    },
    test = True,
)
