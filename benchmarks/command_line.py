"""`opgen generate` on each whole corpus, from a plain `pip install`, into an empty folder."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import MINDSPORE, Paired, Row, paired, run_process, timed, yardstick
from harness.paths import CORPUS, CORPUS_SLIPS, ROOT
from harness.torch_schemas import native_functions


def _install(scratch: Path) -> Path:
    """Gives the `bin` of a new environment with opgen in it. pip builds in place, so it gets a copy."""
    copy = shutil.copytree(ROOT, scratch / "checkout", ignore=shutil.ignore_patterns(".*", "bazel-*"))
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    subprocess.run([scratch / "venv/bin/pip", "install", "--quiet", copy], check=True)
    return scratch / "venv/bin"


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    programs = _install(scratch)
    peaks: list[float] = []

    def generate(*arguments: str | Path) -> Paired:
        def once() -> float:
            command = [str(programs / "opgen"), "generate", f"--out={tempfile.mkdtemp(dir=scratch)}"]
            return timed(lambda: peaks.append(run_process([*command, *arguments])))

        return paired(once, repeats, lambda: yardstick(programs / "python"))

    mindspore = generate(*CORPUS_SLIPS, f"--aclnn_config={MINDSPORE}/aclnn_config.yaml", MINDSPORE / "yaml")
    yield mindspore.row("opgen generate: MindSpore 2.4 corpus", 0.45)
    yield Row("opgen generate: its peak memory", max(peaks), "MB", 100)
    yield generate("--target=paddle", CORPUS / "paddle/yaml").row("opgen generate: Paddle corpus", 1)
    executorch = ("--target=executorch", "--override", f"--native_functions={native_functions()}")
    yield generate(*executorch, CORPUS / "executorch/yaml").row("opgen generate: ExecuTorch corpus", 1)
