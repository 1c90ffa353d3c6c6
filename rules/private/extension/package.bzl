"""The files of an extension's Python package that are neither generated nor compiled."""

visibility("//...")

PACKAGE_ATTRS = {
    "backward": attr.label(doc = "A Python file with an `<op>_backward` for each op that has a gradient.", allow_single_file = [".py"]),
    "py_srcs": attr.label_list(
        doc = "More files for the package, such as your own modules. Each keeps its path below its BUILD file.",
        allow_files = True,
    ),
    "requires": attr.string_list(doc = "What the wheel requires besides MindSpore, such as `scipy>=1.10`."),
    "version": attr.string(doc = "The version of the wheel that `<name>.wheel` builds.", default = "0.0.0"),
    "_python_support": attr.label(default = "//extension/mindspore:python_support"),
    "_release": attr.label(default = "@opgen_mindspore//:release_file", allow_single_file = True),
}

# For a rule whose package acts on these at the end of its import.
STARTUP_ATTRS = {
    "ascend_vendors": attr.label_list(
        doc = """The files of compiled custom op packages for Ascend, each below a folder `vendors/<name>/`. The package
carries them, and its import puts them on `ASCEND_CUSTOM_OPP_PATH`.""",
        allow_files = True,
    ),
    "on_import": attr.label(doc = "A Python file that runs at the end of the package's import.", allow_single_file = [".py"]),
}

# As a DT_RPATH, it also serves the libraries that those libraries need.
_FIND_CARRIED = ["-Wl,--disable-new-dtags", "-Wl,-rpath,$ORIGIN/_libs"]

def carried_libraries(ctx, infos):
    """Finds the prebuilt shared libraries that the package takes along.

    Args:
      ctx: The context of a rule with PACKAGE_ATTRS.
      infos: The CcInfos of what the user has it link.

    Returns:
      A struct of the `files`, by their path in the package, and the `linkopts` with which it finds them.
    """
    inputs = depset(transitive = [info.linking_context.linker_inputs for info in infos]).to_list()
    files = {
        "_libs/" + library.dynamic_library.basename: library.dynamic_library
        for input in inputs
        if input.owner.workspace_name != ctx.attr._release.label.workspace_name
        for library in input.libraries
        if library.dynamic_library and not (library.pic_static_library or library.static_library)
    }
    return struct(files = files, linkopts = _FIND_CARRIED if files else [])

def _below_package(file):
    owner = file.owner
    folder = "/".join([part for part in [owner.workspace_name and "../" + owner.workspace_name, owner.package] if part])
    return file.short_path.removeprefix(folder + "/") if folder else file.short_path

def _vendor_files(ctx):
    files = {}
    for file in getattr(ctx.files, "ascend_vendors", []):
        _, found, path = ("/" + file.short_path).rpartition("/vendors/")
        if not found or "/" not in path or file.is_directory:
            fail("{} is no file below a folder vendors/<name>/".format(file.short_path), attr = "ascend_vendors")
        if files.setdefault("vendors/" + path, file) != file:
            fail("two files would be vendors/" + path, attr = "ascend_vendors")
    return files

def complete_package(ctx, made, carried, internals):
    """Puts the remaining files into the package's folder.

    Args:
      ctx: The context of a rule with PACKAGE_ATTRS.
      made: The files that are at its top already.
      carried: From `carried_libraries`.
      internals: The runtime's `python_internals`.

    Returns:
      A dict of all its files, by their path in it.
    """
    files = {file.basename: file for file in made}
    files["py.typed"] = ctx.actions.declare_file(ctx.label.name + "/py.typed")
    ctx.actions.write(files["py.typed"], "")

    links = {_below_package(file): file for file in ctx.files._python_support} | carried.files
    links["_support/internals.py"] = internals
    links |= {"_backward.py": file for file in ctx.files.backward} | {"_on_import.py": file for file in getattr(ctx.files, "on_import", [])}
    links |= _vendor_files(ctx)
    own_names = [path.partition("/")[0].removesuffix(".py") for path in files.keys() + links.keys()]
    for file in ctx.files.py_srcs:
        path = _below_package(file).removeprefix(ctx.label.name + "/")
        if path in links or path.partition("/")[0].removesuffix(".py") in own_names:
            fail("the package has a '{}' already; rename {}".format(path.partition("/")[0], file.short_path), attr = "py_srcs")
        links[path] = file
    for path, file in links.items():
        files[path] = ctx.actions.declare_file(ctx.label.name + "/" + path)
        ctx.actions.symlink(output = files[path], target_file = file)
    return files
