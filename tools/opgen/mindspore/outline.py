"""An op as its author sees it: what each backend does, and what is left to write by hand.

`opgen new`, `explain` and `docs` all start from this. It comes from the lowering for MindSpore 2.4, so it
cannot differ from what is generated.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from opgen.mindspore.model import BACKENDS, Op
from opgen.mindspore.v2_4.lowering import Body, Call, lower_body, lower_call

TEMPLATES = "mindspore-tools"


class Outline(NamedTuple):
    op: Op
    call: Call | None  # None without `dispatch`.
    bodies: dict[str, Body | None]  # By device. None where it has no class.
    customized: list[Body]  # One for each customize function, which backends may share.
    has_view: bool
    kernel: str | None  # The aclnn name to register a host kernel under, if some backend launches one.


def outline(op: Op, aclnn: Mapping[str, str]) -> Outline:
    call = lower_call(op) if op.dispatch else None
    bodies = {
        device: lower_body(op, call, name, aclnn) if call else None for name, device in BACKENDS.items()
    }
    present = [body for body in bodies.values() if body]
    kinds = {body.kind for body in present}
    customized = {body.function: body for body in present if body.kind == "customize"}
    kernel = aclnn.get(op.class_name, f"aclnn{op.class_name}") if kinds & {"aclnn", "kernel"} else None
    return Outline(op, call, bodies, list(customized.values()), "view" in kinds, kernel)
