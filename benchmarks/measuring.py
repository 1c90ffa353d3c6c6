"""Timing against the yardstick, so that figures carry over between machines."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.paths import CORPUS

MINDSPORE = CORPUS / "mindspore-2.4"

_YARDSTICK = """
import pathlib, sys, yaml
for path in pathlib.Path(sys.argv[1]).rglob("*.yaml"):
    yaml.safe_load(path.read_bytes())
"""


class Row(NamedTuple):
    measure: str
    value: float
    unit: str
    limit: float | None  # None for a figure that only explains another.
    detail: str = ""


class Paired(NamedTuple):
    """Medians over the pairs."""

    ratio: float
    seconds: float
    baseline_seconds: float

    def row(self, measure: str, limit: float | None, unit: str = "yardsticks") -> Row:
        return Row(
            measure, self.ratio, unit, limit, f"{self.seconds:.2f} s against {self.baseline_seconds:.2f} s"
        )


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cpu_seconds_of(pid: int) -> float:
    """With that of the children that have ended, so with the compilers'."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def run_process(command: Sequence[str | Path]) -> float:
    """Runs it to its end, and gives its peak memory in MB."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def yardstick(python: str | Path = sys.executable) -> float:
    """The seconds that a whole process takes to `yaml.safe_load` each file of the MindSpore 2.4 corpus."""
    return timed(lambda: run_process([python, "-c", _YARDSTICK, MINDSPORE]))


def paired(
    measure: Callable[[], float], repeats: int, baseline: Callable[[], float] = yardstick, warm_up: int = 1
) -> Paired:
    """Alternates the two, so that both meet the same load on the machine."""
    for _ in range(warm_up):
        measure()
    pairs = [(baseline(), measure()) for _ in range(repeats)]
    return Paired(
        statistics.median(ours / theirs for theirs, ours in pairs),
        statistics.median(ours for _, ours in pairs),
        statistics.median(theirs for theirs, _ in pairs),
    )
