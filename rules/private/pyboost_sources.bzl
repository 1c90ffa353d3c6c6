"""pyboost_sources: generation without a compiler."""

load(":actions.bzl", "OPGEN_TOOLCHAIN", "opgen_args", "run_opgen")
load(":op_library.bzl", "validate")
load(":providers.bzl", "OpInfo")
load(":pyboost_generate.bzl", "PYBOOST_ATTRS", "add_rule_templates", "aggregate", "select_ops")
load(":pyboost_layout.bzl", "BACKENDS", "PYTHON_FILES")

visibility("//...")

def _python(ctx, selection):
    """Nothing compiles these, and each file holds all the ops, so one action reads them all."""
    outputs = [ctx.actions.declare_file(ctx.label.name + "/python/" + name) for name in PYTHON_FILES]
    srcs = [file.src for library in selection.libraries for file in library.op_files if any([name in selection.selected for name in file.ops])]
    docs = depset(transitive = [ops[OpInfo].transitive_docs for ops in ctx.attr.ops])
    args = opgen_args(ctx, "mindspore.v2_4.actions:PYTHON")
    templates = add_rule_templates(ctx, args)
    args.add_joined(selection.selected.keys(), join_with = " ", format_joined = "--selected=%s")
    args.add_all(docs, format_each = "--doc=%s")
    args.add_all(outputs, format_each = "--output=%s")
    args.add_all("--", srcs)
    run_opgen(
        ctx,
        mnemonic = "OpgenPython",
        progress_message = "Generating the Python wrappers of %{label}",
        args = args,
        # The manifests make this wait for the action that reports mistakes in the op files.
        inputs = depset(srcs + templates + [library.names for library in selection.libraries], transitive = [docs]),
        outputs = outputs,
    )
    return outputs

def _pyboost_sources_impl(ctx):
    backends = ctx.attr.backends
    for backend in backends:
        if backend not in BACKENDS:
            fail("unknown backend '{}'; the backends are {}".format(backend, ", ".join(BACKENDS)), attr = "backends")
    selection = select_ops(ctx, backends)
    ops = selection.selected.values()
    lists = aggregate(ctx, selection, backends = backends, defined = selection.selected.keys(), implemented = selection.selected.keys())
    classes = [op.backends[backend] for op in ops for backend in backends]

    groups = dict(
        op_defs = [lists.names, lists.primitives, lists.definitions] + [file for op in ops for file in (op.primitive, op.definition)],
        classes = [lists.factory, lists.register_header, lists.register_source] +
                  [file for files in ops + classes for file in (files.header, files.source)],
        gradients = [lists.gradient_registry, lists.gradient_fallbacks] + [op.source for op in ops],
        bindings = [lists.bindings_header, lists.bindings_source, lists.native_header, lists.native_source] + [op.binding for op in ops],
    )
    groups = {name: depset(files) for name, files in groups.items()}
    return [
        DefaultInfo(files = depset(transitive = groups.values())),
        OutputGroupInfo(
            hook_headers = depset([file for op in ops for file in (op.infer, op.view)] + [files.customize for files in classes]),
            python = depset(_python(ctx, selection)),
            _validation = validate(ctx, selection.libraries, view_twins = True),
            **groups
        ),
    ]

pyboost_sources = rule(
    _pyboost_sources_impl,
    doc = """Generates PyBoost code for MindSpore 2.4, and compiles none of it.

The default outputs are the output groups `op_defs`, `classes`, `gradients` (the gradient entries and their registry)
and `bindings` (with the native gradient functions). `hook_headers` declares the hand-written functions, and `python`
has `pyboost_inner_prim.py` and `gen_extend_func.py`.""",
    attrs = PYBOOST_ATTRS | {
        "backends": attr.string_list(doc = "The backends whose classes to give.", default = BACKENDS),
    },
    toolchains = [OPGEN_TOOLCHAIN],
)
