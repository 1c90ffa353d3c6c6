"""The package's shared library."""

from __future__ import annotations

import functools
import importlib.machinery
from types import ModuleType

from . import ascend

PACKAGE = __package__.rpartition(".")[0]
LIBRARY = str(ascend.library())


def _load(name: str) -> ModuleType:
    """One library holds two modules: ours, and that of the author's PYBIND11_MODULE if there is one."""
    loader = importlib.machinery.ExtensionFileLoader(f"{PACKAGE}.{name}", LIBRARY)
    module = loader.create_module(importlib.machinery.ModuleSpec(loader.name, loader, origin=LIBRARY))
    loader.exec_module(module)
    return module


opgen = _load("_opgen")  # Loading it registers the OpDefs.


@functools.cache
def hand_written_module() -> ModuleType | None:
    return _load("_native") if opgen.has_hand_written_module() else None
