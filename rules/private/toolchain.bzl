"""The Python that runs the generator."""

visibility("public")  # The default toolchain's repository loads this file.

_PACKAGES = ["absl", "flatbuffers", "jinja2", "markupsafe", "yaml"]

def import_path(file):
    """Gives the entry of sys.path that a file shows to be needed.

    Args:
      file: One of the toolchain's `packages`.

    Returns:
      A path, or None.
    """
    if file.extension == "zip":
        return file.path
    root, _, package = file.dirname.rpartition("/")
    return (root or ".") if package in _PACKAGES and file.basename in ["__init__.py", "__init__.pyc"] else None

def _files_of(targets):
    infos = [target[DefaultInfo] for target in targets]
    return depset(transitive = [info.files for info in infos] + [info.default_runfiles.files for info in infos if info.default_runfiles])

def _opgen_toolchain_impl(ctx):
    if bool(ctx.attr.interpreter) == bool(ctx.attr.interpreter_path):
        fail("set exactly one of `interpreter` and `interpreter_path`")
    packages = _files_of(ctx.attr.packages)
    landmarks = {import_path(file): file for file in packages.to_list() if import_path(file)}
    if not landmarks:
        fail("`packages` must hold the files of PyYAML, Jinja2, MarkupSafe and absl-py")
    return [platform_common.ToolchainInfo(
        interpreter = ctx.file.interpreter or ctx.attr.interpreter_path,
        landmarks = landmarks.values(),  # A file for each entry of sys.path, as path mapping cannot map a string.
        files = depset(ctx.files.interpreter, transitive = [packages, _files_of(ctx.attr.files)]),
    )]

opgen_toolchain = rule(
    _opgen_toolchain_impl,
    doc = """A Python 3.10 or later, and its packages, to run the generator.

Register it with `toolchain(toolchain_type = "@rules_opgen//rules:toolchain_type", ...)`. The default one,
which needs pip, is then never fetched. Its attributes are built for the execution platform.""",
    attrs = {
        "files": attr.label_list(doc = "What the interpreter needs to run, such as its standard library.", allow_files = True, cfg = "exec"),
        "interpreter": attr.label(doc = "The interpreter, as a declared file.", allow_single_file = True, cfg = "exec"),
        "interpreter_path": attr.string(doc = "The absolute path of an interpreter on the host, in place of `interpreter`."),
        "packages": attr.label_list(
            doc = "PyYAML, Jinja2, MarkupSafe and absl-py: their files, zips of them, or `py_library` targets. Reading a `.pte` model also takes flatbuffers.",
            allow_files = True,
            cfg = "exec",
            mandatory = True,
        ),
    },
)
