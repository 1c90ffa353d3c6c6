"""StridedSlice, whose masks say what Python would write as `:`, `...`, `None` and a plain index."""

from __future__ import annotations

from opgen.fused_kernels.compiler.attributes import SLICE_MASKS
from opgen.fused_kernels.compiler.graph import Node, contiguous, slice_node
from opgen.fused_kernels.compiler.layouts import Array
from opgen.fused_kernels.compiler.use import Use


def strided_slice(use: Use, arrays: list[Array]) -> Node:
    array = use.only_operand(arrays)
    taken = _taken(use, array.shape)
    shape = tuple(len(indexes) for indexes in taken)
    if [n for n in shape if n != 1] != [n for n in use.result.shape if n != 1]:  # Masks add and drop ones.
        use.expect_shape(shape)
    units = contiguous(array.shape)
    start = sum(indexes.start * unit for indexes, unit in zip(taken, units, strict=True))
    strides = tuple(indexes.step * unit for indexes, unit in zip(taken, units, strict=True))
    return slice_node(array.in_memory(array.node.dtype), shape, strides, start)


def _taken(use: Use, shape: tuple[int, ...]) -> list[range]:
    """The indexes of each axis."""
    begins, ends, steps = (use.integers(name) for name in ("begin", "end", "strides"))
    if not len(begins) == len(ends) == len(steps) or 0 in steps:
        raise use.error("needs a 'begin', an 'end' and 'strides' of one length, and no stride of 0")
    no_begin, no_end, ellipses, new_axes, single = (
        {position for position in range(len(steps)) if use.integer(name) >> position & 1}
        for name in SLICE_MASKS
    )
    unnamed = len(shape) - (len(steps) - len(ellipses | new_axes))
    if unnamed < 0 or len(ellipses) > 1:
        raise use.error(f"has too many indexes for {list(shape)}")
    taken: list[range] = []
    for position, (begin, end, step) in enumerate(zip(begins, ends, steps, strict=True)):
        rest = shape[len(taken) :]
        if position in ellipses:
            taken += map(range, rest[:unnamed])
        elif position in new_axes:
            continue
        elif position in single:
            if not -rest[0] <= begin < rest[0]:
                raise use.error(f"has the index {begin} for an axis of {rest[0]}")
            taken.append(range(begin % rest[0], begin % rest[0] + 1))
        else:
            bounds = None if position in no_begin else begin, None if position in no_end else end
            taken.append(range(rest[0])[slice(*bounds, step)])
    return [*taken, *map(range, shape[len(taken) :])]
