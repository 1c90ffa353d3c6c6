"""Runs compiled kernels on made-up tensors, with the standard library alone."""

from __future__ import annotations

import ctypes
import hashlib
import random
import struct
import time
from pathlib import Path

from opgen.fused_kernels.compiler.dtypes import COMPLEX_PARTS, DType
from opgen.fused_kernels.compiler.graph import Buffer, Kernel

_PERIOD = 4099  # A prime, so that no two rows of a likely shape are the same.
_FLOAT_CODES = {DType.FLOAT16: "e", DType.BFLOAT16: "f", DType.FLOAT32: "f", DType.FLOAT64: "d"}


class Trial:
    """One set of tensors, which every schedule of a kernel gets in the same state."""

    def __init__(self, kernel: Kernel) -> None:
        self._name = kernel.name
        buffers = [parameter.buffer for parameter in kernel.parameters]
        self._memory = [ctypes.create_string_buffer(_sample(buffer)) for buffer in buffers]
        self._written = [write.to.number for write in kernel.writes]
        self._assigned = {to.number: _sample(to) for _, to, clobbers in kernel.writes if to == clobbers}
        self._shapes = [(ctypes.c_int64 * len(shape))(*shape) for _, shape, _ in kernel.parameters]
        self._arguments = (
            len(buffers),
            (ctypes.c_void_p * len(buffers))(*map(ctypes.addressof, self._memory)),
            (ctypes.c_int * len(buffers))(*map(len, self._shapes)),
            (ctypes.c_void_p * len(buffers))(*map(ctypes.addressof, self._shapes)),
            (ctypes.c_char_p * len(buffers))(*(buffer.dtype.value.encode() for buffer in buffers)),
            None,
            None,
        )

    def seconds(self, library: Path) -> float:
        function = ctypes.CDLL(str(library))[self._name]
        for number, data in self._assigned.items():
            self._memory[number].raw = data
        start = time.perf_counter()
        status = function(*self._arguments)
        elapsed = time.perf_counter() - start
        if status:  # The arguments are right, so nothing else can fail.
            raise MemoryError
        return elapsed

    def digest(self, library: Path) -> list[bytes]:
        """Of what the kernel writes."""
        for number in self._written:
            ctypes.memset(self._memory[number], 0, len(self._memory[number]))
        self.seconds(library)
        return [hashlib.sha256(self._memory[number]).digest() for number in self._written]


def _sample(buffer: Buffer) -> bytes:
    """Floats lie between 0.5 and 1.5, where roots and logarithms exist and nothing is subnormal."""
    chance, dtype = random.Random(buffer.number), COMPLEX_PARTS.get(buffer.dtype, buffer.dtype)
    if dtype.is_float:
        items = (struct.pack(f"<{_FLOAT_CODES[dtype]}", chance.random() + 0.5) for _ in range(_PERIOD))
        period = b"".join(item[-dtype.bytes :] for item in items)  # A bfloat16 is the top of a float32.
    else:
        numbers = chance.choices((0, 1) if dtype is DType.BOOL else (1, 2, 3), k=_PERIOD)
        period = b"".join(number.to_bytes(dtype.bytes, "little") for number in numbers)
    size = buffer.size * buffer.dtype.bytes
    return (period * (size // len(period) + 1))[:size]
