"""ReduceSum, ReduceMax and ReduceMin."""

from __future__ import annotations

from opgen.fused_kernels.compiler import functions
from opgen.fused_kernels.compiler.dtypes import DType
from opgen.fused_kernels.compiler.functions import (
    ADD,
    Function,
)
from opgen.fused_kernels.compiler.graph import (
    Axis,
    Node,
    View,
    cast,
    contiguous,
    reduce_node,
)
from opgen.fused_kernels.compiler.layouts import Array
from opgen.fused_kernels.compiler.use import Use

_SHARED_REDUCTION_POINTS = 1 << 19
_MAX_PARTS = 16


def reduction(use: Use, arrays: list[Array]) -> Node:
    function = functions.REDUCTIONS[use.name.text]
    array, dtype = use.only_operand(arrays), use.common_dtype(function.takes)
    # To skip is to reduce no axes, though MindSpore then lists them all.
    if use.flag("skip_mode") and (not use.axes("axis") or use.result.shape == array.shape):
        use.expect_shape(array.shape)
        return array.flattened()
    chosen = use.axes("axis") or range(len(array.shape))
    axes = [Axis(extent, position in chosen) for position, extent in enumerate(array.shape)]
    kept = tuple(1 if axis.is_reduced else axis.extent for axis in axes)
    dropped = tuple(axis.extent for axis in axes if not axis.is_reduced)
    if "keep_dims" in use.attributes:
        use.expect_shape(kept if use.flag("keep_dims") else dropped)
    else:
        use.expect_shape(dropped, kept)
    if function is not ADD and Axis(0, True) in axes:
        raise use.error("has no result for an axis without elements")
    total = reduce_node(
        function, dtype if function.is_exact else dtype.computed_as, axes, array.over(array.shape)
    )
    return cast(_in_parts(function, total), dtype)


def _in_parts(function: Function, total: Node) -> Node:
    """A large reduction of the outermost axis has no rows to share among threads, so this makes some.

    The parts depend on the shape alone, and so the result does not depend on the number of threads.
    """
    if total.points < _SHARED_REDUCTION_POINTS or not total.axes[0].is_reduced:
        return total
    (length, _), *inner = total.axes
    ((source, (step, *strides)),) = total.operands
    most = min(_MAX_PARTS, total.points // total.size // 64)  # The partial results stay few beside the work.
    parts = next((count for count in range(most, 1, -1) if length % count == 0), None)
    if parts is None:
        return total
    dtype = DType.FLOAT64 if function is ADD and total.dtype.is_float else total.dtype
    axes = [Axis(parts), Axis(length // parts, True), *inner]
    partial = reduce_node(function, dtype, axes, View(source, (step * (length // parts), step, *strides)))
    view = View(partial, contiguous((parts, total.size)))
    return reduce_node(function, dtype, [Axis(parts, True), Axis(total.size)], view)
