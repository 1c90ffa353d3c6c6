"""One copy of the checkout and one Bazel server serve all these tests.

A test cleans when it changes to another cache: Bazel leaves outputs in the one before, and would miss them.
"""

import pytest

from harness.bazel import Workspace
from harness.scratch import changed, copy_sources
from harness.subjects import CATALOG, REAL_OPS, add_consumers, add_real_ops


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("incremental")
    with Workspace(copy_sources(folder / "checkout"), folder / "output") as workspace:
        workspace.write("user.bazelrc", f"common --disk_cache={folder / 'cache'}\n")
        yield workspace


@pytest.fixture(scope="session")
def real_ops(checkout, corpus):
    add_real_ops(checkout, corpus)
    return REAL_OPS


HEAVY = [pytest.param(name, marks=pytest.mark.full) for name in ("precompiled", "corpus")]


@pytest.fixture(scope="session", params=["catalog", *HEAVY])
def subject(request, checkout, tmp_path_factory):
    """An op tree with a cache of its own, which holds its unedited build and no other subject's edits."""
    subject = request.getfixturevalue("real_ops") if request.param == "corpus" else CATALOG
    flags = f"common --disk_cache={tmp_path_factory.mktemp('cache')}\n"
    flags += "common --features=gcc_precompiled_headers\n" if request.param == "precompiled" else ""
    with changed(checkout, {"user.bazelrc": flags}):
        add_consumers(checkout, subject)
        checkout.run("clean")
        checkout.run("build", *subject.targets, f"//{subject.consumers}:all")
        yield subject
        checkout.run("clean")
