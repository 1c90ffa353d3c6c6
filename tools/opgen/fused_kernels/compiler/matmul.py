"""MatMul and BatchMatMul, as a Product node or, where its tiles would stay empty, as a reduction."""

from __future__ import annotations

import math

from opgen.diagnostics import InputError
from opgen.fused_kernels.compiler.dtypes import DType
from opgen.fused_kernels.compiler.functions import (
    ADD,
    MUL,
    Takes,
)
from opgen.fused_kernels.compiler.graph import (
    Axis,
    Node,
    Product,
    Shape,
    View,
    cast,
    contiguous,
    reduce_node,
)
from opgen.fused_kernels.compiler.layouts import Array, apply
from opgen.fused_kernels.compiler.use import Use

# The least that is worth a Product: rows, columns, terms of one sum, and terms in all.
_ROWS, _COLUMNS, _TERMS, _WORK = 4, 8, 8, 1 << 18


def mat_mul(use: Use, arrays: list[Array]) -> Node:
    use.expect_operands(2, 3)
    dtype = use.common_dtype(Takes.NUMBERS, slice(2))
    use.expect_dtype(dtype, dtype.computed_as)
    use.expect_named_dtype()
    a, b = (_matrix(use, position, arrays[position]) for position in (0, 1))
    if a.shape[-1] != b.shape[-2]:
        raise use.error(f"cannot multiply {list(a.shape)} by {list(b.shape)}")
    shape = (*use.common_shape(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])
    product = _contract(a, b, shape, dtype.computed_as)
    if len(arrays) == 3:
        if use.operands[2].dtype is not use.result.dtype:
            use.common_dtype(Takes.NUMBERS)
        bias = use.stretch(arrays[2].unblocked() if use.operands[2].is_blocked else arrays[2], shape)
        product = apply(ADD, product.dtype, shape, [Array.of(product, shape), Array.of(bias, shape)])
    result = Array.of(product, shape)
    if use.result.is_blocked:
        result = result.blocked(*use.result.shape[-2:]) or result
    use.expect_shape(result.shape)
    return result.flattened(use.result.dtype) if use.result.is_blocked else cast(product, use.result.dtype)


def _matrix(use: Use, position: int, array: Array) -> Array:
    if len(array.shape) < 2:
        raise InputError(use.operands[position].at("shape"), f"{list(array.shape)} is not a matrix")
    if use.operands[position].is_blocked:
        array = array.unblocked()
    name, alias = f"transpose_{'ab'[position]}", f"transpose_x{position + 1}"
    if name in use.attributes and alias in use.attributes and use.flag(name) != use.flag(alias):
        raise InputError(use.attributes[alias].location, f"'{alias}' contradicts '{name}'")
    return array.with_last_axes(1, 0) if use.flag(name) or use.flag(alias) else array


def _contract(a: Array, b: Array, shape: Shape, dtype: DType) -> Node:
    *batch, m, n = shape
    k = a.shape[-1]
    if dtype.is_float and m >= _ROWS and n >= _COLUMNS and k >= _TERMS and math.prod(shape) * k >= _WORK:
        rows, columns = _packed(a, dtype, (m, k)).over(shape), _packed(b, dtype, (k, n)).over(shape)
        views = View(rows.node, (*rows.strides[:-1], 0)), View(columns.node, (*columns.strides[:-2], 0, 1))
        return Product(dtype, tuple(map(Axis, shape)), views, k)
    if k > n:  # The longer of the two is the inner loop.
        inner = [Axis(n), Axis(k, True)]
        left, right = _packed(a, dtype, (m, 1, k)), _packed(b.with_last_axes(1, 0), dtype, (1, n, k))
    else:
        inner = [Axis(k, True), Axis(n)]
        left, right = _packed(a, dtype, (m, k, 1)), _packed(b, dtype, (1, k, n))
    axes = [*map(Axis, batch), Axis(m), *inner]
    space = tuple(axis.extent for axis in axes)
    return reduce_node(ADD, dtype, axes, View(apply(MUL, dtype, space, [left, right]), contiguous(space)))


def _packed(matrix: Array, dtype: DType, last_axes: Shape) -> Array:
    """Each element is read many times, so it is computed, converted and put in order once."""
    return Array.of(matrix.in_memory(dtype), matrix.shape[:-2] + last_axes)
