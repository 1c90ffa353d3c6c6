"""Renders the two headers through which ExecuTorch's own sources learn of a selection."""

from __future__ import annotations

from typing import TYPE_CHECKING

from opgen.executorch.model import DTYPES
from opgen.executorch.selection.model import Selection

if TYPE_CHECKING:
    from opgen.rendering import Renderer

# As ExecuTorch includes them.
_VARIANTS = "selected_op_variants.h"
_REGISTRY_SIZE = "executorch/runtime/kernel/selected_max_kernel_num.h"


def selection_headers(renderer: Renderer, selection: Selection) -> dict[str, str]:
    stems: dict[str, set[str]] = {}
    for op, dtypes in sorted(selection.dtypes_by_op.items()):
        stem = op.rpartition("::")[2].partition(".")[0]
        stems.setdefault(stem.strip("_") or stem, set()).update(_switched_on(op, dtypes))
    # None where there is no limit, so that a dtype which only a later runtime knows passes too.
    ops = {
        stem: None if len(dtypes) == len(DTYPES) else sorted(dtypes, key=DTYPES.index)
        for stem, dtypes in stems.items()
        if dtypes
    }
    return {
        _VARIANTS: renderer.render("selected_op_variants.h.j2", ops=ops),
        _REGISTRY_SIZE: renderer.render("selected_max_kernel_num.h.j2", size=selection.registry_size),
    }


def _switched_on(op: str, dtypes: frozenset[str] | None) -> set[str]:
    """A portable kernel switches on the dtype that it computes in, which no tensor of the call need have."""
    if dtypes is None:
        return set(DTYPES)
    found = set(dtypes)
    if dtypes & {"Half", "BFloat16"}:
        found.add("Float")
    if dtypes >= {"Byte", "Char"}:
        found.add("Short")
    if "Bool" in dtypes and "Scalar" in op:  # As in `integers > 0.5`.
        found |= {"Long", "Float"}
    return found
