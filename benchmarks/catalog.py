"""The catalog from an empty cache, against the same target of the first release."""

from __future__ import annotations

import io
import subprocess
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Row, paired, timed
from harness.bazel import Workspace
from harness.paths import ROOT

_BASELINE = "78bc8f4"
_BUILD = ("--experimental_convenience_symlinks=ignore", "--noshow_progress", "//ops:pyboost_ascend")


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    archive = subprocess.check_output(["git", "archive", _BASELINE], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(scratch / "released")
    with (
        Workspace(ROOT, scratch / "current_output") as current,
        Workspace(scratch / "released", scratch / "released_output") as released,
    ):
        for workspace in (current, released):
            workspace.run("build", "--nobuild", *_BUILD)  # Starts the server, and fetches its Python.
        times = paired(_from_empty_cache(current), max(1, repeats // 2), _from_empty_cache(released), 0)
        yield times.row("Bazel, empty cache: //ops:pyboost_ascend", 0.6, f"x commit {_BASELINE}")


def _from_empty_cache(workspace: Workspace) -> Callable[[], float]:
    def measure() -> float:
        workspace.run("clean", _BUILD[0])
        return timed(lambda: workspace.run("build", *_BUILD))

    return measure
