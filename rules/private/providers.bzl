"""What op_library and pyboost_hook hand to the rules that generate and compile."""

visibility("//...")

OpInfo = provider(
    doc = "The op files of an `op_library`, for rules of your own.",
    fields = {
        "aclnn_config": "File or None: the attribute of that name.",
        "aclnn_tables": "list of File: the tables of Ascend kernels that count for this library, named or not.",
        "docs": "list of File: this library's doc files.",
        "ops": "dict of string to File: this library's ops by name, each with the file that defines it.",
        "srcs": "list of File: this library's op files.",
        "transitive_docs": "depset of File: `docs`, with those of all `deps`.",
        "transitive_srcs": "depset of File: `srcs`, with those of all `deps`.",
    },
)

LibraryInfo = provider(
    doc = "One op_library, as the built-in rules see it.",
    fields = {
        "for_builder": "Whether its ops are read as CustomOpBuilder reads them.",
        "hooks": "tuple of HookInfo.",
        "label": "The library's label.",
        "module": "The namespace of the ops' infer and kernel functions, or empty.",
        "names": "File: the ops' names. It changes only when an op is added, removed or renamed.",
        "op_files": "tuple of struct(src, ops, slice): a file, the names of its ops, and its part of the aclnn table.",
        "places": "tuple of Files: where each op and doc is. Only validation reads them.",
        "restyles": "tuple of Label: the other libraries that `templates` are for.",
        "templates": "tuple of File: replacements for built-in templates.",
    },
)

LibrariesInfo = provider(
    doc = "An op_library and all that it depends on.",
    fields = {
        "direct": "LibraryInfo.",
        "transitive": "depset of LibraryInfo, dependencies first.",
    },
)

HookInfo = provider(
    doc = "Hand-written sources of one op. See pyboost_hook.",
    fields = ["backends", "cc_info", "copts", "label", "op", "releases", "srcs", "supplies_headers", "uses"],
)
