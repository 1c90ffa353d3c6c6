"""pyboost_sources: generation without a compiler."""

load("//rules/private:actions.bzl", "OPGEN_TOOLCHAIN")
load("//rules/private:providers.bzl", "OpInfo")
load(":aggregate.bzl", "aggregate", "check_ops", "read_all_ops")
load(":generate.bzl", "generated_ops")
load(":layout.bzl", "BACKENDS", "DEFAULT_RELEASE", "check_backends", "files_of")
load(":selection.bzl", "PYBOOST_ATTRS", "rule_overrides", "select_ops")
load(":templates.bzl", "templates_for")

visibility("//...")

def _python(ctx, selection):
    names = [file["path"].rpartition("/")[2] for file in selection.release.python_files.values()]
    outputs = [ctx.actions.declare_file(ctx.label.name + "/python/" + name) for name in names]
    read_all_ops(
        ctx,
        selection,
        selection.release.actions + ":PYTHON",
        templates = templates_for(ctx, selection.release, "python", rule_overrides(ctx)),
        docs = depset(transitive = [ops[OpInfo].transitive_docs for ops in ctx.attr.ops]),
        outputs = outputs,
        mnemonic = "OpgenPython",
        progress_message = "Generating the Python wrappers of %{label}",
    )
    return outputs

def _pyboost_sources_impl(ctx):
    backends = ctx.attr.backends
    check_backends(backends, "backends")
    selection = select_ops(ctx, DEFAULT_RELEASE, generated_ops(ctx, DEFAULT_RELEASE), backends)
    ops = selection.selected.values()
    lists = aggregate(ctx, selection, backends = backends, defined = selection.selected.keys(), implemented = selection.selected.keys())

    groups = dict(
        op_defs = [lists.names, lists.primitives, lists.definitions] + files_of(ops, ["primitive", "definition", "kernel_header"]),
        classes = [lists.factory, lists.register_header, lists.register_source] + ([lists.cpu_fallback] if "cpu" in backends else []) +
                  files_of(ops, ["header", "source", "backend_header", "backend_source"], backends),
        gradients = [lists.gradient_registry, lists.gradient_fallbacks] + files_of(ops, ["source"]),
        bindings = [lists.bindings_header, lists.bindings_source, lists.native_header, lists.native_source] + files_of(ops, ["binding"]),
    )
    groups = {name: depset(files) for name, files in groups.items()}
    return [
        DefaultInfo(files = depset(transitive = groups.values())),
        OutputGroupInfo(
            hook_headers = depset(files_of(ops, DEFAULT_RELEASE.hook_declarations, backends)),
            python = depset(_python(ctx, selection)),
            _validation = check_ops(ctx, selection).between_ops,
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
