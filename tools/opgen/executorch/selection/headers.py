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
    dtypes = None if selection.dtypes is None else sorted(selection.dtypes, key=DTYPES.index)
    return {
        _VARIANTS: renderer.render("selected_op_variants.h.j2", dtypes=dtypes),
        _REGISTRY_SIZE: renderer.render("selected_max_kernel_num.h.j2", size=selection.registry_size),
    }
