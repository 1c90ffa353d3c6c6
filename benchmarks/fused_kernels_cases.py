"""Kernels of one op or a few, each of which asks something particular of a schedule."""

from __future__ import annotations

from typing import Any

from harness.fused_kernels import describe, op, tensor

Description = dict[str, Any]


def _single(
    name: str, kind: str, shapes: list[list[int]], result: list[int], **attributes: object
) -> Description:
    inputs, y = [tensor(f"x{number}", shape) for number, shape in enumerate(shapes)], tensor("y", result)
    description: Description = describe(name, inputs, [op(kind, inputs, y, **attributes)], [y])
    return description


def _half_arithmetic() -> Description:
    a, b, c, product, total, y = (
        tensor(name, [1 << 22], "float16") for name in ("a", "b", "c", "p", "t", "y")
    )
    ops = [op("Mul", [a, b], product), op("Add", [product, c], total), op("Mul", [total, a], y)]
    description: Description = describe("float16_arithmetic", [a, b, c], ops, [y])
    return description


PRODUCTS = [_single(f"matmul_{n}", "MatMul", [[n, n], [n, n]], [n, n]) for n in (512, 1024, 2048)]
OTHERS = [
    _single("transpose_4096", "Transpose", [[4096, 4096]], [4096, 4096], perm=[1, 0]),
    _single("nchw_to_nhwc", "Transpose", [[32, 64, 56, 56]], [32, 56, 56, 64], perm=[0, 2, 3, 1]),
    _single("erf_4m", "Erf", [[1 << 22]], [1 << 22]),
    _single("sin_4m", "Sin", [[1 << 22]], [1 << 22]),
    _single("column_sum", "ReduceSum", [[4096, 4096]], [4096], axis=0),
    _half_arithmetic(),
]
