"""Where generated files go in a MindSpore 2.4 tree. rules/private/pyboost_layout.bzl declares the same paths.

An op's parts share a translation unit wherever MindSpore's CMake build puts them in the same library.
"""

OP_DEF = "mindspore/ops/op_def/auto_generate"
COMMON = "mindspore/ops/kernel/common/pyboost/auto_generate"
GRADIENTS = "mindspore/ccsrc/runtime/pynative/op_function/auto_generate"
BINDINGS = "mindspore/ccsrc/pipeline/pynative/op_function/auto_generate"
NATIVE = "mindspore/ccsrc/pipeline/pynative/grad/function/auto_generate"
PYTHON = "mindspore/python/mindspore/ops/auto_generate"

# An include directory of its own, to be searched last, so that a hand-written header wins.
HOOKS = "hooks"


def backend_folder(backend: str) -> str:
    return f"mindspore/ops/kernel/{backend}/pyboost/auto_generate"
