"""A tensor as a description declares it."""

from __future__ import annotations

import json
import math
from typing import NamedTuple

from opgen import nodes
from opgen.diagnostics import Diagnostics, InputError, Location, did_you_mean
from opgen.fused_kernels.compiler.dtypes import COMPLEX_PARTS, DType, Number
from opgen.fused_kernels.compiler.graph import Shape
from opgen.fused_kernels.fields import require, string_field

_MAX_RANK = 32
_MAX_ELEMENTS = 1 << 40
_KEYS = ("tensor_name", "shape", "data_type", "format", "value", "inplace_to", "name")
_DTYPES = {dtype.value: dtype for dtype in DType}


class Tensor(NamedTuple):
    body: nodes.Mapping
    shape: Shape
    dtype: DType
    is_blocked: bool  # FRACTAL_NZ: the matrix [..., M, N] as [..., N/16, M/16, 16, 16].
    value: Number | None

    @property
    def name(self) -> nodes.Scalar:
        return string_field(self.body, "tensor_name", "a tensor")

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def at(self, key: str) -> Location:
        return self.body.entries[key][1].location


def read_tensor(node: nodes.Node, diagnostics: Diagnostics) -> Tensor:
    body = node.as_mapping("a tensor")
    name = string_field(body, "data_type", "a tensor")
    if name.text not in _DTYPES:
        hint = did_you_mean(name.text, _DTYPES) or f"; the dtypes are {', '.join(_DTYPES)}"
        raise InputError(name.location, f"unknown dtype {name.describe()}{hint}")
    dtype, shape = _DTYPES[name.text], _read_shape(require(body, "shape", "a tensor"))
    body.warn_of_unknown_keys(_KEYS, diagnostics)
    layout, value = body.get("format"), body.get("value")
    is_blocked = layout is not None and layout.as_text("'format'") == "FRACTAL_NZ" and len(shape) >= 4
    return Tensor(body, shape, dtype, is_blocked, None if value is None else _read_value(value, dtype))


def _read_shape(node: nodes.Node) -> Shape:
    items = node.as_list("'shape'")
    shape = tuple(item.as_int("a dimension") for item in items)
    for item, extent in zip(items, shape, strict=True):
        if extent < 0:
            raise InputError(item.location, f"a dimension must be a fixed extent, not {extent}")
    if len(shape) > _MAX_RANK or math.prod(filter(None, shape)) > _MAX_ELEMENTS:
        raise InputError(node.location, f"this is over the limit of {_MAX_RANK} dimensions or 2^40 elements")
    return shape


def _read_value(node: nodes.Node, dtype: DType) -> Number:
    if not isinstance(node, nodes.Scalar) or not node.plain:
        raise node.mismatch("'value'", "a number without quotes")
    if dtype in COMPLEX_PARTS:
        raise InputError(node.location, "a constant cannot be complex")
    is_word = node.text in ("true", "false")
    value: Number = int(node.text == "true") if is_word else float(node.text)
    if dtype.is_float:
        return dtype.nearest(float(value))
    if math.isfinite(value):
        value = json.loads(node.text)  # A float has too few digits for 64 bits.
    lowest, highest = dtype.limits
    if not lowest <= value <= highest or value != int(value):
        raise InputError(node.location, f"{dtype.value} cannot hold {node.describe()}")
    return int(value)
