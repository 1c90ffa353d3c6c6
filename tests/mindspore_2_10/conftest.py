import json
import subprocess
from pathlib import Path

import pytest

from harness.bazel import SHARED_CACHE, Workspace
from harness.paths import CORPUS_SLIPS
from harness.scratch import copy_sources

_WHERE = "import importlib.util; print(importlib.util.find_spec('mindspore').origin)"


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A copy of this repository, which tests may add packages to. Building in it downloads the wheel."""
    folder = tmp_path_factory.mktemp("checkout")
    with Workspace(copy_sources(folder / "root"), folder / "base") as workspace:
        workspace.write("user.bazelrc", f"common --disk_cache={SHARED_CACHE}\n")
        yield workspace
        workspace.run("clean", "--expunge", "--experimental_convenience_symlinks=ignore")  # It is 3 GB.


@pytest.fixture(scope="session")
def mindspore_python(checkout):
    """An interpreter that has MindSpore."""
    checkout.run("build", "--experimental_convenience_symlinks=ignore", "//extension:python")
    (python,) = checkout.output_base.glob("external/*opgen_mindspore/python.sh")
    return python


@pytest.fixture(scope="session")
def wheel(mindspore_python):
    """The folder of the package `mindspore`."""
    return Path(subprocess.check_output([mindspore_python, "-c", _WHERE], text=True).strip()).parent


@pytest.fixture(scope="session")
def replaceable_ops(opgen, corpus, wheel):
    """MindSpore 2.7's ops, as `dump` gives them, that `check` lets replace the wheel's."""
    folder = corpus / "mindspore-2.7/yaml"
    ops = json.loads(opgen("dump", "--target=mindspore-2.10", *CORPUS_SLIPS, folder).stdout)
    flags = [
        "--target=mindspore-2.10",
        "--format=json",
        f"--mindspore={wheel}",
        f"--replaces={','.join(ops)}",
    ]
    found = json.loads(opgen("check", *flags, *CORPUS_SLIPS, folder).stderr)
    refused = {entry["file"] for entry in found if entry["severity"] == "error"}
    return {name: op for name, op in ops.items() if op["location"]["file"] not in refused}


@pytest.fixture
def generate(opgen, tmp_path):
    """Generates from YAML text or from paths, and gives the output folder."""

    def run(*inputs):
        if isinstance(inputs[0], str):
            (tmp_path / "input_op.yaml").write_text(inputs[0], encoding="utf-8")
            inputs = (tmp_path / "input_op.yaml", *inputs[1:])
        result = opgen("generate", "--target=mindspore-2.10", f"--out={tmp_path / 'out'}", *inputs)
        assert result.status == 0, result.stderr
        return tmp_path / "out"

    return run
