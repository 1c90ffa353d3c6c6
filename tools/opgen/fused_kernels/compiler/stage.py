"""Writes a few nodes of the graph as one expression over one set of loops.

The loops start as the axes of a leading node. Walking from the roots to the inputs, each view turns strides
over a node into strides over its operand. Where a loop crosses the border between two axes of a node, it is
split there and the walk starts again.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from opgen.fused_kernels.compiler.dtypes import DType, Number
from opgen.fused_kernels.compiler.functions import CAST, Function
from opgen.fused_kernels.compiler.graph import (
    Axis,
    Constant,
    Map,
    Node,
    Product,
    Reduce,
    Slice,
    Strides,
    contiguous,
    in_order,
    result_strides,
)

_MAX_COPIES = 4  # Of one node in an expression, each at other strides.


@dataclass(frozen=True, eq=False, repr=False)
class Value:
    """One element. Its `phase` counts the reductions that must finish, one after another, before it."""

    dtype: DType
    operands: tuple[Value, ...]
    phase: int
    varies: bool  # Within a row, which is all the points that a reduction combines.


@dataclass(frozen=True, eq=False, repr=False)
class Literal(Value):
    number: Number


@dataclass(frozen=True, eq=False, repr=False)
class Load(Value):
    node: Node
    strides: Strides
    start: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Call(Value):
    function: Function


@dataclass(frozen=True, eq=False, repr=False)
class Total(Value):
    """Its operand, combined over a row."""

    function: Function


class Result(NamedTuple):
    value: Value
    strides: Strides


class Stage(NamedTuple):
    loops: tuple[Axis, ...]
    results: dict[Node, Result]
    loaded: frozenset[Node]
    product: Product | None = None  # A stage of one has nothing else, and no expression.

    @property
    def roots(self) -> list[Node]:
        return [self.product] if self.product else list(self.results)


class Obstacle(NamedTuple):
    """This node cannot be computed inside the stage's loops."""

    node: Node


class _DoesNotFuse(Exception):
    def __init__(self, node: Node) -> None:
        self.node = node


class _Split(Exception):
    def __init__(self, position: int, inner_extent: int) -> None:
        self.position, self.inner_extent = position, inner_extent


def build_stage(roots: Sequence[Node], is_stored: Callable[[Node], bool]) -> Stage | Obstacle:
    """Computes `roots` from inputs and from what earlier stages have stored."""
    if product := next((root for root in roots if isinstance(root, Product)), None):
        operands = frozenset(view.node for view in product.operands)
        return Obstacle(product) if len(roots) > 1 else Stage(product.axes, {}, operands, product)
    loops = next((root for root in roots if isinstance(root, Reduce)), roots[0]).axes
    while True:
        try:
            return _Walk(loops, roots, is_stored).stage()
        except _DoesNotFuse as found:
            return Obstacle(found.node)
        except _Split as split:
            (extent, is_reduced), inner = loops[split.position], split.inner_extent
            halves = Axis(extent // inner, is_reduced), Axis(inner, is_reduced)
            loops = (*loops[: split.position], *halves, *loops[split.position + 1 :])


class _Walk:
    def __init__(
        self, loops: tuple[Axis, ...], roots: Sequence[Node], is_stored: Callable[[Node], bool]
    ) -> None:
        self._loops, self._roots, self._is_stored = loops, roots, is_stored
        self._by_point = contiguous([loop.extent for loop in loops])
        self._by_row = result_strides(loops)
        self._uses: dict[Node, set[Strides]] = {}
        self._values: dict[tuple[Node, Strides], Value] = {}

    def stage(self) -> Stage:
        places = {root: self._place(root) for root in self._roots}
        for use in in_order(places.items(), self._operands):
            self._values[use] = self._value(*use)
        results = {root: Result(self._values[root, strides], strides) for root, strides in places.items()}
        loaded = frozenset(value.node for value in self._values.values() if isinstance(value, Load))
        return Stage(self._loops, results, loaded)

    def _place(self, root: Node) -> Strides:
        """A root has an element for each point of the loops, or for each row."""
        points = math.prod(loop.extent for loop in self._loops)
        if root.points == points:
            return self._by_row if isinstance(root, Reduce) else self._by_point
        rows = math.prod(loop.extent for loop in self._loops if not loop.is_reduced)
        if root.size == rows and not isinstance(root, Reduce):
            return self._by_row
        raise _DoesNotFuse(root)

    def _is_computed(self, node: Node) -> bool:
        return bool(node.operands) and not self._is_stored(node)

    def _operands(self, use: tuple[Node, Strides]) -> list[tuple[Node, Strides]]:
        node, strides = use
        if not self._is_computed(node):
            return []
        uses = self._uses.setdefault(node, set())
        uses.add(strides)
        if len(uses) > _MAX_COPIES:
            raise _DoesNotFuse(node)
        if isinstance(node, Reduce):
            steps = self._steps(node, self._by_point)
            is_reduced = [node.axes[axis].is_reduced for axis, _ in steps]
            if strides != self._by_row or is_reduced != [loop.is_reduced for loop in self._loops]:
                raise _DoesNotFuse(node)
        else:
            steps = self._steps(node, strides)
        operands = [
            (view.node, tuple(step and step * view.strides[axis] for axis, step in steps))
            for view in node.operands
        ]
        for operand, _ in operands:
            if isinstance(operand, Map) and operand.is_packed and operand in self._roots:
                raise _DoesNotFuse(operand)
        return operands

    def _steps(self, node: Node, strides: Strides) -> list[tuple[int, int]]:
        """For each loop, the axis of `node` that it moves along, and by how much."""
        units = contiguous([axis.extent for axis in node.axes])
        steps = []
        for position, (loop, stride) in enumerate(zip(self._loops, strides, strict=True)):
            if not stride:
                steps.append((0, 0))
                continue
            axis = next(axis for axis, unit in enumerate(units) if unit <= stride)
            border = units[axis] * node.axes[axis].extent
            crosses = stride * loop.extent > border
            if stride % units[axis] or (crosses and (border % stride or stride * loop.extent % border)):
                raise _DoesNotFuse(node)  # As when [2, 3] is reshaped to [3, 2] between two transposes.
            if crosses:
                raise _Split(position, border // stride)
            steps.append((axis, stride // units[axis]))
        return steps

    def _value(self, node: Node, strides: Strides) -> Value:
        if isinstance(node, Constant):
            return Literal(node.dtype, (), 0, False, node.value)
        if not self._is_computed(node):
            varies = any(
                stride and loop.is_reduced for loop, stride in zip(self._loops, strides, strict=True)
            )
            return Load(node.dtype, (), 0, varies, node, strides)
        operands = tuple(self._values[use] for use in self._operands((node, strides)))
        phase = max(operand.phase for operand in operands)
        if isinstance(node, Reduce):
            return Total(node.dtype, operands, phase + 1, False, node.function)
        if isinstance(node, Slice):
            assert isinstance(operands[0], Load)
            return replace(operands[0], start=node.start)
        assert isinstance(node, Map)
        if node.function is CAST and (same := _already_as(node.dtype, operands[0])):
            return same
        return Call(node.dtype, operands, phase, any(operand.varies for operand in operands), node.function)


def _already_as(dtype: DType, value: Value) -> Value | None:
    """What makes a cast needless: the value itself, or the 16-bit float that it was widened from."""
    if isinstance(value, Call) and value.function is CAST and value.dtype is dtype.computed_as is not dtype:
        value = value.operands[0]
    return value if value.dtype is dtype else None
