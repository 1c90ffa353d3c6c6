"""Arrays as NumPy has them, on top of the graph's flat nodes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from opgen.fused_kernels.compiler.dtypes import DType
from opgen.fused_kernels.compiler.functions import CAST, Function
from opgen.fused_kernels.compiler.graph import (
    Constant,
    Input,
    Node,
    Shape,
    Strides,
    View,
    cast,
    contiguous,
    map_node,
)


class Array(NamedTuple):
    """A node, seen with a shape."""

    node: Node
    shape: Shape
    strides: Strides

    @staticmethod
    def of(node: Node, shape: Shape) -> Array:
        return Array(node, shape, (0,) * len(shape) if isinstance(node, Constant) else contiguous(shape))

    def transposed(self, order: Sequence[int]) -> Array:
        return Array(self.node, tuple(self.shape[i] for i in order), tuple(self.strides[i] for i in order))

    def with_last_axes(self, *order: int) -> Array:
        """Transposes the last few axes, which `order` counts from 0."""
        batch = len(self.shape) - len(order)
        return self.transposed([*range(batch), *(batch + axis for axis in order)])

    def over(self, shape: Shape) -> View:
        """Broadcasts to `shape`."""
        own = [0 if extent == 1 else stride for extent, stride in zip(self.shape, self.strides, strict=True)]
        padded = [0] * len(shape) + own
        return View(self.node, tuple(padded[len(own) :]))

    def flattened(self, dtype: DType | None = None, is_packed: bool = False) -> Node:
        """A node with the elements in this order."""
        view = self.over(self.shape)
        return map_node(CAST, dtype or self.node.dtype, self.shape, view, is_packed=is_packed)

    def in_memory(self, dtype: DType) -> Node:
        """A node that is stored, with the elements in this order."""
        if (
            isinstance(self.node, Input)
            and self.node.dtype is dtype
            and self.strides == contiguous(self.shape)
        ):
            return self.node
        return self.flattened(dtype, is_packed=True)

    def blocked(self, rows: int, columns: int) -> Array | None:
        """A plain matrix in the order of FRACTAL_NZ, if it consists of whole blocks."""
        *batch, m, n = (1,) * (2 - len(self.shape)) + self.shape
        rows, columns = min(rows, m) or 1, min(columns, n) or 1
        if m % rows or n % columns:
            return None
        split = Array.of(self.node, (*batch, m // rows, rows, n // columns, columns))
        return split.with_last_axes(2, 0, 1, 3)

    def unblocked(self) -> Array:
        *batch, across, down, rows, columns = self.shape
        return Array.of(self.with_last_axes(1, 2, 0, 3).flattened(), (*batch, down * rows, across * columns))


def apply(function: Function, dtype: DType, shape: Shape, arrays: Sequence[Array]) -> Node:
    """Rounds the result to `dtype`."""
    computed = DType.BOOL if function.is_test else dtype if function.is_exact else dtype.computed_as
    return cast(map_node(function, computed, shape, *(array.over(shape) for array in arrays)), dtype)


def broadcast(*shapes: Shape) -> Shape | None:
    """The shape that NumPy would give, if any."""
    columns = [set(column) - {1} for column in zip_longest(*(shape[::-1] for shape in shapes), fillvalue=1)]
    if any(len(column) > 1 for column in columns):
        return None
    return tuple(max(column, default=1) for column in reversed(columns))


def same_shape(one: Shape, other: Shape) -> bool:
    """Descriptions add and drop leading ones freely, above all in scalars."""
    return (1,) * len(other) + one == (1,) * len(one) + other
