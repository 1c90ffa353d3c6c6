"""The release of MindSpore that extensions are built for."""

load("//extension/mindspore/releases/v2_10:release.bzl", _V2_10 = "RELEASE")

visibility("//...")

RELEASE = _V2_10
