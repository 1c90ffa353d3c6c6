"""Chooses a stage's tile: the innermost points, which run as one vectorised loop."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from opgen.fused_kernels.compiler.graph import Axis, Strides, contiguous
from opgen.fused_kernels.compiler.nest import Loop, Strips, kept

_VECTOR = 16  # The floats in the widest vector. No processor changes a tile, as that would reorder sums.
_LONG_LOOP = 4 * _VECTOR  # One this long needs no others to fill its vectors.
_TILE = 256  # Small enough that the next tile's loads overlap this one's arithmetic.
_COLUMNS = (
    1024  # Going down the columns of a tall matrix, a whole page of each row keeps the prefetcher going.
)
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


def choose_tiling(axes: Sequence[Axis]) -> Tiling:
    start, width = _choose_tile(axes)
    origins: dict[Loop, tuple[int, int]] = {}
    for position, (extent, is_reduced) in enumerate(axes):
        strips = None
        if position == start and width < extent:
            strips = Strips(len(origins), extent) if extent % width else None
            origins[Loop(len(origins), -(-extent // width), is_reduced)] = position, width
            extent = width
        origins[Loop(len(origins), extent, is_reduced, strips)] = position, 1
    loops = tuple(origins)
    border = len(loops) - (len(axes) - start)
    outside = loops[:border]
    return Tiling(kept(outside), tuple(loop for loop in outside if loop.is_reduced), loops[border:], origins)


def _choose_tile(axes: Sequence[Axis]) -> tuple[int, int]:
    """The first axis of the tile, and how many of its points the tile takes."""
    if not axes:
        return 0, 1
    last = len(axes) - 1
    if axes[last].extent >= _LONG_LOOP:
        is_tall = math.prod(axis.extent for axis in axes if axis.is_reduced) > _TALL
        most = _LONG_LOOP if axes[last].is_reduced else _COLUMNS if is_tall else _TILE
        return last, _strip(axes[last].extent, most, 1)
    start, lanes = last, axes[last].extent
    while start > 0 and 2 * lanes <= _TILE:
        start -= 1
        if lanes * axes[start].extent > _TILE:
            return start, _strip(axes[start].extent, _TILE // lanes, lanes)
        lanes *= axes[start].extent
    return start, axes[start].extent


def _strip(extent: int, most: int, lanes: int) -> int:
    """A width that makes whole vectors of points with `lanes` each, and if possible divides `extent`."""
    if extent <= most:
        return extent
    unit = 2 * _VECTOR // math.gcd(2 * _VECTOR, lanes)
    widths = range(most // unit * unit, most // 2, -unit) or [most]
    return next((width for width in widths if extent % width == 0), widths[0])
