"""op_docs: a Markdown reference of ops."""

load(":actions.bzl", "OPGEN_TOOLCHAIN", "TEMPLATE_ATTRS", "TOOL_ATTRS", "add_templates", "opgen_args", "run_opgen")
load(":providers.bzl", "LibrariesInfo", "OpInfo")

visibility("//...")

def _op_docs_impl(ctx):
    page = ctx.actions.declare_file(ctx.label.name + ".md")
    libraries = depset(transitive = [ops[LibrariesInfo].transitive for ops in ctx.attr.ops], order = "postorder")
    docs = depset(transitive = [ops[OpInfo].transitive_docs for ops in ctx.attr.ops])

    # The slices of the aclnn table also make this wait for the action that reports mistakes in the op files.
    files = [file for library in libraries.to_list() for op_file in library.op_files for file in (op_file.src, op_file.slice)]

    args = opgen_args(ctx, "mindspore.commands.docs:ACTION")
    add_templates(args, ctx.files._templates, ctx.files.templates)
    args.add(" ".join(ctx.attr.title.splitlines()), format = "--title=%s")
    args.add_all(docs, format_each = "--doc=%s")
    args.add_all("--", [page] + files)
    run_opgen(
        ctx,
        mnemonic = "OpgenDocs",
        progress_message = "Writing the op reference %{output}",
        args = args,
        inputs = depset(files + ctx.files._templates + ctx.files.templates, transitive = [docs]),
        outputs = [page],
    )
    return [DefaultInfo(files = depset([page]))]

op_docs = rule(
    _op_docs_impl,
    doc = """Writes `<name>.md`, a reference of MindSpore ops with a table of what each backend does, as `opgen docs` does.

```starlark
op_docs(name = "reference", ops = [":ops"])
```""",
    attrs = TOOL_ATTRS | TEMPLATE_ATTRS | {
        "ops": attr.label_list(
            doc = "`op_library` targets. The ops of their `deps` are listed too.",
            providers = [OpInfo, LibrariesInfo],
            mandatory = True,
            allow_empty = False,
        ),
        "title": attr.string(doc = "The page's heading.", default = "Operators"),
        "_templates": attr.label(default = "//templates:mindspore/commands"),
    },
    toolchains = [OPGEN_TOOLCHAIN],
)
