"""The floor for generation under Bazel: worker actions that create their outputs and do nothing else."""

_TOOLCHAIN = "@rules_opgen//rules:toolchain_type"

_WORKER = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    for path in request["arguments"]:
        open(path, "w").close()
    print(json.dumps({"requestId": request.get("requestId", 0)}), flush=True)
"""

def _noop_impl(ctx):
    python = ctx.toolchains[_TOOLCHAIN]
    files = []
    for index, src in enumerate(ctx.files.srcs):
        outputs = [ctx.actions.declare_file("%s/%d/%d" % (ctx.label.name, part, index)) for part in range(ctx.attr.outputs_each)]
        args = ctx.actions.args().add_all(outputs)
        args.use_param_file("@%s", use_always = True).set_param_file_format("multiline")
        ctx.actions.run(
            executable = python.interpreter,
            arguments = ["-I", "-S", "-c", _WORKER, args],
            tools = python.files,
            inputs = [src],
            outputs = outputs,
            mnemonic = "Noop",
            toolchain = _TOOLCHAIN,
            execution_requirements = {"requires-worker-protocol": "json", "supports-multiplex-workers": "1"},
        )
        files += outputs
    return [DefaultInfo(files = depset(files))]

noop = rule(
    _noop_impl,
    attrs = {"outputs_each": attr.int(), "srcs": attr.label_list(allow_files = True)},
    toolchains = [_TOOLCHAIN],
)
