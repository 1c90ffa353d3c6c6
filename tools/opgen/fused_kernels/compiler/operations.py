"""What each op of a description means: checks its types, and gives its result as nodes of the graph."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence

from opgen.diagnostics import InputError, did_you_mean
from opgen.fused_kernels.compiler import functions
from opgen.fused_kernels.compiler.dtypes import DType
from opgen.fused_kernels.compiler.functions import (
    ADD,
    CAST,
    MUL,
    POW,
    RECIPROCAL,
    ROOT,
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
from opgen.fused_kernels.compiler.layouts import Array, apply
from opgen.fused_kernels.compiler.matmul import mat_mul
from opgen.fused_kernels.compiler.reductions import reduction
from opgen.fused_kernels.compiler.use import Use

ASSIGNMENTS = {"Assign": 2, "InplaceAssign": 3}  # With the number of operands.

_EASY_POWERS = (0.5, *range(1, 17))  # Each multiplication rounds, so higher ones would lose digits.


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
    if exponent < 0:
        return pointwise(RECIPROCAL, _power(base, -exponent))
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
    if (named := use.attributes.get("dst_type")) and named.as_text("'dst_type'") != use.result.dtype.value:
        message = f"'dst_type' is {named.describe()}, but the output is {use.result.dtype.value}"
        raise InputError(named.location, message)
    return arrays[0].flattened(use.result.dtype)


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


def _transpose(use: Use, arrays: list[Array]) -> Node:
    array, order = use.only_operand(arrays), use.axes("perm")
    if len(order) != len(array.shape):
        raise use.error(f"needs a 'perm' that lists each axis of {list(array.shape)}")
    array = array.transposed(order)
    use.expect_shape(array.shape)
    return array.flattened()


def _assignment(use: Use, arrays: list[Array]) -> Node:
    use.expect_operands(ASSIGNMENTS[use.name.text])
    use.common_dtype(Takes.ANYTHING, slice(2))
    if has_meaning(use):
        use.expect_dtype(use.operands[-1].dtype)
        use.expect_shape(arrays[-1].shape)
    return arrays[-1].flattened(use.result.dtype)


def has_meaning(use: Use) -> bool:
    """Whether the op's result is more than a token for the framework to order its work by."""
    return use.name.text != "Assign" and not (use.name.text in ASSIGNMENTS and use.flag("fake_output"))


OPS: dict[str, Callable[[Use, list[Array]], Node]] = {
    **dict.fromkeys(functions.ELEMENTWISE, _elementwise),
    **dict.fromkeys(functions.REDUCTIONS, reduction),
    **dict.fromkeys(ASSIGNMENTS, _assignment),
    "AddN": _add_n,
    "BatchMatMul": mat_mul,
    "BroadcastTo": _broadcast_to,
    "Cast": _cast,
    "MatMul": mat_mul,
    "Reshape": _reshape,
    "Select": _select,
    "Transpose": _transpose,
}
