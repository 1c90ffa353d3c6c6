"""Chooses a stage's tile: the innermost points, which run as one vectorised loop."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from opgen.fused_kernels.compiler.choices import Choices
from opgen.fused_kernels.compiler.graph import Axis, Strides, contiguous
from opgen.fused_kernels.compiler.nest import Loop, Strips

_VECTOR = 16  # The floats in the widest vector. No processor changes a tile, as that would reorder sums.
_LONG_LOOP = 4 * _VECTOR  # One this long needs no others to fill its vectors.
_TILE = 256  # Of a stage with reductions, where it decides the order of their terms.
_LEAST_ROWS = 4  # Of a block that is worth transposing.
_TALL = 128


class Tiling(NamedTuple):
    outer: tuple[Loop, ...]
    serial: tuple[Loop, ...]
    tile: tuple[Loop, ...]
    origins: dict[Loop, tuple[int, int]]  # The axis that each loop moves along, and by how much.

    def strides(self, by_axis: Strides) -> dict[Loop, int]:
        return {loop: by_axis[axis] * step for loop, (axis, step) in self.origins.items() if by_axis[axis]}


def dense(loops: Sequence[Loop]) -> dict[Loop, int]:
    """The strides of an array with an element for each point of these loops."""
    return dict(zip(loops, contiguous([loop.extent for loop in loops]), strict=True))


def choose_tiling(axes: Sequence[Axis], loads: Sequence[Strides], choices: Choices) -> Tiling:
    rows = _transposed_axis(axes, loads)
    if rows is None:
        start, width = _choose_tile(axes, choices)
        widths = {start: width}
    else:
        start = len(axes) - 1
        widths = {axis: _strip(axes[axis].extent, choices.block, 1) for axis in (rows, start)}
    origins: dict[Loop, tuple[int, int]] = {}
    outer: list[Loop] = []
    serial: list[Loop] = []
    tile: list[Loop] = []
    for position, (extent, is_reduced) in enumerate(axes):
        width, strips = widths.get(position, extent), None
        if width < extent:
            strips = Strips(len(origins), extent) if extent % width else None
            counter = Loop(len(origins), -(-extent // width), is_reduced)
            origins[counter] = position, width
            (serial if is_reduced else outer).append(counter)
        loop = Loop(len(origins), width, is_reduced, strips)
        origins[loop] = position, 1
        (tile if position >= start else serial if is_reduced or position == rows else outer).append(loop)
    return Tiling(
        tuple(outer[::-1] if choices.reversed_tasks else outer), tuple(serial), tuple(tile), origins
    )


def _transposed_axis(axes: Sequence[Axis], loads: Sequence[Strides]) -> int | None:
    """An axis along which some operand is contiguous, where it is not along the last."""
    if not axes or axes[-1].extent < _VECTOR or any(axis.is_reduced for axis in axes):
        return None
    crossed = (strides.index(1) for strides in loads if strides[-1] not in (0, 1) and 1 in strides)
    return next((axis for axis in crossed if axes[axis].extent >= _LEAST_ROWS), None)


def _choose_tile(axes: Sequence[Axis], choices: Choices) -> tuple[int, int]:
    """The first axis of the tile, and how many of its points the tile takes."""
    if not axes:
        return 0, 1
    last = len(axes) - 1
    terms = math.prod(axis.extent for axis in axes if axis.is_reduced)
    size = choices.tile if terms == 1 else _TILE
    if axes[last].extent >= _LONG_LOOP:
        most = _LONG_LOOP if axes[last].is_reduced else choices.columns if terms > _TALL else size
        return last, _strip(axes[last].extent, most, 1)
    start, lanes = last, axes[last].extent
    while start > 0 and 2 * lanes <= size:
        start -= 1
        if lanes * axes[start].extent > size:
            return start, _strip(axes[start].extent, size // lanes, lanes)
        lanes *= axes[start].extent
    return start, axes[start].extent


def _strip(extent: int, most: int, lanes: int) -> int:
    """A width that makes whole vectors of points with `lanes` each, and if possible divides `extent`."""
    if extent <= most:
        return extent
    unit = 2 * _VECTOR // math.gcd(2 * _VECTOR, lanes)
    widths = range(most // unit * unit, most // 2, -unit) or [most]
    return next((width for width in widths if extent % width == 0), widths[0])
