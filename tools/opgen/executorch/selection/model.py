"""What a selection asks for, whichever file or flag it came from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from opgen.diagnostics import Location

# The runtime registers these itself: the namespace executorch_prim, and three ops of ATen.
PRIM_OP_COUNT = 28
_ATEN_PRIM_OPS = ("aten::sym_size.int", "aten::sym_numel", "aten::_local_scalar_dense")


def is_prim_op(op: str) -> bool:
    return op.startswith("executorch_prim::") or op in _ATEN_PRIM_OPS


class Call(NamedTuple):
    """One way in which a model calls an op."""

    key: str
    dtypes: frozenset[str]
    covers_lists: bool = False  # Whether `dtypes` has those in its lists of tensors, which no key shows.


class Use(NamedTuple):
    """A selection names `op`. With no `call`, it does not say how the op is called."""

    op: str
    call: Call | None
    location: Location
    all_overloads: bool = False


class Request(NamedTuple):
    """The contents of one selection file."""

    uses: list[Use]
    all_ops: bool = False


@dataclass(frozen=True)
class Selection:
    """What the selection headers need to know. None stands for no limit."""

    dtypes: frozenset[str] | None
    registry_size: int | None
