"""What a kernel computes, as a graph of a few kinds of node.

A node is a flat array without a shape. Whoever uses it looks through a `View`, whose strides say which
element goes with each point of the user's own axes. So reshaping is nothing at all, and broadcasting,
transposing and FRACTAL_NZ are just strides.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from opgen.fused_kernels.compiler.dtypes import DType, Number
from opgen.fused_kernels.compiler.functions import CAST, Function

Shape = tuple[int, ...]
Strides = tuple[int, ...]


class Buffer(NamedTuple):
    """Memory. The kernel's tensors are numbered first, then its temporaries; a stage numbers its own."""

    number: int
    dtype: DType
    size: int
    is_local: bool = False


class Axis(NamedTuple):
    extent: int
    is_reduced: bool = False


class View(NamedTuple):
    node: Node
    strides: Strides


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    dtype: DType
    axes: tuple[Axis, ...]
    operands: tuple[View, ...]

    @property
    def size(self) -> int:
        return math.prod(axis.extent for axis in self.axes if not axis.is_reduced)

    @property
    def points(self) -> int:
        return math.prod(axis.extent for axis in self.axes)


@dataclass(frozen=True, eq=False, repr=False)
class Input(Node):
    buffer: Buffer


@dataclass(frozen=True, eq=False, repr=False)
class Constant(Node):
    value: Number


@dataclass(frozen=True, eq=False, repr=False)
class Map(Node):
    """Applies a function at each point. If it `is_packed`, its users need it in memory."""

    function: Function
    is_packed: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Reduce(Node):
    """Combines its one operand along the reduced axes."""

    function: Function


@dataclass(frozen=True, eq=False, repr=False)
class Slice(Node):
    """Reads its one operand, which is in memory, from the element `start` on. A stride may be negative."""

    start: int


@dataclass(frozen=True, eq=False, repr=False)
class Product(Node):
    """Multiplies two matrices that are in memory, row by row. The axes are the batch's, then M and N."""

    terms: int


class Parameter(NamedTuple):
    name: str
    shape: Shape
    buffer: Buffer


class Write(NamedTuple):
    """`clobbers` is the input that `to` is, or may share its memory with."""

    node: Node
    to: Buffer
    clobbers: Buffer | None = None


class Kernel(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]  # Inputs, then outputs.
    writes: tuple[Write, ...]


def contiguous(extents: Sequence[int]) -> Strides:
    return tuple(math.prod(extents[position + 1 :]) for position in range(len(extents)))


def result_strides(axes: Sequence[Axis]) -> Strides:
    """Where each point's result goes."""
    strides = contiguous([1 if axis.is_reduced else axis.extent for axis in axes])
    return tuple(0 if axis.is_reduced else stride for axis, stride in zip(axes, strides, strict=True))


def map_node(function: Function, dtype: DType, shape: Shape, *views: View, is_packed: bool = False) -> Map:
    return Map(dtype, *_merge_axes([Axis(extent) for extent in shape], views), function, is_packed)


def reduce_node(function: Function, dtype: DType, axes: Sequence[Axis], view: View) -> Node:
    if any(axis.is_reduced and not axis.extent for axis in axes):
        size = math.prod(axis.extent for axis in axes if not axis.is_reduced)
        return map_node(CAST, dtype, (size,), View(Constant(dtype, (), (), 0), (0,)))  # Only a sum gets here.
    merged, views = _merge_axes(axes, [view])
    if any(axis.is_reduced for axis in merged):
        return Reduce(dtype, merged, views, function)
    return Map(dtype, merged, views, CAST)


def slice_node(node: Node, shape: Shape, strides: Strides, start: int) -> Slice:
    return Slice(node.dtype, *_merge_axes([Axis(extent) for extent in shape], [View(node, strides)]), start)


def pointwise(function: Function, first: Node, *others: Node) -> Map:
    """Of nodes that are all alike."""
    return map_node(function, first.dtype, (first.size,), *(View(node, (1,)) for node in (first, *others)))


def copy(node: Node, dtype: DType | None = None) -> Map:
    return map_node(CAST, dtype or node.dtype, (node.size,), View(node, (1,)))


def cast(node: Node, dtype: DType) -> Node:
    return node if node.dtype is dtype else copy(node, dtype)


def _merge_axes(axes: Sequence[Axis], views: Sequence[View]) -> tuple[tuple[Axis, ...], tuple[View, ...]]:
    """Drops axes of one point, and joins neighbours that every view crosses in even steps."""
    merged: list[Axis] = []
    columns: list[list[int]] = []
    for position, axis in enumerate(axes):
        if axis.extent == 1:
            continue
        column = [view.strides[position] for view in views]
        continues = merged and columns[-1] == [stride * axis.extent for stride in column]
        if continues and merged[-1].is_reduced == axis.is_reduced:
            axis = Axis(merged.pop().extent * axis.extent, axis.is_reduced)
            columns.pop()
        merged.append(axis)
        columns.append(column)
    return tuple(merged), tuple(
        View(view.node, tuple(column[position] for column in columns)) for position, view in enumerate(views)
    )


_T = TypeVar("_T", bound=Hashable)


def in_order(goals: Iterable[_T], needs: Callable[[_T], Iterable[_T]]) -> list[_T]:
    """The goals and all that they need, each after its needs. A chain may be too long for recursion."""
    order: list[_T] = []
    seen: set[_T] = set()
    pending = [(goal, False) for goal in goals][::-1]
    while pending:
        item, is_ready = pending.pop()
        if is_ready:
            order.append(item)
        elif item not in seen:
            seen.add(item)
            pending += [(item, True), *[(need, False) for need in needs(item)][::-1]]
    return order
