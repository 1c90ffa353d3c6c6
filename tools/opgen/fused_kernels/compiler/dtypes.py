"""The types of a tensor's elements."""

from __future__ import annotations

import math
from enum import Enum

Number = int | float


class DType(Enum):
    BOOL = "bool"
    INT8 = "int8"
    INT16 = "int16"
    INT32 = "int32"
    INT64 = "int64"
    UINT8 = "uint8"
    UINT16 = "uint16"
    UINT32 = "uint32"
    UINT64 = "uint64"
    FLOAT16 = "float16"
    BFLOAT16 = "bfloat16"
    FLOAT32 = "float32"
    FLOAT64 = "float64"
    COMPLEX64 = "complex64"
    COMPLEX128 = "complex128"

    @property
    def is_float(self) -> bool:
        return self in _FLOAT_FORMATS

    @property
    def bytes(self) -> int:
        return _BYTES[self]

    @property
    def computed_as(self) -> DType:
        return DType.FLOAT32 if self in (DType.FLOAT16, DType.BFLOAT16) else self

    @property
    def limits(self) -> tuple[Number, Number]:
        if self.is_float:
            return -math.inf, math.inf
        count = 2 if self is DType.BOOL else 1 << 8 * self.bytes
        return (-count // 2, count // 2 - 1) if self.value.startswith("int") else (0, count - 1)

    def nearest(self, value: float) -> float:
        """What a floating-point type makes of `value`."""
        if self is DType.FLOAT64 or not math.isfinite(value):
            return value
        digits, top = _FLOAT_FORMATS[self]
        size = min(abs(value), 2.0**top)
        quantum = 2.0 ** (max(math.frexp(size)[1], 3 - top) - digits)
        size = round(size / quantum) * quantum
        return math.copysign(size if size < 2.0**top else math.inf, value)


_BYTES = {
    **dict.fromkeys((DType.BOOL, DType.INT8, DType.UINT8), 1),
    **dict.fromkeys((DType.INT16, DType.UINT16, DType.FLOAT16, DType.BFLOAT16), 2),
    **dict.fromkeys((DType.INT32, DType.UINT32, DType.FLOAT32), 4),
    **dict.fromkeys((DType.INT64, DType.UINT64, DType.FLOAT64, DType.COMPLEX64), 8),
    DType.COMPLEX128: 16,
}

# The dtype of each half. MindSpore writes complex arithmetic in terms of those.
COMPLEX_PARTS = {DType.COMPLEX64: DType.FLOAT32, DType.COMPLEX128: DType.FLOAT64}

# Significant bits, and the power of two that overflows.
_FLOAT_FORMATS = {
    DType.FLOAT16: (11, 16),
    DType.BFLOAT16: (8, 128),
    DType.FLOAT32: (24, 128),
    DType.FLOAT64: (53, 1024),
}
