"""Gives each of an extension's sources only the generated headers that it includes.

Every header that a compile declares is in its cache key, and analysis cannot read a source. So one cheap action
copies each source's headers into a folder of its own, which changes only when one of those does.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//rules/private:actions.bzl", "opgen_args", "run_opgen")

visibility("//...")

def visible_headers(ctx, sources, written, generated):
    """Declares that action.

    Args:
      ctx: The rule context.
      sources: Hand-written sources.
      written: Hand-written headers, through which a source may include a generated one.
      generated: A dict of generated headers, by the name that they are included under.

    Returns:
      A CcCompilationContext for each source.
    """
    if not sources:
        return []
    folders = [ctx.actions.declare_directory("{}.opgen/visible/{}.d".format(ctx.label.name, source.short_path.removeprefix("../"))) for source in sources]
    args = opgen_args(ctx, "mindspore.pyboost.visible_headers:COMMAND")
    for name, header in generated.items():
        args.add(header, format = "--generated=" + name + "=%s")
    args.add_all(written, format_each = "--written=%s")
    args.add_all("--", [file for pair in zip(sources, folders) for file in pair], expand_directories = False)
    run_opgen(
        ctx,
        mnemonic = "OpgenHeaders",
        progress_message = "Finding the op headers that the sources of %{label} include",
        args = args,
        inputs = sources + written + generated.values(),
        outputs = folders,
    )
    return [cc_common.create_compilation_context(headers = depset([folder]), quote_includes = depset([folder.path])) for folder in folders]
