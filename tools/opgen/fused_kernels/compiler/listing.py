"""A program as `opgen dump` shows it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from opgen.fused_kernels.compiler.functions import CAST
from opgen.fused_kernels.compiler.graph import Buffer
from opgen.fused_kernels.compiler.nest import Apply, Loop, Nest, Sweep
from opgen.fused_kernels.compiler.passes import Program


def describe_program(program: Program) -> object:
    parameters = program.kernel.parameters
    written = {write.to for write in program.writes}
    names = {buffer: name for name, _, buffer in parameters}
    names |= {buffer: f"temporary {number}" for number, buffer in enumerate(program.temporaries)}
    return {
        "tensors": [
            {"name": name, "dtype": buffer.dtype.value, "shape": shape, "written": buffer in written}
            for name, shape, buffer in parameters
        ],
        "stages": [_describe_nest(nest, names) for nest in program.nests],
        "workspace_bytes": program.workspace_bytes,
    }


def _describe_nest(nest: Nest, names: dict[Buffer, str]) -> object:
    return {
        "reads": [names[buffer] for buffer, is_written in nest.buffers.items() if not is_written],
        "writes": [names[buffer] for buffer, is_written in nest.buffers.items() if is_written],
        "tasks": nest.tasks,
        "most_threads": max(nest.worthwhile_threads, 1),
        "sweeps": len(nest.sweeps),
        "loops": [f"tasks {_loops(nest.outer)}", *(f"  {line}" for line in _body(nest))],
    }


def _body(nest: Nest) -> Iterator[str]:
    if block := nest.multiplication:
        yield f"multiply {_loops([block.rows, block.columns])} over {block.k} terms"
    for sweep in nest.sweeps:
        yield from ["transpose a block"] * len(sweep.transposes)
        lanes = f"lanes {_loops(sweep.tile)}: {', '.join(_work(sweep)) or 'copy'}"
        together = f", {sweep.rows_at_once} at once" * (sweep.rows_at_once > 1)
        yield from (f"for {_loops(sweep.serial)}{together}", f"  {lanes}") if sweep.serial else (lanes,)
        yield from (f"fold with {total.function}" for total in sweep.accumulators if sweep.folds)


def _work(sweep: Sweep) -> Iterator[str]:
    yield from ["gather"] * len(sweep.gathers)
    for step in (*sweep.invariants, *sweep.steps):
        if isinstance(step.source, Apply):
            yield f"to {step.dtype.value}" if step.source.function is CAST else step.source.function.name


def _loops(loops: Iterable[Loop]) -> str:
    """Each has the number that it has in the C++."""
    return (
        f"[{', '.join(f'i{loop.number} < {loop.extent}' + ' reduced' * loop.is_reduced for loop in loops)}]"
    )
