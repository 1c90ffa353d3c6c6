"""The targets that the folder of each release has."""

load("@rules_cc//cc:cc_library.bzl", "cc_library")

visibility("//...")

def release_folder(name, differs_from = None):
    """Declares the targets of a release's folder.

    Args:
      name: Of the library of its headers.
      differs_from: The next release's folder. Its headers serve wherever this one has none of that name.
    """
    native.exports_files(["wheels.txt"])
    cc_library(
        name = name,
        includes = ["include"],
        tags = ["manual"],
        textual_hdrs = native.glob(["include/**"]),
        deps = [differs_from + ":headers" if differs_from else "@opgen_mindspore//:mindspore"],
    )
