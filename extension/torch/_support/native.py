"""The package's shared library. It uses nothing of Python's, so one build serves every Python."""

from __future__ import annotations

import ctypes
import itertools
import os
import struct
from pathlib import Path

import torch

PACKAGE = __name__.removesuffix("._support.native")

if tuple(map(int, torch.__version__.split(".")[:2])) < (2, 10):
    raise ImportError(f"{PACKAGE} needs PyTorch 2.10 or later, but this is {torch.__version__}.")

# The library names no file of PyTorch's, and finds the stable interface among the global symbols.
ctypes.CDLL("libtorch_cpu.so", os.RTLD_GLOBAL | os.RTLD_NOLOAD)
library = ctypes.PyDLL(str(Path(__file__).parents[1] / "_native.so"))

Callback = ctypes.CFUNCTYPE(
    ctypes.c_bool, ctypes.c_char_p, *[ctypes.c_int64] * 4, ctypes.POINTER(ctypes.c_int64)
)
library.OpgenImplement.restype = ctypes.c_bool
library.OpgenDTypeName.restype = library.OpgenTrace.restype = ctypes.c_char_p

# In the order of opgen::DType.
DTYPES = [
    getattr(torch, name.decode())
    for name in itertools.takewhile(bool, map(library.OpgenDTypeName, itertools.count()))
]


def index_of(dtype: torch.dtype, op: str) -> int:
    if dtype not in DTYPES:
        raise TypeError(f"For '{op}', no kernel can take the dtype {dtype}.")
    return DTYPES.index(dtype)


def bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


def retyped(error: RuntimeError) -> Exception:
    """The exception that an error's text begins with. See ForPython in adapter.h."""
    name, _, text = str(error).partition(": ")
    kind = {"TypeError": TypeError, "ValueError": ValueError}.get(name)
    return kind(text) if kind else error
