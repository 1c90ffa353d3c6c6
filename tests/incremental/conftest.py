"""One copy of the checkout, one Bazel server and one disk cache serve all these tests."""

import pytest

from harness.bazel import Workspace
from harness.scratch import copy_sources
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


@pytest.fixture(scope="session", params=["catalog", pytest.param("corpus", marks=pytest.mark.full)])
def subject(request, checkout):
    """An op tree whose unedited build is in the cache."""
    subject = CATALOG if request.param == "catalog" else request.getfixturevalue("real_ops")
    add_consumers(checkout, subject)
    checkout.run("build", *subject.targets, f"//{subject.consumers}:all")
    return subject
