"""One op of a description, and the checks that ops share."""

from __future__ import annotations

from typing import NamedTuple

from opgen import nodes
from opgen.diagnostics import Diagnostics, InputError
from opgen.fused_kernels.compiler.attributes import check_attributes, read_attributes
from opgen.fused_kernels.compiler.dtypes import DType
from opgen.fused_kernels.compiler.functions import CAST, Takes
from opgen.fused_kernels.compiler.graph import Node, Shape
from opgen.fused_kernels.compiler.layouts import Array, apply, broadcast, same_shape
from opgen.fused_kernels.compiler.tensors import Tensor, read_tensor
from opgen.fused_kernels.fields import require, string_field, tensor_nodes

_KEYS = ("name", "input_desc", "output_desc", "attr", "fusion", "impl_path", "process", "ptr_address")


class Use(NamedTuple):
    name: nodes.Scalar
    operands: tuple[Tensor, ...]
    result: Tensor
    attributes: dict[str, nodes.Node]

    def error(self, problem: str) -> InputError:
        return InputError(self.name.location, f"{self.name.text} {problem}")

    def flag(self, name: str) -> bool:
        return name in self.attributes and self.attributes[name].as_bool(f"'{name}'")

    def integers(self, name: str) -> list[int]:
        """An attribute that is a list, one number, or absent."""
        if (node := self.attributes.get(name)) is None:
            return []
        items = node.items if isinstance(node, nodes.Sequence) else [node]
        return [item.as_int(f"'{name}'") for item in items]

    def integer(self, name: str) -> int:
        """An attribute that is one number, or absent for 0."""
        first, *others = self.integers(name) or [0]
        if others:
            raise self.attributes[name].mismatch(f"'{name}'", "one integer")
        return first

    def axes(self, name: str) -> list[int]:
        """An attribute that lists axes of the first operand."""
        rank, axes = max(len(self.operands[0].shape), 1), self.integers(name)
        for axis in axes:
            if not -rank <= axis < rank:
                message = f"the shape {list(self.operands[0].shape)} has no axis {axis}"
                raise InputError(self.attributes[name].location, message)
        axes = [axis % rank for axis in axes]
        if len(set(axes)) < len(axes):
            raise InputError(self.attributes[name].location, f"'{name}' has an axis twice")
        return axes

    def expect_operands(self, *counts: int) -> None:
        if len(self.operands) not in counts:
            wanted = f"{' or '.join(map(str, counts))} operand{'s' * (counts != (1,))}"
            raise self.error(f"takes {wanted}, not {len(self.operands)}")

    def common_dtype(self, takes: Takes, operands: slice = slice(None)) -> DType:
        first, *others = self.operands[operands]
        if not takes.admits(first.dtype):
            message = f"{self.name.text} takes {takes.value}, not {first.dtype.value}"
            raise InputError(first.at("data_type"), message)
        for other in others:
            if other.dtype is not first.dtype:
                message = (
                    f"{self.name.text} cannot mix {first.dtype.value} and {other.dtype.value}; add a Cast"
                )
                raise InputError(other.at("data_type"), message)
        return first.dtype

    def common_shape(self, *shapes: Shape) -> Shape:
        if (shape := broadcast(*shapes)) is None:
            listed = " and ".join(str(list(shape)) for shape in dict.fromkeys(shapes))
            raise self.error(f"cannot broadcast {listed} together")
        return shape

    def only_operand(self, arrays: list[Array]) -> Array:
        """Of an op that keeps the dtype."""
        self.expect_operands(1)
        self.expect_dtype(self.operands[0].dtype)
        return arrays[0]

    def stretch(self, array: Array, shape: Shape) -> Node:
        common = broadcast(array.shape, shape)
        if common is None or not same_shape(common, shape):
            raise self.error(f"cannot broadcast {list(array.shape)} to {list(shape)}")
        return apply(CAST, array.node.dtype, shape, [array])

    def expect_dtype(self, *dtypes: DType) -> None:
        if self.result.dtype not in dtypes:
            message = f"{self.name.text} gives {dtypes[0].value} here, not {self.result.dtype.value}"
            raise InputError(self.result.at("data_type"), message)

    def expect_named_dtype(self) -> None:
        named = self.attributes.get("dst_type")
        if named and named.as_text("'dst_type'") != self.result.dtype.value:
            message = f"'dst_type' is {named.describe()}, but the output is {self.result.dtype.value}"
            raise InputError(named.location, message)

    def expect_shape(self, *shapes: Shape) -> None:
        if not any(same_shape(shape, self.result.shape) for shape in shapes):
            message = (
                f"{self.name.text} gives the shape {list(shapes[0])} here, not {list(self.result.shape)}"
            )
            raise InputError(self.result.at("shape"), message)


def read_use(node: nodes.Node, diagnostics: Diagnostics) -> Use:
    body = node.as_mapping("an op")
    name = string_field(body, "name", "an op")
    listed = tensor_nodes(require(body, "input_desc", "an op"))
    results = require(body, "output_desc", "an op").as_list("'output_desc'")
    if len(results) != 1:
        raise InputError(name.location, f"an op has one output, not {len(results)}")
    attributes, listed = read_attributes(body, name.text, listed)
    *operands, result = (read_tensor(tensor, diagnostics) for tensor in (*listed, *results))
    body.warn_of_unknown_keys(_KEYS, diagnostics)
    check_attributes(body, name.text, diagnostics)
    return Use(name, tuple(operands), result, attributes)
