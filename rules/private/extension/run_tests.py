"""The main program of a mindspore_extension_test: runs some files' `unittest` cases and `SAMPLES`."""

from __future__ import annotations

import importlib
import os
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class SampleCase(unittest.TestCase):
    def __init__(self, name: str, sample: Any) -> None:
        super().__init__()
        self.name = name
        self.sample = sample

    def id(self) -> str:
        return self.name

    __str__ = id

    def runTest(self) -> None:
        print(f"{self.name} passes: {', '.join(self.sample.check())}", flush=True)


def _cases(suite: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestCase):
        yield suite
    else:
        for member in suite:
            yield from _cases(member)


def _cases_in(path: Path) -> Iterator[unittest.TestCase]:
    module = importlib.import_module(path.stem)
    for index, sample in enumerate(getattr(module, "SAMPLES", ())):
        function = getattr(sample.function, "__name__", type(sample.function).__name__)
        yield SampleCase(f"{path.stem}.SAMPLES[{index}] ({function})", sample)
    yield from _cases(unittest.defaultTestLoader.loadTestsFromModule(module))


def _require_ascend() -> None:
    """Where its plugin does not load, MindSpore takes the CPU and says nothing."""
    mindspore = sys.modules.get("mindspore")
    if mindspore and "OPGEN_HOST_ASCEND" in os.environ and not mindspore.device_context.ascend.is_available():
        sys.exit("MindSpore has not loaded the stand-in for CANN. mindspore.set_device('Ascend') says why.")


def main(paths: list[Path]) -> int:
    sys.path[:1] = dict.fromkeys(str(path.parent.absolute()) for path in paths)
    wanted = os.environ.get("TESTBRIDGE_TEST_ONLY", "")  # From --test_filter.
    cases = [case for path in paths for case in _cases_in(path) if wanted in case.id()]
    if not cases:
        print(
            "No test ran. A file in `srcs` needs unittest.TestCase classes or a list SAMPLES.",
            file=sys.stderr,
        )
        return 1
    _require_ascend()
    return 0 if unittest.TextTestRunner().run(unittest.TestSuite(cases)).wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
