"""Which of a package's libraries this process can load."""

from __future__ import annotations

import ctypes
import os
from pathlib import Path

from .internals import ASCEND_PLUGIN  # Importing MindSpore loads it, where there is CANN.


def library_in(package: Path) -> Path:
    """The Ascend library has all that the other has, and needs MindSpore's Ascend plugin besides."""
    with_ascend = package / "_native_ascend.so"
    return with_ascend if with_ascend.exists() and _has_ascend_plugin() else package / "_native.so"


def _has_ascend_plugin() -> bool:
    try:
        ctypes.CDLL(ASCEND_PLUGIN, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True
