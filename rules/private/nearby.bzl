"""Finds the tables that lie beside a target's files. The command line reads those, and a rule cannot look."""

visibility("//...")

ACLNN_TABLES = ("aclnn_config.yaml", "aclnn_config.yml")
COMPAT_TABLES = ("op_compat.yaml", "op_compat.yml")

NEARBY_ATTRS = {"nearby": attr.label_list(doc = "Private: the macro sets it.", allow_files = True)}

def nearby(srcs, names):
    """Gives the package's files of those names that lie beside or above one of `srcs`.

    Args:
      srcs: As a macro gets them. A `select` cannot be read, so its files may be anywhere in the package.
      names: Base names.

    Returns:
      A list of paths.
    """
    if not srcs:
        return []
    folders = {"": True}
    if type(srcs) == "select":
        folders["**/"] = True
    else:
        for src in srcs:
            if type(src) == "string" and not src.startswith(("//", "@")):
                parts = src.removeprefix(":").split("/")
                folders.update([("/".join(parts[:end]) + "/", True) for end in range(1, len(parts))])
    return native.glob([folder + name for folder in folders for name in names], allow_empty = True)
