"""The nest of a large matrix product, whose tasks are blocks of the result. blocks.h has the inner loops."""

from __future__ import annotations

from collections.abc import Mapping

from opgen.fused_kernels.compiler.choices import Choices
from opgen.fused_kernels.compiler.graph import Buffer, Node, Product, contiguous
from opgen.fused_kernels.compiler.nest import Access, Element, Loop, Multiplication, Nest, Strips

_TERMS_PER_POINT = 16  # A term takes that much less time than a point of another stage.
_ROW_UNIT, _COLUMN_UNIT = 24, 64  # Whole tiles, for every processor.


def build_product_nest(node: Product, homes: Mapping[Node, Buffer], choices: Choices) -> Nest:
    *batch, m, n = (axis.extent for axis in node.axes)
    batches = [Loop(number, extent, False) for number, extent in enumerate(batch)]
    across, columns = _cut(len(batch), n, choices.product_columns, _COLUMN_UNIT)
    down, rows = _cut(len(batch) + 2, m, choices.product_rows, _ROW_UNIT)

    def corner(of: Node, strides: tuple[int, ...]) -> Element:
        *by_batch, by_row, by_column = strides
        steps = [*by_batch, by_row * rows.extent, by_column * columns.extent]
        loops = [*batches, down, across]
        return Element(homes[of], {loop: step for loop, step in zip(loops, steps, strict=True) if step})

    a, b = (corner(*view) for view in node.operands)
    result = corner(node, contiguous([*batch, m, n]))
    blocks = (across, down) if choices.reversed_tasks else (down, across)
    nest = Nest((*batches, *blocks), node.size * node.terms // _TERMS_PER_POINT, choices.points_per_thread)
    nest.multiplication = Multiplication(result, a, b, rows, columns, n, node.terms)
    nest.accesses = [Access(a, 0, False), Access(b, 0, False), Access(result, 0, True)]
    return nest


def _cut(number: int, extent: int, most: int, unit: int) -> tuple[Loop, Loop]:
    """Into strips of about one size: the loop that counts them, and the one within each."""
    count = -(-extent // most)
    width = min(extent, -(-extent // (count * unit)) * unit)
    strips = Strips(number, extent) if extent % width else None
    return Loop(number, -(-extent // width), False), Loop(number + 1, width, False, strips)
