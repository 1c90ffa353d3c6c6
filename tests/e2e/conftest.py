"""A published copy of the rules, and a stranger's repository that uses it."""

import shutil
import subprocess
from typing import NamedTuple

import pytest

from harness.bazel import SHARED_CACHE, Workspace, offline_bazelrc
from harness.scratch import copy_sources


class Release(NamedTuple):
    """Named like the placeholders of docs/pyboost/getting-started.md and docs/set-up/bazel.md."""

    repository: str
    commit: str
    archive: str
    sha256: str
    prefix: str


class Stranger(Workspace):
    """Lives at e2e/smoke in a copy of the checkout. Only its .bazelrc knows of the offline stand-ins."""

    def __init__(self, folder, version=None):
        super().__init__(copy_sources(folder / "rules") / "e2e/smoke", folder / "output", version)
        self.flags = offline_bazelrc(version) + f"common --disk_cache={SHARED_CACHE or folder / 'cache'}\n"
        self.smoke = {
            str(path.relative_to(self.root)): path.read_text()
            for path in self.root.rglob("*")
            if path.is_file()
        }

    def hold(self, files):
        """Replaces all its files. The server and what it has fetched stay."""
        for path in self.root.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        for path, text in (files | {".bazelrc": files[".bazelrc"] + self.flags}).items():
            self.write(path, text)


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    repository = copy_sources(folder / "rules_opgen")

    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=repository, text=True).strip()

    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Release")
    script = repository / "tools/release_archive.sh"
    digest, name = subprocess.check_output([script, folder], text=True).split()
    archive, prefix = (folder / name).as_uri(), name.removesuffix(".tar.gz")
    return Release(repository.as_uri(), git("rev-parse", "HEAD"), archive, digest, prefix)


@pytest.fixture(scope="module")
def stranger(request, tmp_path_factory):
    """On the Bazel version that a test gives as an indirect parameter, or else the default one."""
    with Stranger(tmp_path_factory.mktemp("stranger"), getattr(request, "param", None)) as workspace:
        yield workspace
