"""The rules that take a table from beside their files."""

load(":nearby.bzl", "ACLNN_TABLES", "COMPAT_TABLES", "candidates")
load(":op_library.bzl", _op_library = "op_library")
load(":paddle.bzl", _paddle_cc_library = "paddle_cc_library")

visibility("//...")

def op_library(name, **kwargs):
    _op_library(name = name, nearby = candidates(kwargs.get("srcs"), ACLNN_TABLES), **kwargs)

def paddle_cc_library(name, **kwargs):
    _paddle_cc_library(name = name, nearby = candidates(kwargs.get("srcs"), COMPAT_TABLES), **kwargs)
