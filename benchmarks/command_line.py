"""`opgen generate` on each whole corpus, as a process, into an empty folder."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import MINDSPORE, Paired, Row, paired, run_process, timed
from harness.paths import CORPUS
from harness.torch_schemas import native_functions


def rows(scratch: Path, repeats: int) -> Iterator[Row]:
    # An installed package has its bytecode, so the warm-up run must be able to write it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    peaks: list[float] = []

    def generate(*arguments: str | Path) -> Paired:
        def once() -> float:
            command = [sys.executable, "-m", "opgen", "generate", f"--out={tempfile.mkdtemp(dir=scratch)}"]
            return timed(lambda: peaks.append(run_process([*command, *arguments])))

        return paired(once, repeats)

    mindspore = generate(f"--aclnn_config={MINDSPORE}/aclnn_config.yaml", MINDSPORE / "yaml")
    yield mindspore.row("opgen generate: MindSpore 2.4 corpus", 0.7)
    yield Row("opgen generate: its peak memory", max(peaks), "MB", 100)
    yield generate("--target=paddle", CORPUS / "paddle/yaml").row("opgen generate: Paddle corpus", 1)
    executorch = ("--target=executorch", "--override", f"--native_functions={native_functions()}")
    yield generate(*executorch, CORPUS / "executorch/yaml").row("opgen generate: ExecuTorch corpus", 1)
