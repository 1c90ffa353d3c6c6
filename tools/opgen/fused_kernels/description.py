"""A fused kernel as the graph compiler describes it, and the table of ops that a vendor's compiler takes."""

from __future__ import annotations

from dataclasses import dataclass

from opgen.diagnostics import Diagnostics, InputError
from opgen.fused_kernels.fields import as_string, inplace_target, require, string_field
from opgen.nodes import Mapping, Node, Scalar

_SPECIAL_FUSIONS = ("buffer_stitch", "parallel_fusion")
_ORIGINAL_NAMES = ("orig_input_names", "orig_output_names")


@dataclass(frozen=True)
class Output:
    name: Scalar
    inplace_to: Scalar | None


@dataclass(frozen=True)
class Description:
    """The original tensors are those that the framework passes. They are known if an output is in place."""

    name: Scalar
    ops: tuple[str, ...]
    inputs: tuple[Scalar, ...]
    outputs: tuple[Output, ...]
    original_inputs: tuple[str, ...]
    original_outputs: tuple[str, ...]
    special_fusion: str | None

    @property
    def writes_in_place(self) -> bool:
        return any(output.inplace_to for output in self.outputs)


def read_description(root: Node, diagnostics: Diagnostics) -> Description:
    """Keys that are not needed go unchecked: they are the compilers' business."""
    body = root.as_mapping("a description")
    ops, outputs = [], []
    inputs: list[Scalar] = []
    for node in _items(body, "op_desc", diagnostics):
        with diagnostics.recover():
            ops.append(string_field(node, "name", "an op").text)
    for node in _items(body, "input_desc", diagnostics) if body.get("input_desc") else []:
        with diagnostics.recover():
            inputs += [
                string_field(item, "tensor_name", "an input")
                for item in node.as_list("an item of 'input_desc'")
            ]
    for node in _items(body, "output_desc", diagnostics):
        with diagnostics.recover():
            name = string_field(node, "tensor_name", "an output")
            outputs.append(Output(name, inplace_target(node.as_mapping("an output"))))
    in_place = next((output.inplace_to for output in outputs if output.inplace_to), None)
    original_inputs, original_outputs = (
        _original_names(body, attribute, in_place) if in_place else () for attribute in _ORIGINAL_NAMES
    )
    return Description(
        name=string_field(body, "op", "a description"),
        ops=tuple(ops),
        inputs=tuple(inputs),
        outputs=tuple(outputs),
        original_inputs=original_inputs,
        original_outputs=original_outputs,
        special_fusion=next((key for key in _SPECIAL_FUSIONS if key in body), None),
    )


def read_op_table(root: Node, diagnostics: Diagnostics) -> dict[str, str]:
    """Each op's kernel name."""
    table = {}
    for op, node in root.as_mapping("an op table"):
        with diagnostics.recover():
            table[op.text] = string_field(node, "kernel_name", f"op {op.describe()}").text
    return table


def _original_names(body: Mapping, attribute: str, needed_by: Scalar) -> tuple[str, ...]:
    listed = body.get("global_attrs")
    nodes = listed.as_list("'global_attrs'") if listed else []
    attributes = {string_field(node, "name", "an attribute").text: node for node in nodes}
    if attribute not in attributes:
        raise InputError(needed_by.location, f"an in-place output needs '{attribute}' in 'global_attrs'")
    value = require(attributes[attribute], "value", f"'{attribute}'")
    names: dict[str, None] = {}
    for node in value.as_list(f"'{attribute}'"):
        name = as_string(node, "a tensor's name")
        if name.text in names:
            raise InputError(name.location, f"'{attribute}' has {name.describe()} twice")
        names[name.text] = None
    return tuple(names)


def _items(body: Mapping, key: str, diagnostics: Diagnostics) -> list[Node]:
    with diagnostics.recover():
        return require(body, key, "a description").as_list(f"'{key}'")
    return []
