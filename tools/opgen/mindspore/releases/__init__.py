"""The MindSpore releases. Each is a value, `RELEASE`, beside the little code that only it needs."""

from __future__ import annotations

import importlib

from opgen import targets
from opgen.diagnostics import UsageError
from opgen.mindspore.pyboost.layout import LAYOUTS
from opgen.mindspore.pyboost.release import Release


def load(name: str) -> Release:
    if name not in LAYOUTS:
        raise UsageError(f"'{name}' is no MindSpore release; the releases are {', '.join(LAYOUTS)}")
    release: Release = importlib.import_module(targets.MODULES[name]).RELEASE
    return release
