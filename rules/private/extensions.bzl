"""The repositories that every user of the rules needs."""

load("//third_party/cann_headers:kernels.bzl", "cann_kernels_repository")
load("//third_party/cann_headers:repository.bzl", "cann_repository")
load("//third_party/executorch_wheel:repository.bzl", "executorch_repository")
load("//third_party/mindspore_wheel:repository.bzl", "mindspore_repository")
load("//third_party/paddle_wheel:repository.bzl", "paddle_repository")
load("//third_party/torch_wheel:repository.bzl", "torch_repository")
load(":host_compiler.bzl", "host_compiler_repository")
load(":python_repository.bzl", "python_repository")

visibility("//...")

# buildifier: disable=unnamed-macro
def tool_repositories():
    """Declares them, for MODULE.bazel and WORKSPACE alike. Each is fetched only when a target needs it."""
    python_repository(name = "opgen_python")
    host_compiler_repository(name = "opgen_host_compiler")
    cann_repository(name = "opgen_cann")
    cann_kernels_repository(name = "opgen_cann_kernels")
    executorch_repository(name = "opgen_executorch")
    mindspore_repository(name = "opgen_mindspore")
    paddle_repository(name = "opgen_paddle")
    torch_repository(name = "opgen_torch")

def _tools_impl(module_ctx):
    tool_repositories()

    # What these hold depends on the host, so it does not belong in a lock file.
    return module_ctx.extension_metadata(reproducible = True)

tools = module_extension(_tools_impl)
