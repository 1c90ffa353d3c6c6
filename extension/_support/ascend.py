"""Which of a package's libraries this process can load."""

from __future__ import annotations

import ctypes
import os
from pathlib import Path

import mindspore  # noqa: F401  Importing it loads its Ascend plugin, where there is CANN.


def library_in(package: Path) -> Path:
    """The Ascend library has all that the other has, and needs MindSpore's Ascend plugin besides."""
    with_ascend = package / "_native_ascend.so"
    return with_ascend if with_ascend.exists() and _has_ascend_plugin() else package / "_native.so"


def _has_ascend_plugin() -> bool:
    try:
        ctypes.CDLL("libmindspore_ops_ascend.so", os.RTLD_NOLOAD)
    except OSError:
        return False
    return True
