"""Takes an op from the model to all that its templates get."""

from __future__ import annotations

from typing import NamedTuple

from opgen.mindspore.model import BACKENDS, Backend, Op
from opgen.mindspore.pyboost.bodies import Body, Kind, lower_body
from opgen.mindspore.pyboost.calls import Call, lower_call
from opgen.mindspore.pyboost.definitions import Definition, lower_definition
from opgen.mindspore.pyboost.launches import call_in_graphs
from opgen.mindspore.pyboost.op_tables import Table, lower_table
from opgen.mindspore.pyboost.release import Options, Release


class Lowered(NamedTuple):
    op: Op
    release: Release
    module: str | None
    is_built_in: bool  # It takes the place of the framework's op, whose base class and OpDef stay.
    definition: Definition
    call: Call | None  # None without `dispatch`.
    bodies: dict[Backend, Body]
    table: Table | None  # None without `dispatch` or without a module.


def lower(op: Op, release: Release, options: Options) -> Lowered:
    registered = release.as_registered(options.prefixed(op))
    module = options.module or release.default_module
    is_built_in = op.name in options.replaces
    definition = lower_definition(registered, release)
    if op.dispatch is None:
        return Lowered(op, release, module, is_built_in, definition, None, {}, None)

    call = lower_call(registered, release)
    bodies = {
        backend: body for backend in BACKENDS if (body := lower_body(op, call, backend, release, options))
    }
    table = None
    if module:
        kind = Kind.KERNEL_FUNCTION if release.cpu_calls_kernel_function else Kind.KERNEL
        ascend = bodies.get(Backend.ASCEND)
        aclnn = (ascend.aclnn or call_in_graphs(op, options)) if ascend else None
        table = lower_table(
            registered,
            op.class_name,
            module,
            bodies,
            is_built_in=is_built_in,
            launches_kernel=kind,
            aclnn=aclnn,
        )
    return Lowered(op, release, module, is_built_in, definition, call, bodies, table)
