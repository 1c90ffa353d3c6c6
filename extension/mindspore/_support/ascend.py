"""Which of a package's libraries this process can load."""

from __future__ import annotations

import ctypes
import os
from pathlib import Path

from .internals import ASCEND_PLUGIN  # Importing MindSpore loads it, where there is CANN.
from .release import FOLDER, LIBRARY_SUFFIX


def library() -> Path:
    """The Ascend library has all that the other has, and needs MindSpore's Ascend plugin besides."""
    with_ascend = FOLDER / f"_native_ascend{LIBRARY_SUFFIX}"
    return with_ascend if with_ascend.exists() and _has_plugin() else FOLDER / f"_native{LIBRARY_SUFFIX}"


def _has_plugin() -> bool:
    try:
        ctypes.CDLL(ASCEND_PLUGIN, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True
