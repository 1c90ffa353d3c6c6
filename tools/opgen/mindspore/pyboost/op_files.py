"""The C++ files of one op. Each depends on that op alone."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from opgen.mindspore.model import BACKENDS, Backend
from opgen.mindspore.pyboost.bodies import Body, Kind
from opgen.mindspore.pyboost.calls import Result
from opgen.mindspore.pyboost.layout import HOOKS, Need
from opgen.mindspore.pyboost.lowering import Lowered
from opgen.wrapping import wrap_cpp

if TYPE_CHECKING:
    from opgen.rendering import Renderer

_OF_A_BACKEND = (Need.BODY, Need.CUSTOMIZE)
_ENUMS = {"Backend": Backend, "Kind": Kind, "Result": Result}


class Planned(NamedTuple):
    """A file that an op can have. This op has it if `context` is not None."""

    path: str
    template: str
    context: Mapping[str, object] | None

    @property
    def is_hook_header(self) -> bool:
        return self.path.startswith(f"{HOOKS}/")


def plan(lowered: Lowered, backends: Collection[Backend] = BACKENDS) -> Iterator[Planned]:
    name, module = lowered.op.name, lowered.module
    files = lowered.release.layout.op_files.values()
    for file in files:
        if file.needs not in _OF_A_BACKEND and (module or file.needs is not Need.TABLE):
            yield Planned(
                file.path.format(op=name, module=module), file.template, _context(lowered, file.needs)
            )
    for backend, file in product(backends, [file for file in files if file.needs in _OF_A_BACKEND]):
        context = _context(lowered, file.needs, lowered.bodies.get(backend))
        yield Planned(
            file.path.format(op=name, backend=backend), file.template.format(backend=backend), context
        )


def _context(lowered: Lowered, need: Need, body: Body | None = None) -> dict[str, object] | None:
    """`op` is the op's Definition in the files that any op has, and its Call in the others."""
    op: object = lowered.call
    match need:
        case Need.NOTHING:
            op, exists = lowered.definition, True
        case Need.FUNC_IMPL:
            op, exists = lowered.definition, lowered.table is None
        case Need.TABLE:
            exists = lowered.table is not None
        case Need.CALL:
            exists = op is not None
        case Need.VIEW:
            exists = any(body.kind is Kind.VIEW for body in lowered.bodies.values())
        case Need.BODY:
            exists = body is not None
        case Need.CUSTOMIZE:
            exists = body is not None and body.kind is Kind.CUSTOMIZE
    return {"op": op, "body": body, "lowered": lowered, **_ENUMS} if exists else None


def render(renderer: Renderer, lowered: Lowered, file: Planned) -> str:
    """A file that the op lacks is only a banner. Bazel must declare it before the op can be read."""
    origin = lowered.op.location.source.path
    if file.context is None:
        return renderer.render("unused.j2", origin)
    return wrap_cpp(renderer.render(file.template, origin, **file.context))
