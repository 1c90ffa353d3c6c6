"""The public rules of rules_opgen."""

load("//rules/private:macros.bzl", _op_library = "op_library", _paddle_cc_library = "paddle_cc_library")
load("//rules/private:op_docs.bzl", _op_docs = "op_docs")
load("//rules/private:providers.bzl", _OpInfo = "OpInfo")
load("//rules/private:toolchain.bzl", _opgen_toolchain = "opgen_toolchain")
load("//rules/private/executorch:library.bzl", _executorch_cc_library = "executorch_cc_library")
load("//rules/private/executorch:selection_headers.bzl", _executorch_selection_headers = "executorch_selection_headers")
load("//rules/private/extension:macro.bzl", _mindspore_extension = "mindspore_extension")
load("//rules/private/extension:test.bzl", _mindspore_extension_test = "mindspore_extension_test")
load("//rules/private/fused_kernels:cc_library.bzl", _fused_kernel_cc_library = "fused_kernel_cc_library")
load("//rules/private/fused_kernels:launch.bzl", _fused_kernel_library = "fused_kernel_library")
load("//rules/private/pyboost:cc_library.bzl", _pyboost_cc_library = "pyboost_cc_library")
load("//rules/private/pyboost:hook.bzl", _pyboost_hook = "pyboost_hook")
load("//rules/private/pyboost:sources.bzl", _pyboost_sources = "pyboost_sources")
load("//rules/private/torch:macro.bzl", _torch_extension = "torch_extension", _torch_extension_test = "torch_extension_test")

OpInfo = _OpInfo
executorch_cc_library = _executorch_cc_library
executorch_selection_headers = _executorch_selection_headers
fused_kernel_cc_library = _fused_kernel_cc_library
fused_kernel_library = _fused_kernel_library
mindspore_extension = _mindspore_extension
mindspore_extension_test = _mindspore_extension_test
op_docs = _op_docs
op_library = _op_library
opgen_toolchain = _opgen_toolchain
paddle_cc_library = _paddle_cc_library
pyboost_cc_library = _pyboost_cc_library
pyboost_hook = _pyboost_hook
pyboost_sources = _pyboost_sources
torch_extension = _torch_extension
torch_extension_test = _torch_extension_test
