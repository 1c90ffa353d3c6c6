"""The C++ files of one op. rules/private/mindspore_extension.bzl declares the same paths."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from opgen.mindspore.model import Op
from opgen.mindspore.v2_10.definition import definition
from opgen.mindspore.v2_10.lowering import lower_author_functions, lower_bodies, lower_call

if TYPE_CHECKING:
    from opgen.rendering import Renderer


def class_source(op: Op, backend: str) -> str:
    return f"src/{op.name}/{backend}.cc"


def op_files(renderer: Renderer, op: Op, module: str, aclnn: Mapping[str, str]) -> dict[str, str]:
    """Text by path."""
    author = lower_author_functions(op) if op.dispatch else None

    def render(template: str, **context: object) -> str:
        origin = op.location.source.path
        return renderer.render(template, origin, op=op, module=module, author=author, **context)

    files = {f"src/{op.name}/op_def.cc": render("op_def.cc.j2", definition=definition(op))}
    if op.dispatch:
        call, bodies = lower_call(op), lower_bodies(op, aclnn)
        files[f"include/{module}/{op.name}.h"] = render("kernel.h.j2")
        files[f"include/{module}/pyboost/{op.name}.h"] = render("op_class.h.j2", call=call, bodies=bodies)
        for backend, body in bodies.items():
            files[class_source(op, backend)] = render("backend.cc.j2", call=call, body=body)
    return files
