"""The repositories that every user of the rules needs."""

load(":host_compiler.bzl", "host_compiler_repository")
load(":python_repository.bzl", "python_repository")

visibility("//...")

# buildifier: disable=unnamed-macro
def tool_repositories():
    python_repository(name = "opgen_python")
    host_compiler_repository(name = "opgen_host_compiler")

def _tools_impl(module_ctx):
    tool_repositories()

    # What these hold depends on the host, so it does not belong in a lock file.
    return module_ctx.extension_metadata(reproducible = True)

tools = module_extension(_tools_impl)
