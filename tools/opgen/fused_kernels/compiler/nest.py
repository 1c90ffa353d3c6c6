"""The loop nest that runs a stage, in the terms of templates/fused-kernels/stage.j2.

uniforms                     values that are the same everywhere
for each task:               independent of each other, so threads can share them
  for each sweep:            one more after each reduction that something waits for
    fill accumulators
    transposes               of a block of each operand whose rows are the tile's columns
    for the serial loops:    the reduced loops outside the tile, or the rows of that block
      gathers                bring scattered operands into the tile's order
      widen                  float16 operands, a tile at a time
      invariants
      for each lane:         the tile, as one contiguous loop for the C++ compiler to vectorise
        steps, stores
      narrow                 float16 results
    fold accumulators        from a value for each lane to one for each row

A task of a matrix product has one multiplication in place of sweeps.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from opgen.fused_kernels.compiler.dtypes import DType, Number
from opgen.fused_kernels.compiler.functions import Function
from opgen.fused_kernels.compiler.graph import Buffer

_LARGE_POINTS = 1 << 14  # Below this, a copy for each instruction set is not worth its compile time.
_PLAIN_STEPS = 16  # A point of up to so many steps only waits for memory.
_COSTLY_STEPS = 16  # What a root or an exponential is worth.
_MAX_THREADS = 64  # As in threads.h.


class Strips(NamedTuple):
    """A loop of `total` points, cut into strips that loop number `counter` counts. The last is short."""

    counter: int
    total: int


class Loop(NamedTuple):
    number: int
    extent: int
    is_reduced: bool
    strips: Strips | None = None


class Element(NamedTuple):
    """The index is the sum of `start`, each loop's counter times its stride, and perhaps the lane."""

    buffer: Buffer
    strides: dict[Loop, int]
    start: int = 0
    by_lane: bool = False


class Apply(NamedTuple):
    function: Function
    operands: tuple[Step, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """A named value."""

    number: int
    dtype: DType
    source: Number | Element | Apply


class Store(NamedTuple):
    to: Element
    step: Step


class Copy(NamedTuple):
    to: Element
    source: Element


class Transposition(NamedTuple):
    """The block starts at `corner`. Its tile has this `stride` there, and its serial loop that of 1."""

    to: Buffer
    corner: Element
    stride: int


class Multiplication(NamedTuple):
    """A block of the product of an [m, k] and a [k, n] matrix. Each element is its first."""

    to: Element
    a: Element
    b: Element
    rows: Loop
    columns: Loop
    n: int
    k: int


class Accumulator(NamedTuple):
    buffer: Buffer
    function: Function
    identity: Number


@dataclass
class Sweep:
    serial: tuple[Loop, ...]
    tile: tuple[Loop, ...]
    rows_at_once: int = 1  # So many turns of the last serial loop run inside the loop over lanes.
    accumulators: list[Accumulator] = field(default_factory=list)
    transposes: list[Transposition] = field(default_factory=list)
    gathers: list[Copy] = field(default_factory=list)
    widened: list[Copy] = field(default_factory=list)
    invariants: list[Step] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    narrowed: list[Copy] = field(default_factory=list)

    @property
    def lanes(self) -> int:
        return points(self.tile)

    @property
    def folds(self) -> list[tuple[int, int, int]]:
        """Each reduced loop of the tile, with the number of lanes outside and inside it at its turn."""
        return [
            (points(kept(self.tile[:position])), loop.extent, points(self.tile[position + 1 :]))
            for position, loop in enumerate(self.tile)
            if loop.is_reduced
        ]


class Access(NamedTuple):
    """Of memory that outlives the nest."""

    element: Element
    sweep: int
    is_write: bool


@dataclass
class Nest:
    outer: tuple[Loop, ...]
    points: int
    points_per_thread: int
    locals: list[Buffer] = field(default_factory=list)
    uniforms: list[Step] = field(default_factory=list)
    sweeps: list[Sweep] = field(default_factory=list)
    multiplication: Multiplication | None = None
    accesses: list[Access] = field(default_factory=list)

    @property
    def tasks(self) -> int:
        return points(self.outer)

    @property
    def task_loops(self) -> list[tuple[Loop, int]]:
        """Each outer loop, with the number of tasks in one of its turns."""
        return [(loop, points(self.outer[position + 1 :])) for position, loop in enumerate(self.outer)]

    @property
    def buffers(self) -> dict[Buffer, bool]:
        """Whether each is written."""
        written = {element.buffer for element, _, is_write in self.accesses if is_write}
        return {element.buffer: element.buffer in written for element, _, _ in self.accesses}

    @property
    def is_large(self) -> bool:
        return self.points >= _LARGE_POINTS

    @property
    def worthwhile_threads(self) -> int:
        steps = [step.source for sweep in self.sweeps for step in sweep.steps]
        cost = sum(_COSTLY_STEPS if isinstance(s, Apply) and s.function.is_costly else 1 for s in steps)
        work = self.points * max(cost, _PLAIN_STEPS) // _PLAIN_STEPS
        return min(self.tasks, work // self.points_per_thread, _MAX_THREADS)


def points(loops: tuple[Loop, ...]) -> int:
    return math.prod(loop.extent for loop in loops)


def kept(loops: tuple[Loop, ...]) -> tuple[Loop, ...]:
    return tuple(loop for loop in loops if not loop.is_reduced)
