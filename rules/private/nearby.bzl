"""Finds the tables that lie beside a target's files. The command line reads those, and a rule cannot look."""

visibility("//...")

ACLNN_TABLES = ("aclnn_config.yaml", "aclnn_config.yml")
COMPAT_TABLES = ("op_compat.yaml", "op_compat.yml")

NEARBY_ATTRS = {"nearby": attr.label_list(doc = "Private: the macro sets it.", allow_files = True)}

def candidates(srcs, names):
    """Gives the package's files of those names that may lie beside or above one of `srcs`.

    Args:
      srcs: As a macro gets them.
      names: Base names.

    Returns:
      A list of paths, for the attribute `nearby`.
    """
    if not srcs:
        return []
    folders = {"": True}
    if type(srcs) != "select" and all([type(src) == "string" and src.endswith((".yaml", ".yml")) for src in srcs]):
        for src in srcs:
            if not src.startswith(("//", "@")):
                parts = src.removeprefix(":").split("/")
                folders.update([("/".join(parts[:end]) + "/", True) for end in range(1, len(parts))])
    else:
        # The files of a select or a filegroup may be anywhere in the package, but not behind Bazel's own links.
        tops = native.glob(["*"], exclude = ["bazel-*"], exclude_directories = 0, allow_empty = True)
        files = {file: True for file in native.glob(["*"], allow_empty = True)}
        folders.update([(top + "/**/", True) for top in tops if top not in files and not top.startswith(".")])

    # A pattern cannot hold a question mark.
    return native.glob([folder.replace("?", "*") + name for folder in folders for name in names], allow_empty = True)

def nearby_tables(ctx):
    """Gives those of the candidates that lie beside or above one of the rule's files, or beside its BUILD file.

    Args:
      ctx: The context of a rule with `srcs` and NEARBY_ATTRS.

    Returns:
      A list of File.
    """
    return [
        table
        for table in ctx.files.nearby
        if "/" not in table.owner.name or any([src.short_path.startswith(table.short_path.removesuffix(table.basename)) for src in ctx.files.srcs])
    ]
