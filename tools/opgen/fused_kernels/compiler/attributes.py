"""Which attributes each op has. One that is not listed here might change the result, so it is reported."""

from __future__ import annotations

import json

from opgen import nodes
from opgen.diagnostics import Diagnostics, InputError, Note, did_you_mean
from opgen.fused_kernels.fields import named_values, require, string_field
from opgen.fused_kernels.json_loader import to_python

SLICE_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")

# Version 2 passes these as constants, in this order, after the op's one real operand.
_AS_OPERANDS = {
    "BroadcastTo": ("shape",),
    "Cast": ("dtype",),
    "ReduceMax": ("axis", "keep_dims"),
    "ReduceMin": ("axis", "keep_dims"),
    "ReduceSum": ("axis", "keep_dims", "skip_mode"),
    "Reshape": ("shape",),
    "Round": ("decimals",),
    "StridedSlice": ("begin", "end", "strides", *SLICE_MASKS),
    "Tile": ("dims",),
    "Transpose": ("perm",),
}
_OF_PRODUCTS = ("transpose_a", "transpose_b", "transpose_x1", "transpose_x2", "dst_type")
_OTHERS = {
    "Assign": ("fake_output",),
    "BatchMatMul": _OF_PRODUCTS,
    "Cast": ("dst_type",),
    "InplaceAssign": ("fake_output",),
    "MatMul": _OF_PRODUCTS,
}

# These are fine at the value that changes nothing. `pack_b` would give B a layout of its own.
_ONLY_AT: dict[str, object] = {"base": -1, "scale": 1, "shift": 0, "pack_b": False}

_SCHEDULING_HINTS = (
    "Akg cust_aicpu enable_atomic_add fusion in_strategy is_AICPU_kernel out_strategy parallel_fusion_type "
    "primitive_target recompute slice_activation stitch"
)
_BOOKKEEPING = (
    "PROFILING_ITER_END input_names instance_name is_backed_cast is_backend_cast output_names "
    "output_used_num primitive_function side_effect_mem visited"
)
_REPEATS_OF_TENSORS = (
    "DstT SrcT data_format dst_format dyn_input_sizes format left_format n pri_format right_format "
    "src_format x_shape y_shape"
)
_HARMLESS = frozenset(f"{_SCHEDULING_HINTS} {_BOOKKEEPING} {_REPEATS_OF_TENSORS}".split())


def read_attributes(
    body: nodes.Mapping, op: str, operands: list[nodes.Node]
) -> tuple[dict[str, nodes.Node], list[nodes.Node]]:
    """The op's attributes, however it gives them, and those of its operands that are none."""
    attributes, names = named_values(body, "attr"), _AS_OPERANDS.get(op, ())
    if len(operands) > 1 + len(names) or not names:
        return attributes, operands
    for name, operand in zip(names, operands[1:], strict=False):
        tensor = operand.as_mapping("a tensor")
        if "value" not in tensor:
            raise InputError(tensor.location, f"the '{name}' of {op} must be a constant, with a 'value'")
        if (value := tensor.get("value")) is None:  # MindSpore writes an empty list as null.
            continue
        if _as_list(first := attributes.setdefault(name, value)) != _as_list(value):
            note = Note(first.location, "the first is here")
            raise InputError(value.location, f"attribute '{name}' has two values", note)
    return attributes, operands[:1]


def check_attributes(body: nodes.Mapping, op: str, diagnostics: Diagnostics) -> None:
    known = (*_AS_OPERANDS.get(op, ()), *_OTHERS.get(op, ()))
    for item in listed.as_list("'attr'") if (listed := body.get("attr")) else []:
        name = string_field(item, "name", "an attribute")
        if name.text in _ONLY_AT:
            neutral, value = _ONLY_AT[name.text], require(item, "value", "an attribute")
            if to_python(value) not in (neutral, None):
                message = f"{op} is supported only where {name.describe()} is {json.dumps(neutral)}"
                raise InputError(value.location, message)
        elif name.text not in known and name.text not in _HARMLESS:
            hint = did_you_mean(name.text, known) or ", and it may change the result"
            diagnostics.warn("unknown-key", name.location, f"{op} has no attribute {name.describe()}{hint}")


def _as_list(node: nodes.Node) -> object:
    return value if isinstance(value := to_python(node), list) else [value]
