"""The C++ files of one op. Each depends on that op alone."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from opgen.mindspore.model import BACKENDS, Op
from opgen.mindspore.v2_4 import layout
from opgen.mindspore.v2_4.lowering import lower_body, lower_call, lower_definition
from opgen.rendering import Renderer
from opgen.wrapping import wrap_cpp


class Planned(NamedTuple):
    """A file that an op can have. This op has it if `context` is not None."""

    path: str
    template: str
    context: Mapping[str, object] | None

    @property
    def is_hook_header(self) -> bool:
        return self.path.startswith(f"{layout.HOOKS}/")


def plan(op: Op, aclnn: Mapping[str, str], backends: Collection[str] = BACKENDS) -> Iterator[Planned]:
    name = op.name
    call = lower_call(op) if op.dispatch else None
    definition = {"op": lower_definition(op)}
    interface = {"op": call} if call else None
    yield Planned(f"{layout.OP_DEF}/primitives/{name}.h", "primitive.h.j2", definition)
    yield Planned(f"{layout.OP_DEF}/defs/{name}.cc", "op_def.cc.j2", definition)
    yield Planned(f"{layout.HOOKS}/infer/ops_func_impl/{name}.h", "infer_hook.h.j2", definition)
    yield Planned(f"{layout.COMMON}/{name}.h", "op.h.j2", interface)
    yield Planned(f"{layout.COMMON}/{name}.cc", "op.cc.j2", interface)
    yield Planned(f"{layout.BINDINGS}/ops/{name}.cc", "binding.cc.j2", interface)

    kinds = set()
    for backend in backends:
        body = lower_body(op, call, backend, aclnn) if call else None
        context = {"op": call, "body": body} if body else None
        kind = body.kind if body else None
        kinds.add(kind)
        folder = layout.backend_folder(backend)
        yield Planned(f"{folder}/{name}.h", "backend.h.j2", context)
        yield Planned(f"{folder}/{name}.cc", f"{backend}.cc.j2", context)
        hook = f"{layout.HOOKS}/kernel/{backend}/pyboost/customize/{name}.h"
        yield Planned(hook, "customize_hook.h.j2", context if kind == "customize" else None)
    view = interface if "view" in kinds else None
    yield Planned(f"{layout.HOOKS}/view/{name}_strides_calc.h", "view_hook.h.j2", view)


def render(renderer: Renderer, op: Op, file: Planned) -> str:
    """A file that the op lacks is only a banner. Bazel must declare it before the op can be read."""
    origin = op.location.source.path
    if file.context is None:
        return renderer.render("unused.j2", origin)
    return wrap_cpp(renderer.render(file.template, origin, **file.context))
