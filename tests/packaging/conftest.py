import os
import shutil
import subprocess
import sys

import pytest

from harness.paths import ROOT

PACKAGED = [
    "pyproject.toml",
    "README.md",
    "LICENSE",
    "tools/opgen",
    "templates",
    "cmake",
    "runtime",
    "kernel",
    "extension",
]


class Shell:
    """Runs commands in a folder, where nothing leads back to the checkout."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))
        }

    def __call__(self, *command, check=True):
        result = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    def copy_sources(self):
        """A copy, because setuptools leaves build/ and an egg-info beside the sources."""
        source = self.folder / "source"
        source.mkdir()
        for path in PACKAGED:
            if (ROOT / path).is_dir():
                shutil.copytree(ROOT / path, source / path, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(ROOT / path, source)
        return source

    def install(self, *requirements):
        self(sys.executable, "-m", "venv", "--without-pip", "venv")
        self(sys.executable, "-m", "pip", "--python=venv/bin/python", "install", "--quiet", *requirements)
        shutil.rmtree(self.folder / "source")
        self.environment["PATH"] = f"{self.folder}/venv/bin{os.pathsep}{self.environment['PATH']}"


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A Shell with the wheel installed. That is built by way of an sdist, so that this is checked too."""
    shell = Shell(tmp_path_factory.mktemp("installed"))
    shell(sys.executable, "-m", "build", "--outdir=dist", shell.copy_sources())
    (shell.wheel,) = shell.folder.glob("dist/*.whl")
    shell.install(f"{shell.wheel}[pte]", "ninja==1.13.0")
    return shell
