"""Decides which nodes share a stage.

A root is a node that may have to be in memory. Every other node is computed where it is used. Each root joins
the latest stage that can compute it, or else starts a new one.
"""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from opgen.fused_kernels.compiler.graph import Map, Node, Reduce, in_order
from opgen.fused_kernels.compiler.stage import DoesNotFuse, Stage, build_stage

_MAX_ROOTS = 16  # More streams of stores than this overwhelm a core's buffers.
_COSTLY_REPEATS = 8


def fuse(goals: Sequence[Node]) -> list[Stage]:
    """Stages that compute the goals, in the order that they must run."""
    order = in_order(goals, lambda node: (view.node for view in node.operands))
    roots = {*goals, *_worth_storing(order, goals)}
    while True:
        try:
            return _group([node for node in order if node in roots])
        except DoesNotFuse as obstacle:
            assert obstacle.node not in roots, "a root always fits its own loops"
            roots.add(obstacle.node)


def _worth_storing(order: Sequence[Node], goals: Sequence[Node]) -> set[Node]:
    """Reductions, packed matrices, and costly values that broadcasting would compute many times."""
    stored, costly = set(goals), set()
    for node in order:
        for operand, _ in node.operands:
            if operand in costly and operand.size > 1 and node.points >= _COSTLY_REPEATS * operand.size:
                stored.add(operand)
        if isinstance(node, Reduce) or (isinstance(node, Map) and node.is_packed):
            stored.add(node)
        elif isinstance(node, Map) and (
            node.function.is_costly
            or any(n in costly and n not in stored and n.size == node.size for n, _ in node.operands)
        ):
            costly.add(node)
    return stored


def _group(roots: Sequence[Node]) -> list[Stage]:
    stages: list[Stage] = []
    position_of: dict[Node, int] = {}
    for root in roots:
        alone = build_stage([root], position_of)
        earliest = max((position_of.get(node, 0) for node in alone.loaded), default=0)
        for position in reversed(range(earliest, len(stages))):
            if len(stages[position].results) < _MAX_ROOTS:
                with contextlib.suppress(DoesNotFuse):
                    stages[position] = build_stage([*stages[position].results, root], position_of)
                    break
        else:
            position = len(stages)
            stages.append(alone)
        position_of[root] = position
    return stages
