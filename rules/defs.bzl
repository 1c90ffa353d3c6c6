"""The public rules of rules_opgen."""

load("//rules/private:op_library.bzl", _op_library = "op_library")
load("//rules/private:providers.bzl", _OpInfo = "OpInfo")
load("//rules/private:toolchain.bzl", _opgen_toolchain = "opgen_toolchain")

OpInfo = _OpInfo
op_library = _op_library
opgen_toolchain = _opgen_toolchain
