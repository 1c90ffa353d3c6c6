"""Schedules a kernel. `PASSES`, at the end, lists the steps; each fills in more of a `Program`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from opgen.fused_kernels.compiler import fusion
from opgen.fused_kernels.compiler.choices import Choices
from opgen.fused_kernels.compiler.graph import Buffer, Input, Kernel, Node, Write, copy
from opgen.fused_kernels.compiler.nest import Access, Nest
from opgen.fused_kernels.compiler.products import build_product_nest
from opgen.fused_kernels.compiler.stage import Stage, build_stage
from opgen.fused_kernels.compiler.sweeps import build_nest

_CACHE_LINE = 64
_FEW_STEPS, _MANY_LANES = 12, 64  # Of a loop that waits for memory.


@dataclass
class Program:
    kernel: Kernel
    choices: Choices
    writes: list[Write] = field(default_factory=list)
    roots: list[Node] = field(default_factory=list)
    stages: list[Stage] = field(default_factory=list)
    homes: dict[Node, Buffer] = field(default_factory=dict)
    temporaries: dict[Buffer, int] = field(default_factory=dict)  # With each one's offset in the workspace.
    workspace_bytes: int = 0
    nests: list[Nest] = field(default_factory=list)


def schedule(kernel: Kernel, choices: Choices) -> Program:
    program = Program(kernel, choices)
    for run_pass in PASSES:
        run_pass(program)
    return program


def separate_writes(program: Program) -> None:
    """Gives each write a node that has no other home. Writes to inputs go last, and nothing reads them."""
    owned: dict[Node, Write] = {}
    for write in sorted(program.kernel.writes, key=lambda write: write.clobbers is not None):
        is_free = write.node.operands and write.node not in owned and not write.clobbers
        node = write.node if is_free else copy(write.node)
        owned[node] = write._replace(node=node)
    program.writes = list(owned.values())


def find_roots(program: Program) -> None:
    program.roots = fusion.find_roots([write.node for write in program.writes])


def group_into_stages(program: Program) -> None:
    program.stages = fusion.group(program.roots)


def place_in_memory(program: Program) -> None:
    """A result that only its own stage uses needs none."""
    loaded = {node for stage in program.stages for node in stage.loaded}
    homes = {write.node: write.to for write in program.writes}
    homes |= {node: node.buffer for node in loaded if isinstance(node, Input)}
    temporaries: dict[Buffer, int] = {}
    size = 0
    for node in (node for stage in program.stages for node in stage.roots):
        if node in loaded and node not in homes:
            homes[node] = Buffer(len(program.kernel.parameters) + len(temporaries), node.dtype, node.size)
            temporaries[homes[node]] = size
            size += -(-node.size * node.dtype.bytes // _CACHE_LINE) * _CACHE_LINE
    program.homes, program.temporaries, program.workspace_bytes = homes, temporaries, size


def build_nests(program: Program) -> None:
    program.nests = [
        build_product_nest(stage.product, program.homes, program.choices)
        if stage.product
        else build_nest(stage, program.homes, program.choices)
        for stage in program.stages
    ]


def delay_early_writes(program: Program) -> None:
    """Every op sees the old value of an input, so a write that would come too soon waits in a temporary."""
    early = _early_writes(program.writes, program.nests)
    for number, write in enumerate(program.writes):
        if write.to in early:
            program.writes[number] = write._replace(node=copy(write.node))
            stage = build_stage([program.writes[number].node], {write.node}.__contains__)
            assert isinstance(stage, Stage)
            program.stages.append(stage)
    if early:
        place_in_memory(program)
        build_nests(program)


def _early_writes(writes: Sequence[Write], nests: Sequence[Nest]) -> set[Buffer]:
    """A read is safe in an earlier nest, or at the very place of the write and no later than its sweep."""
    stores: dict[Buffer, tuple[int, Access]] = {}
    reads: dict[Buffer, list[tuple[int, Access]]] = {}
    for position, nest in enumerate(nests):
        for access in nest.accesses:
            if access.is_write:
                stores[access.element.buffer] = position, access
            else:
                reads.setdefault(access.element.buffer, []).append((position, access))

    def comes_too_soon(to: Buffer, clobbers: Buffer) -> bool:
        home, store = stores[to]
        return any(
            position > home or read.sweep > store.sweep or read.element._replace(buffer=to) != store.element
            for position, read in reads.get(clobbers, ())
            if position >= home
        )

    return {to for _, to, clobbers in writes if clobbers and comes_too_soon(to, clobbers)}


def interleave_rows(program: Program) -> None:
    """A reduction of columns reads several rows side by side, which keeps more loads in flight."""
    count = program.choices.rows_at_once
    for sweep in (sweep for nest in program.nests for sweep in nest.sweeps if sweep.accumulators):
        is_plain = not (sweep.gathers or sweep.widened or sweep.narrowed) and len(sweep.steps) <= _FEW_STEPS
        has_columns = len(sweep.tile) == 1 and not sweep.tile[0].is_reduced and sweep.lanes >= _MANY_LANES
        if is_plain and has_columns and sweep.serial[-1].extent % count == 0:
            sweep.rows_at_once = count


PASSES = (
    separate_writes,
    find_roots,
    group_into_stages,
    place_in_memory,
    build_nests,
    delay_early_writes,
    interleave_rows,
)
