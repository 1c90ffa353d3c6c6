"""An op as its author sees it: what each backend does, and what is left to write by hand.

`opgen new`, `explain` and `docs` all start from this. It comes from the lowering, so it cannot differ from
what is generated.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from opgen import targets
from opgen.mindspore import releases
from opgen.mindspore.model import BACKENDS, Op
from opgen.mindspore.pyboost.bodies import Body, Kind, aclnn_kernel
from opgen.mindspore.pyboost.calls import Call
from opgen.mindspore.pyboost.lowering import Lowered, lower
from opgen.mindspore.pyboost.release import Options

TEMPLATES = "mindspore/commands"


class Outline(NamedTuple):
    op: Op
    lowered: Lowered
    call: Call | None  # None without `dispatch`.
    bodies: dict[str, Body | None]  # By device. None where it has no class.
    customized: list[Body]  # One for each customize function, which backends may share.
    has_view: bool
    kernel: str | None  # The aclnn name to register a host kernel under, if some backend launches one.


def outline(op: Op, aclnn: Mapping[str, str]) -> Outline:
    options = Options(aclnn)
    lowered = lower(op, releases.load(targets.DEFAULT), options)
    bodies = {device: lowered.bodies.get(backend) for backend, device in BACKENDS.items()}
    kinds = {body.kind for body in lowered.bodies.values()}
    customized = {body.function: body for body in lowered.bodies.values() if body.kind is Kind.CUSTOMIZE}
    kernel = aclnn_kernel(op, options) if kinds & {Kind.ACLNN, Kind.KERNEL} else None
    return Outline(op, lowered, lowered.call, bodies, list(customized.values()), Kind.VIEW in kinds, kernel)
