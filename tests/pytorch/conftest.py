import os
import subprocess
from pathlib import Path

import pytest

from harness.bazel import SHARED_CACHE, Workspace
from harness.pytorch import torch_python
from harness.scratch import copy_sources


@pytest.fixture(scope="package")
def python():
    return torch_python()


@pytest.fixture(scope="package")
def run_python(python):
    """Gives what a script prints, on the CPU."""

    def run(script, **environment):
        environment = os.environ | {"TORCH_DEVICE_BACKEND_AUTOLOAD": "0"} | environment
        return subprocess.check_output([python, "-c", script], env=environment, text=True).strip()

    return run


@pytest.fixture(scope="package")
def torch_folder(run_python):
    return Path(run_python("import importlib.util; print(importlib.util.find_spec('torch').origin)")).parent


@pytest.fixture(scope="package")
def checkout(tmp_path_factory, python):
    """A copy of this repository, which tests may add packages to."""
    folder = tmp_path_factory.mktemp("pytorch")
    with Workspace(copy_sources(folder / "root"), folder / "base") as workspace:
        workspace.write(
            "user.bazelrc", f"common --repo_env=OPGEN_TORCH_PYTHON={python} --disk_cache={SHARED_CACHE}\n"
        )
        yield workspace
