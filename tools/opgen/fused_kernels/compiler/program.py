"""Schedules a whole kernel: its nests, its temporaries, and when it may overwrite an input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opgen.fused_kernels.compiler.fusion import fuse
from opgen.fused_kernels.compiler.graph import Buffer, Input, Kernel, Node, Write, copy
from opgen.fused_kernels.compiler.nest import Nest
from opgen.fused_kernels.compiler.stage import Stage, build_stage
from opgen.fused_kernels.compiler.sweeps import build_nest

_CACHE_LINE = 64


class Program(NamedTuple):
    nests: list[Nest]
    temporaries: dict[Buffer, int]  # With each one's offset in the workspace.
    workspace_bytes: int


def schedule(kernel: Kernel) -> Program:
    writes = _with_own_nodes(kernel.writes)
    stages = fuse([write.node for write in writes])
    homes = {write.node: write.to for write in writes}
    program = _place(stages, homes, len(kernel.parameters))
    # Every op sees the old value of an input. A write that would come too soon waits in a temporary.
    if early := [write for write in writes if _comes_too_soon(write, program.nests)]:
        for write in early:
            last = copy(write.node)
            homes[last] = homes.pop(write.node)
            stages.append(build_stage([last], {write.node}))
        program = _place(stages, homes, len(kernel.parameters))
    return program


def _with_own_nodes(writes: Sequence[Write]) -> list[Write]:
    """Gives each write a node that has no other home. Writes to inputs go last, and nothing reads them."""
    owned: dict[Node, Write] = {}
    for write in sorted(writes, key=lambda write: write.clobbers is not None):
        is_free = write.node.operands and write.node not in owned and not write.clobbers
        node = write.node if is_free else copy(write.node)
        owned[node] = write._replace(node=node)
    return list(owned.values())


def _place(stages: Sequence[Stage], outputs: Mapping[Node, Buffer], parameters: int) -> Program:
    """A result that only its own stage uses needs no memory."""
    homes = dict(outputs)
    loaded = {node for stage in stages for node in stage.loaded}
    homes |= {node: node.buffer for node in loaded if isinstance(node, Input)}
    temporaries: dict[Buffer, int] = {}
    size = 0
    for node in (node for stage in stages for node in stage.results if node in loaded and node not in homes):
        homes[node] = Buffer(parameters + len(temporaries), node.dtype, node.size)
        temporaries[homes[node]] = size
        size += -(-node.size * node.dtype.bytes // _CACHE_LINE) * _CACHE_LINE
    return Program([build_nest(stage, homes) for stage in stages], temporaries, size)


def _comes_too_soon(write: Write, nests: Sequence[Nest]) -> bool:
    """A read is safe in an earlier nest, or at the very place of the write and no later than its sweep."""
    accesses = [(position, access) for position, nest in enumerate(nests) for access in nest.accesses]
    home, store = next((p, access) for p, access in accesses if access.is_write and access.buffer == write.to)
    return any(
        position > home or read.sweep > store.sweep or read.strides != store.strides
        for position, read in accesses
        if position >= home and read.buffer == write.clobbers and not read.is_write
    )
