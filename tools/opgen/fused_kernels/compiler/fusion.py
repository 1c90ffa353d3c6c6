"""Decides which nodes share a stage.

A root is a node that may have to be in memory. Every other node is computed where it is used. Each root joins
the latest stage that can compute it, or else starts a new one.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from opgen.fused_kernels.compiler.graph import Map, Node, Product, Reduce, in_order
from opgen.fused_kernels.compiler.stage import Obstacle, Stage, build_stage

_MAX_ROOTS = 16  # More streams of stores than this overwhelm a core's buffers.
_COSTLY_REPEATS = 8
# These two keep the time, and the code, linear in the number of ops.
_MAX_REPEATED_NODES = 64
_STAGES_TO_TRY = 16


def find_roots(goals: Sequence[Node]) -> list[Node]:
    """Each comes after those that it needs."""
    order = in_order(goals, lambda node: (view.node for view in node.operands))
    roots = _worth_storing(order, goals)
    roots |= _too_long_to_repeat(order, roots)
    return [node for node in order if node in roots]


def _worth_storing(order: Sequence[Node], goals: Sequence[Node]) -> set[Node]:
    """Reductions, products, packed matrices, and costly values that broadcasting would compute many times."""
    stored, costly = set(goals), set()
    for node in order:
        for operand, _ in node.operands:
            if operand in costly and operand.size > 1 and node.points >= _COSTLY_REPEATS * operand.size:
                stored.add(operand)
        if isinstance(node, Reduce | Product) or (isinstance(node, Map) and node.is_packed):
            stored.add(node)
        elif isinstance(node, Map) and (
            node.function.is_costly
            or any(n in costly and n not in stored and n.size == node.size for n, _ in node.operands)
        ):
            costly.add(node)
    return stored


def _too_long_to_repeat(order: Sequence[Node], roots: Collection[Node]) -> set[Node]:
    """The forks, where the ways to several roots part, that have many nodes behind them."""
    leads_to: dict[Node, Node] = {root: root for root in roots}  # The next root or fork.
    for node in reversed(order):
        for operand, _ in node.operands:
            if leads_to.setdefault(operand, leads_to[node]) is not leads_to[node]:
                leads_to[operand] = operand
    behind = dict.fromkeys(order, 0)
    forks: dict[Node, set[Node]] = {node: set() for node in order}
    found = set()
    for node in (node for node in order if node.operands):
        behind[leads_to[node]] += 1
        forks[leads_to[node]].update(operand for operand, _ in node.operands if leads_to[operand] is operand)
        if leads_to[node] is node:
            behind[node] += sum(behind[fork] for fork in forks[node])
            if node in roots or behind[node] > _MAX_REPEATED_NODES:
                found.add(node)
                behind[node] = 0
    return found


def group(roots: Sequence[Node]) -> list[Stage]:
    """Stages that compute the roots, in the order that they must run."""
    stages: list[Stage] = []
    position_of: dict[Node, int] = {}

    def stage_at(position: int, nodes: Sequence[Node]) -> Stage | Obstacle:
        return build_stage(nodes, lambda node: position_of.get(node, position) < position)

    pending = list(reversed(roots))
    while pending:
        alone = stage_at(len(stages), pending[-1:])
        if isinstance(alone, Obstacle):  # It becomes a root too, and goes first.
            assert alone.node is not pending[-1], "a root always fits its own loops"
            pending.append(alone.node)
            continue
        root = pending.pop()
        earliest = max([0, len(stages) - _STAGES_TO_TRY, *(position_of.get(n, 0) for n in alone.loaded)])
        for position in reversed(range(earliest, len(stages))):
            others = stages[position].roots
            if len(others) < _MAX_ROOTS and isinstance(both := stage_at(position, [*others, root]), Stage):
                stages[position] = both
                break
        else:
            position = len(stages)
            stages.append(alone)
        position_of[root] = position
    return stages
