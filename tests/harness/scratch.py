"""What tests put into scratch workspaces."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from harness.paths import ROOT

_NOT_SOURCES = shutil.ignore_patterns(
    *(".git", ".venv", ".*_cache", "__pycache__", "*.egg-info"),
    *("bazel-*", "build", "dist", "user.bazelrc", "MODULE.bazel.lock"),
)

_SMALL_BUILD = """\
load("@rules_opgen//rules:defs.bzl", "op_library", "pyboost_cc_library", "pyboost_sources")

op_library(name = "ops", srcs = glob(["*_op.yaml"]))

pyboost_sources(name = "sources", ops = [":ops"])

pyboost_cc_library(name = "ascend", ops = [":ops"], backend = "ascend", shards = {shards})
"""


def copy_sources(destination, source=ROOT):
    """Copies a tree without what builds leave in it. A copy may be edited, and nobody else edits it."""
    shutil.copytree(source, destination, ignore=_NOT_SOURCES, dirs_exist_ok=True)
    return Path(destination)


def unary_op(name):
    return (
        f"{name}:\n"
        "  args:\n    input:\n      dtype: tensor\n"
        "  returns:\n    output:\n      dtype: tensor\n"
        "  dispatch:\n    enable: True\n"
    )


def write_small_package(workspace, package, names, shards=0):
    """Writes one-tensor ops with the targets `:ops`, `:sources` and `:ascend`."""
    workspace.write(f"{package}/BUILD.bazel", _SMALL_BUILD.format(shards=shards))
    for name in names:
        workspace.write(f"{package}/{name}_op.yaml", unary_op(name))


@contextmanager
def changed(workspace, files):
    """Gives each path its text, or removes it for None, until the block ends."""

    def apply(texts):
        for path, text in texts.items():
            if text is None:
                (workspace.root / path).unlink(missing_ok=True)
            else:
                workspace.write(path, text)

    before = {path: workspace.read(path) if (workspace.root / path).exists() else None for path in files}
    assert all(before[path] != text for path, text in files.items()), "this would change nothing"
    apply(files)
    try:
        yield
    finally:
        apply(before)
