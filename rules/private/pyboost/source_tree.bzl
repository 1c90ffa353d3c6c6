"""Makes the headers of a MindSpore 2.4 checkout the runtime."""

visibility("//...")

_FOLDERS = ["include", "mindspore/ccsrc", "mindspore/core", "mindspore/ops", "third_party/securec"]

_INCLUDES = [".", "third_party", "third_party/securec/include"] + ["mindspore/" + folder for folder in [
    "ops",
    "ops/kernel",
    "ccsrc",
    "ccsrc/include",
    "ccsrc/minddata/dataset",
    "core",
    "core/include",
    "core/mindrt",
    "core/mindrt/include",
    "core/mindrt/src",
]]

_OP_REGISTER = "kernel/common/pyboost/op_register.h"
_VALUE_CONVERTER = "runtime/pynative/op_function/value_converter.h"

_HEAVY_HEADERS = {
    "ascend": [_OP_REGISTER, "kernel/ascend/pyboost/aclnn_utils.h", "plugin/device/ascend/hal/device/ascend_stream_manager.h"],
    "bindings": [
        _OP_REGISTER,
        _VALUE_CONVERTER,
        "pipeline/pynative/pynative_utils.h",
        "pipeline/pynative/op_function/converter.h",
        "include/common/expander/core/node.h",
    ],
    "common": [_OP_REGISTER, _VALUE_CONVERTER, "runtime/pynative/op_function/pyboost_grad_functions.h", "ops/op_def.h"],
    "cpu": [_OP_REGISTER],
    "gpu": [_OP_REGISTER],
}

_BUILD = """\
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("{rule}", "pyboost_runtime")

cc_library(
    name = "headers",
    textual_hdrs = glob(["**/*.h", "**/*.hpp", "**/*.inc"], exclude = ["tree/**/auto_generate/**"], allow_empty = True),
    defines = {defines},
    includes = {includes},
)

pyboost_runtime(
    name = "runtime",
    heavy_headers = {heavy_headers},
    is_source_tree = True,
    library = ":headers",
    release = "mindspore-2.4",
    shards = 16,
    uses = ["cast", "contiguous"],
    visibility = ["//visibility:public"],
)
"""

def _resolve(rctx, path):
    return rctx.path(path) if path.startswith("/") else rctx.workspace_root.get_child(path)

def _mindspore_source_tree_impl(rctx):
    tree = _resolve(rctx, rctx.attr.path)
    if not tree.get_child("mindspore/ops/kernel/common/pyboost/op_runner.h").exists:
        fail("%s is no MindSpore 2.4 checkout: it lacks mindspore/ops/kernel/common/pyboost/op_runner.h" % tree)
    for folder in _FOLDERS:
        if tree.get_child(folder).exists:
            rctx.symlink(tree.get_child(folder), "tree/" + folder)
    includes = [("tree/" + folder).removesuffix("/.") for folder in _INCLUDES]
    for index, folder in enumerate(rctx.attr.include_dirs):
        if not _resolve(rctx, folder).exists:
            fail("%s does not exist" % folder, attr = "include_dirs")
        includes.append("extra/%d" % index)
        rctx.symlink(_resolve(rctx, folder), includes[-1])
    rctx.file("BUILD.bazel", _BUILD.format(rule = Label(":runtime.bzl"), defines = rctx.attr.defines, includes = includes, heavy_headers = _HEAVY_HEADERS))

mindspore_source_tree = repository_rule(
    _mindspore_source_tree_impl,
    doc = """Exposes the headers of a MindSpore 2.4 checkout as `@<name>//:runtime`, for the `runtime` of a
`pyboost_cc_library`. It has headers only: linking is left to MindSpore's own build.""",
    attrs = {
        "defines": attr.string_list(doc = "Defines for every file that sees the headers.", default = ["USE_GLOG"]),
        "include_dirs": attr.string_list(doc = "Folders with the headers of Python, glog, pybind11, nlohmann, robin_hood and, for Ascend, CANN."),
        "path": attr.string(doc = "The checkout: absolute, or relative to the workspace.", mandatory = True),
    },
    local = True,
)
