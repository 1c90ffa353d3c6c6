"""What each op of a description means: checks its types, and gives its result as nodes of the graph."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence

from opgen.diagnostics import InputError, did_you_mean
from opgen.fused_kernels.compiler import functions
from opgen.fused_kernels.compiler.dtypes import COMPLEX_PARTS, DType
from opgen.fused_kernels.compiler.functions import (
    ADD,
    CAST,
    DIV,
    MUL,
    POW,
    RECIPROCAL,
    ROOT,
    ROUND,
    SELECT,
    Takes,
)
from opgen.fused_kernels.compiler.graph import (
    Constant,
    Node,
    Shape,
    cast,
    pointwise,
)
from opgen.fused_kernels.compiler.layouts import Array, apply, same_shape
from opgen.fused_kernels.compiler.matmul import mat_mul
from opgen.fused_kernels.compiler.reductions import reduction
from opgen.fused_kernels.compiler.slices import strided_slice
from opgen.fused_kernels.compiler.use import Use

ASSIGNMENTS = {"Assign": 2, "InplaceAssign": 3}  # With the number of operands.

_EASY_POWERS = (0.5, *range(1, 17))  # Each multiplication rounds, so higher ones would lose digits.
_MAX_DECIMALS = 22  # No higher power of ten is exact.


def build(use: Use, operands: Sequence[Node]) -> Node:
    """Raises InputError."""
    name = use.name.text
    if name not in OPS:
        if name == "Conv2D":
            raise use.error("is not supported; call a convolution library, and fuse what follows it")
        raise InputError(use.name.location, f"unknown op {use.name.describe()}{did_you_mean(name, OPS)}")
    arrays = [Array.of(node, tensor.shape) for node, tensor in zip(operands, use.operands, strict=True)]
    return OPS[name](use, arrays)


def assigned_value(use: Use, operands: Sequence[Node]) -> Node:
    """What an assignment writes into its first operand."""
    target, source = use.operands[:2]
    return use.stretch(Array.of(operands[1], source.shape), target.shape)


def _align(use: Use, arrays: list[Array]) -> tuple[Shape, list[Array]]:
    """Broadcasts elementwise operands. Beside FRACTAL_NZ, a plain one does so by its logical indexes."""
    blocks = next((tensor.shape for tensor in use.operands if tensor.is_blocked), ())
    aligned = []
    for tensor, array in zip(use.operands, arrays, strict=True):
        if tensor.is_blocked or len(tensor.shape) > len(blocks) - 2:
            aligned.append(array)
        elif blocked := array.blocked(*blocks[-2:]):
            aligned.append(blocked)
        else:
            message = f"beside FRACTAL_NZ, {list(tensor.shape)} must be whole {list(blocks[-2:])} blocks"
            raise InputError(tensor.at("shape"), message)
    shape = use.common_shape(*(array.shape for array in aligned))
    use.expect_shape(shape)
    return shape, aligned


def _elementwise(use: Use, arrays: list[Array]) -> Node:
    function = functions.ELEMENTWISE[use.name.text]
    use.expect_operands(function.arity)
    if use.operands[0].dtype is DType.BOOL:
        function = functions.OF_BOOLS.get(function, function)
    dtype = use.common_dtype(function.takes)
    # For a device without bools, a test gives 0 or 1 in the dtype of its operands.
    use.expect_dtype(*([DType.BOOL, dtype] if function.is_test else [dtype]))
    shape, arrays = _align(use, arrays)
    exponent = arrays[-1].node
    if (
        function is POW
        and dtype.is_float
        and isinstance(exponent, Constant)
        and abs(exponent.value) in _EASY_POWERS
    ):
        return cast(_power(apply(CAST, dtype.computed_as, shape, arrays[:1]), exponent.value), dtype)
    return apply(function, use.result.dtype, shape, arrays)


def _power(base: Node, exponent: float) -> Node:
    if exponent == -0.5:
        return pointwise(RECIPROCAL, pointwise(ROOT, base))
    if exponent < 0:  # In the other order, the power would overflow where the result is only tiny.
        return _power(pointwise(RECIPROCAL, base), -exponent)
    if exponent <= 1:
        return base if exponent == 1 else pointwise(ROOT, base)
    half = _power(base, exponent // 2)
    square = pointwise(MUL, half, half)
    return pointwise(MUL, square, base) if exponent % 2 else square


def _add_n(use: Use, arrays: list[Array]) -> Node:
    if not arrays:
        raise use.error("takes at least 1 operand")
    dtype = use.common_dtype(Takes.NUMBERS)
    use.expect_dtype(dtype)
    shape, arrays = _align(use, arrays)
    return functools.reduce(lambda *pair: Array.of(apply(ADD, dtype, shape, pair), shape), arrays).flattened()


def _select(use: Use, arrays: list[Array]) -> Node:
    use.expect_operands(3)
    use.expect_dtype(use.common_dtype(Takes.ANYTHING, slice(1, None)))
    shape, (condition, *choices) = _align(use, arrays)
    condition = condition._replace(node=cast(condition.node, DType.BOOL))
    return apply(SELECT, use.result.dtype, shape, [condition, *choices])


def _cast(use: Use, arrays: list[Array]) -> Node:
    use.expect_operands(1)
    use.expect_shape(arrays[0].shape)
    use.expect_named_dtype()
    if use.result.dtype is not use.operands[0].dtype:
        use.common_dtype(Takes.ANYTHING)
        if use.result.dtype in COMPLEX_PARTS:
            raise use.error("cannot make a complex number; use Complex")
    return arrays[0].flattened(use.result.dtype)


def _complex(use: Use, arrays: list[Array]) -> Node:
    use.expect_operands(2)
    wholes = {part: whole for whole, part in COMPLEX_PARTS.items()}
    if (dtype := use.common_dtype(Takes.FLOATS)) not in wholes:
        raise use.error(f"takes float32 or float64, not {dtype.value}")
    use.expect_dtype(wholes[dtype])
    return apply(functions.COMPLEX, use.result.dtype, *_align(use, arrays))


def _part(use: Use, arrays: list[Array]) -> Node:
    use.expect_operands(1)
    use.expect_dtype(COMPLEX_PARTS[use.common_dtype(Takes.COMPLEX)])
    return apply(functions.PARTS[use.name.text], use.result.dtype, *_align(use, arrays))


def _round(use: Use, arrays: list[Array]) -> Node:
    array, dtype = use.only_operand(arrays), use.common_dtype(Takes.NUMBERS)
    use.expect_shape(array.shape)
    decimals = use.integer("decimals")
    if abs(decimals) > _MAX_DECIMALS or (decimals < 0 and not dtype.is_float):
        raise use.error(f"cannot keep {decimals} decimals of {dtype.value}")
    if not dtype.is_float:
        return array.flattened()
    if not decimals:
        return apply(ROUND, dtype, array.shape, [array])
    wide = dtype.computed_as
    scale = Array.of(Constant(wide, (), (), wide.nearest(10.0 ** abs(decimals))), ())
    there, back = (MUL, DIV) if decimals > 0 else (DIV, MUL)
    whole = pointwise(ROUND, apply(there, wide, array.shape, [array, scale]))
    return apply(back, dtype, array.shape, [Array.of(whole, array.shape), scale])


def _check_shape_attribute(use: Use) -> None:
    """It repeats the output's shape, where -1 stands for any extent."""
    if asked := use.integers("shape"):
        declared = ((1,) * len(asked) + use.result.shape)[-len(asked) :]
        use.expect_shape(tuple(d if a == -1 else a for a, d in zip(asked, declared, strict=True)))


def _reshape(use: Use, arrays: list[Array]) -> Node:
    array = use.only_operand(arrays)
    _check_shape_attribute(use)
    if math.prod(array.shape) != use.result.size:
        raise use.error(f"cannot turn {list(array.shape)} into {list(use.result.shape)}")
    return array.flattened()


def _broadcast_to(use: Use, arrays: list[Array]) -> Node:
    array = use.only_operand(arrays)
    _check_shape_attribute(use)
    return use.stretch(array, use.result.shape)


def _tile(use: Use, arrays: list[Array]) -> Node:
    array, counts = use.only_operand(arrays), use.integers("dims")
    rank = max(len(counts), len(array.shape))
    counts, extents = ([1] * (rank - len(numbers)) + list(numbers) for numbers in (counts, array.shape))
    if min(counts, default=0) < 0:
        raise use.error("cannot repeat an axis a negative number of times")
    use.expect_shape(tuple(count * extent for count, extent in zip(counts, extents, strict=True)))
    spread = Array.of(array.node, tuple(n for extent in extents for n in (1, extent)))
    return use.stretch(spread, tuple(n for pair in zip(counts, extents, strict=True) for n in pair))


def _transpose(use: Use, arrays: list[Array]) -> Node:
    array, order = use.only_operand(arrays), use.axes("perm")
    if len(order) != len(array.shape):
        raise use.error(f"needs a 'perm' that lists each axis of {list(array.shape)}")
    array = array.transposed(order)
    use.expect_shape(array.shape)
    return array.flattened()


def _assignment(use: Use, arrays: list[Array]) -> Node:
    use.expect_operands(ASSIGNMENTS[use.name.text])
    use.common_dtype(Takes.COMPLEX if use.operands[0].dtype in COMPLEX_PARTS else Takes.ANYTHING, slice(2))
    if not has_meaning(use):
        if COMPLEX_PARTS.keys() & {use.result.dtype, use.operands[-1].dtype}:  # No cast leads there or back.
            use.expect_dtype(use.operands[-1].dtype)
        return arrays[-1].flattened(use.result.dtype)
    use.expect_dtype(use.operands[-1].dtype)
    if use.name.text == "Assign":
        return use.stretch(arrays[1], arrays[0].shape)
    use.expect_shape(arrays[-1].shape)
    return arrays[-1].flattened()


def has_meaning(use: Use) -> bool:
    """Whether the op's result is more than a token for the framework to order its work by."""
    if use.name.text in ASSIGNMENTS and use.flag("fake_output"):
        return False
    if use.name.text != "Assign":
        return True
    return use.result.dtype is use.operands[0].dtype and same_shape(use.result.shape, use.operands[0].shape)


OPS: dict[str, Callable[[Use, list[Array]], Node]] = {
    **dict.fromkeys(functions.ELEMENTWISE, _elementwise),
    **dict.fromkeys(functions.REDUCTIONS, reduction),
    **dict.fromkeys(functions.PARTS, _part),
    **dict.fromkeys(ASSIGNMENTS, _assignment),
    "AddN": _add_n,
    "BatchMatMul": mat_mul,
    "BroadcastTo": _broadcast_to,
    "Cast": _cast,
    "Complex": _complex,
    "MatMul": mat_mul,
    "Reshape": _reshape,
    "Round": _round,
    "Select": _select,
    "StridedSlice": strided_slice,
    "Tile": _tile,
    "Transpose": _transpose,
}
