"""Turns a stage into a loop nest, by sharing its values out among sweeps.

Each phase has up to two sweeps. The first goes over rows, and finishes what follows from the last phase's
reductions. The second goes over points, and feeds the next ones. A softmax thus visits a row three times
while it is in the cache, and keeps the exponentials from the second visit for the third.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence

from opgen.fused_kernels.compiler.choices import Choices
from opgen.fused_kernels.compiler.dtypes import DType, Number
from opgen.fused_kernels.compiler.functions import ADD, CAST, MAXIMUM
from opgen.fused_kernels.compiler.graph import Buffer, Node, in_order
from opgen.fused_kernels.compiler.nest import (
    Access,
    Accumulator,
    Apply,
    Copy,
    Element,
    Loop,
    Nest,
    Step,
    Store,
    Sweep,
    Transposition,
    kept,
    points,
)
from opgen.fused_kernels.compiler.stage import Call, Literal, Load, Stage, Total, Value
from opgen.fused_kernels.compiler.tiling import choose_tiling, dense

_MAX_CARRIED_POINTS = 4096  # A longer row is computed again, to spare the stack.
_MAX_CARRIED_VALUES = 8
_MAX_TRANSPOSES = 4
_MAX_FLOAT32_TERMS = 128  # A lane that adds up more terms does so in float64.


def build_nest(stage: Stage, homes: Mapping[Node, Buffer], choices: Choices) -> Nest:
    """Stores those of the stage's results that have a home."""
    return _Planner(stage, homes, choices).plan()


class _Planner:
    def __init__(self, stage: Stage, homes: Mapping[Node, Buffer], choices: Choices) -> None:
        self._homes = homes
        goals = (result.value for node, result in stage.results.items() if node in homes)
        self._values = in_order(goals, lambda value: value.operands)
        loads = [value.strides for value in self._values if isinstance(value, Load)]
        self._tiling = choose_tiling(stage.loops, loads, choices)
        self._results = [
            (result.value, Element(homes[node], self._tiling.strides(result.strides)))
            for node, result in stage.results.items()
            if node in homes
        ]
        size = math.prod(loop.extent for loop in stage.loops)
        self._nest = Nest(self._tiling.outer, size, choices.points_per_thread)
        self._numbers = itertools.count()
        self._uniforms: dict[Value, Step] = {}
        self._uniform_steps: set[Step] = set()
        self._lane_steps: set[Step] = set()
        self._computed: dict[Value, tuple[Sweep, Step]] = {}  # Those that a later sweep may take over.
        self._carried: dict[Value, Element] = {}

    def plan(self) -> Nest:
        values = self._values
        totals = [value for value in values if isinstance(value, Total)]
        for phase in range(max(value.phase for value in values) + 1):
            results = [(value, to) for value, to in self._results if value.phase == phase]
            by_point = [(value, to) for value, to in results if any(loop.is_reduced for loop in to.strides)]
            by_row = [result for result in results if result not in by_point]
            of_rows = [v for v in values if isinstance(v, Call) and 0 < v.phase == phase and not v.varies]
            self._sweep(Sweep(kept(self._tiling.serial), kept(self._tiling.tile)), by_row, of_rows, [])
            started = [total for total in totals if total.phase == phase + 1]
            self._sweep(Sweep(self._tiling.serial, self._tiling.tile), by_point, [], started)
        _drop_unused_steps(self._nest)
        return self._nest

    def _sweep(
        self,
        sweep: Sweep,
        results: Sequence[tuple[Value, Element]],
        for_later: Sequence[Value],
        totals: Sequence[Total],
    ) -> None:
        goals = [*(value for value, _ in results), *for_later, *(total.operands[0] for total in totals)]
        if not goals:
            return
        self._nest.sweeps.append(sweep)
        steps: dict[Value, Step] = {}
        for value in in_order(goals, lambda value: () if self._carry(value) else value.operands):
            steps[value] = self._uniforms.get(value) or self._evaluate(sweep, value, steps)
        for value, to in results:
            self._store(sweep, to, steps[value])
        for total in totals:
            self._accumulate(sweep, total, steps[total.operands[0]])
        fits = points(sweep.serial + sweep.tile) <= _MAX_CARRIED_POINTS
        for value, step in steps.items():
            if value in for_later or (fits and value.varies and isinstance(value, Call)):
                self._computed.setdefault(value, (sweep, step))

    def _carry(self, value: Value) -> bool:
        """Whether an earlier sweep leaves `value` in a local array. If it can, it is told to."""
        has_room = not value.varies or sum(other.varies for other in self._carried) < _MAX_CARRIED_VALUES
        if value not in self._carried and value in self._computed and has_room:
            sweep, step = self._computed[value]
            self._carried[value] = self._local(value.dtype.computed_as, sweep.serial + sweep.tile)
            self._store(sweep, self._carried[value], step)
        return value in self._carried

    def _evaluate(self, sweep: Sweep, value: Value, steps: Mapping[Value, Step]) -> Step:
        if carried := self._carried.get(value):
            return self._cast(sweep, self._load(sweep, carried), value.dtype.computed_as)
        if isinstance(value, Literal):
            step = self._step(sweep, value.dtype, value.number)
        elif isinstance(value, Load):
            strides = self._tiling.strides(value.strides)
            step = self._load(sweep, Element(self._homes[value.node], strides, value.start))
        else:
            assert isinstance(value, Call)
            operands = tuple(steps[operand] for operand in value.operands)
            step = self._step(sweep, value.dtype, Apply(value.function, operands))
        if step in self._uniform_steps:
            self._uniforms[value] = step
        return step

    def _accumulate(self, sweep: Sweep, total: Total, term: Step) -> None:
        dtype = total.dtype.computed_as
        if total.function is ADD and dtype is DType.FLOAT32 and points(sweep.serial) > _MAX_FLOAT32_TERMS:
            dtype = DType.FLOAT64
        lanes = self._local(dtype, sweep.tile)
        identity = 0 if total.function is ADD else dtype.limits[0 if total.function is MAXIMUM else 1]
        sweep.accumulators.append(Accumulator(lanes.buffer, total.function, identity))
        operands = self._load(sweep, lanes), self._cast(sweep, term, dtype)
        self._store(sweep, lanes, self._step(sweep, dtype, Apply(total.function, operands)))
        self._carried[total] = Element(lanes.buffer, dense(kept(sweep.tile)))

    def _cast(self, sweep: Sweep, step: Step, dtype: DType) -> Step:
        return step if step.dtype.computed_as is dtype else self._step(sweep, dtype, Apply(CAST, (step,)))

    def _step(self, sweep: Sweep, dtype: DType, source: Number | Element | Apply) -> Step:
        """Puts a value as far out in the nest as it can go."""
        if isinstance(source, Apply):
            in_lanes = any(operand in self._lane_steps for operand in source.operands)
            is_uniform = all(operand in self._uniform_steps for operand in source.operands)
        elif isinstance(source, Element):
            in_lanes = source.by_lane
            is_uniform = not (in_lanes or source.strides or source.buffer.is_local)
        else:
            in_lanes, is_uniform = False, True
        step = Step(next(self._numbers), dtype, source)
        if is_uniform:
            self._nest.uniforms.append(step)
            self._uniform_steps.add(step)
        elif in_lanes:
            sweep.steps.append(step)
            self._lane_steps.add(step)
        else:
            sweep.invariants.append(step)
        return step

    def _load(self, sweep: Sweep, element: Element) -> Step:
        self._note(element, is_write=False)
        if any(loop in element.strides for loop in sweep.tile):
            if _is_transposed(sweep, element):
                element = self._transposed(sweep, element)
            elif not _by_lane(sweep, element):
                gathered = self._local(element.buffer.dtype, sweep.tile)
                sweep.gathers.append(Copy(gathered, element))
                element = gathered
            element = _by_lane(sweep, element) or element
        if element.by_lane and element.buffer.dtype is DType.FLOAT16:
            sweep.widened.append(Copy(self._floats(sweep), element))
            element = sweep.widened[-1].to
        return self._step(sweep, element.buffer.dtype, element)

    def _transposed(self, sweep: Sweep, element: Element) -> Element:
        loops = sweep.serial + sweep.tile
        block = self._local(element.buffer.dtype, loops)
        outside = {loop: stride for loop, stride in element.strides.items() if loop not in loops}
        corner = element._replace(strides=outside)
        sweep.transposes.append(Transposition(block.buffer, corner, element.strides[sweep.tile[0]]))
        return block

    def _store(self, sweep: Sweep, element: Element, step: Step) -> None:
        self._note(element, is_write=True)
        element = _by_lane(sweep, element) or element
        if element.by_lane and element.buffer.dtype is DType.FLOAT16:
            sweep.narrowed.append(Copy(element, self._floats(sweep)))
            element, step = sweep.narrowed[-1].source, _before_rounding(step)
        sweep.stores.append(Store(element, step))

    def _floats(self, sweep: Sweep) -> Element:
        return Element(self._local(DType.FLOAT32, sweep.tile).buffer, {}, by_lane=True)

    def _note(self, element: Element, is_write: bool) -> None:
        if not element.buffer.is_local:
            self._nest.accesses.append(Access(element, len(self._nest.sweeps), is_write))

    def _local(self, dtype: DType, loops: tuple[Loop, ...]) -> Element:
        self._nest.locals.append(Buffer(len(self._nest.locals), dtype, points(loops), is_local=True))
        return Element(self._nest.locals[-1], dense(loops))


def _by_lane(sweep: Sweep, element: Element) -> Element | None:
    """The element in terms of the lane, if the tile crosses it contiguously."""
    if not sweep.tile or any(element.strides.get(loop) != step for loop, step in dense(sweep.tile).items()):
        return None
    outside = {loop: stride for loop, stride in element.strides.items() if loop not in sweep.tile}
    return element._replace(strides=outside, by_lane=True)


def _is_transposed(sweep: Sweep, element: Element) -> bool:
    rows = kept(sweep.serial)
    return bool(rows) and element.strides.get(rows[0]) == 1 and len(sweep.transposes) < _MAX_TRANSPOSES


def _before_rounding(step: Step) -> Step:
    """For a store that rounds by itself."""
    match step.source:
        case Apply(function, (operand,)) if function is CAST and operand.dtype is DType.FLOAT32:
            return operand
    return step


def _drop_unused_steps(nest: Nest) -> None:
    stored = (store.step for sweep in nest.sweeps for store in sweep.stores)
    used = set(in_order(stored, lambda step: step.source.operands if isinstance(step.source, Apply) else ()))
    for steps in (
        nest.uniforms,
        *(part for sweep in nest.sweeps for part in (sweep.invariants, sweep.steps)),
    ):
        steps[:] = [step for step in steps if step in used]
