"""Works out which dtypes ExecuTorch's kernels must keep their code for.

A kernel aborts on a dtype that was dropped, and it switches on more than the dtypes of its tensors. It also
asks under a name of its own choice: `rand` says "randn.out", helpers give theirs, and one kernel may call
another. So one set serves all kernels, and a dtype goes only if no selected call can lead to it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from opgen.executorch.model import Entry
from opgen.executorch.selection.model import Call, Use, is_prim_op

# A Scalar is Bool, Long or Double. Integers and halves are computed in Float, Double or Long.
_ALWAYS = frozenset(("Bool", "Long", "Float", "Double"))
# What else a tensor's dtype may be promoted to, summed in or split into. Nothing is assumed of other dtypes.
_LEADS_TO: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*_ALWAYS, "Int", "Half", "BFloat16"), ()),
    **dict.fromkeys(("Byte", "Char", "Short"), ("Short", "Int")),
    **dict.fromkeys(("ComplexFloat", "ComplexDouble"), ("ComplexFloat", "ComplexDouble")),
    "ComplexHalf": ("Half", "ComplexFloat", "ComplexDouble"),
}
# PyTorch's rules of promotion bind these ops, whoever writes the kernel. Another op may use any dtype.
_STANDARD_NAMESPACES = ("aten::", "dim_order_ops::", "quantized_decomposed::")


def reachable_dtypes(
    uses: Iterable[Use], all_ops: bool, ops: Mapping[str, Entry], listed: frozenset[str] | None
) -> frozenset[str] | None:
    """None for every dtype. `listed` is the user's word for the calls that do not show theirs."""
    found: set[str] = set()
    is_open = all_ops
    for use in uses:
        found |= use.call.dtypes if use.call else set()
        is_open |= not (is_prim_op(use.op) or _shows_its_dtypes(use.op, use.call, ops.get(use.op)))
    if is_open or not found <= _LEADS_TO.keys():
        if listed is None:
            return None
        found |= listed
    return _ALWAYS.union(found, *(_LEADS_TO.get(dtype, ()) for dtype in found))


def _shows_its_dtypes(op: str, call: Call | None, entry: Entry | None) -> bool:
    if call is None or not op.startswith(_STANDARD_NAMESPACES):
        return False
    if call.covers_lists:
        return True
    if entry is None or entry.schema is None:
        return False
    return all(value.is_single_tensor for value in entry.schema.arguments if value.base == "Tensor")
