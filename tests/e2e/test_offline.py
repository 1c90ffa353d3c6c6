"""Fetching with no package manager: from a warm repository cache, and from a mirror."""

import os
import re
import shutil

import pytest

from harness.bazel import consumer
from harness.paths import ROOT
from harness.scratch import write_small_package

pytestmark = pytest.mark.full

TARGET = "//small:sources"
PYTHON = re.search(
    r'name = "(\S+\.conda)",\s+sha256 = "(\w+)"', (ROOT / "rules/private/python_repository.bzl").read_text()
)
PINS = dict(re.findall(r"(?m)^(\w{64})  (\S+)$", (ROOT / "rules/private/wheels.txt").read_text()))
PINS[PYTHON[2]] = PYTHON[1]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("offline")


@pytest.fixture(scope="module")
def build(folder):
    """Warms `folder`/cache, and then gives a build in which every package manager and Python is broken."""
    broken = folder / "broken"
    broken.mkdir()
    for name in ("conda", "mamba", "micromamba", "pip", "python", "python3"):
        (broken / name).write_text(f"#!/bin/sh\necho {name} was run >&2\nexit 1\n")
        (broken / name).chmod(0o755)

    with consumer(folder / "module", folder / "output") as workspace:
        write_small_package(workspace, "small", ["cos"])
        workspace.run("build", TARGET, f"--repository_cache={folder / 'cache'}")

        def build(*flags):
            for marker in workspace.output_base.glob("external/@*opgen_python.marker"):
                marker.unlink()  # So that Bazel fetches it again.
            path = f"--repo_env=PATH={broken}:{os.environ['PATH']}"
            workspace.run("clean")
            return workspace.run("build", TARGET, path, *flags, check=False)

        yield build


@pytest.fixture
def mirror(build, folder, tmp_path):
    for file in folder.glob("cache/content_addressable/sha256/*/file"):
        shutil.copy(file, tmp_path / PINS[file.parent.name])
    return tmp_path


def test_a_cold_cache_needs_a_package_manager(build):
    assert "python3 was run" in build("--repository_cache=").stderr


def test_a_warm_cache_needs_none(build, folder):
    result = build(f"--repository_cache={folder / 'cache'}", "--experimental_repository_disable_download")
    assert result.returncode == 0, result.stderr


def test_a_mirror_needs_none_and_may_have_any_layout(build, mirror):
    (wheel,) = mirror.glob("absl_py-*")
    (mirror / "by-project/absl-py").mkdir(parents=True)
    wheel.rename(mirror / "by-project/absl-py" / wheel.name)
    mirrors = f"{mirror.as_uri()}/, {mirror.as_uri()}/by-project/{{project}}/{{file}}"
    result = build("--repository_cache=", f"--repo_env=OPGEN_MIRRORS={mirrors}")
    assert result.returncode == 0, result.stderr


def test_a_mirrors_wrong_file_is_refused_and_named(build, mirror):
    (wheel,) = mirror.glob("jinja2-*")
    wheel.write_bytes(wheel.read_bytes() + b"\0")
    result = build("--repository_cache=", f"--repo_env=OPGEN_MIRRORS={mirror.as_uri()}")
    digest = next(digest for digest, name in PINS.items() if name == wheel.name)
    assert f"OPGEN_MIRRORS has no file with these digests:\n{digest}  {wheel.as_uri()}\n" in result.stderr


def test_a_mirror_must_be_a_url(build):
    assert "must hold URLs" in build("--repo_env=OPGEN_MIRRORS=/media/opgen").stderr
