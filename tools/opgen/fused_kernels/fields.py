"""The pieces of a description that both the launch metadata and the compiler read."""

from __future__ import annotations

from opgen.diagnostics import InputError, Note, did_you_mean
from opgen.fused_kernels.json_loader import to_python
from opgen.nodes import Mapping, Node, Scalar

_KEYS = ("op", "op_desc", "input_desc", "output_desc", "name", "tensor_name", "shape", "data_type", "value")


def require(node: Node, key: str, what: str) -> Node:
    body = node.as_mapping(what)
    if key not in body:
        typo = next(
            (name for name, _ in body if name.text not in _KEYS and did_you_mean(name.text, [key])), None
        )
        hint = f"; did you mean '{key}' for {typo.describe()}?" if typo else ""
        raise InputError((typo or body).location, f"{what} has no '{key}'{hint}")
    return body.entries[key][1]


def string_field(node: Node, key: str, what: str) -> Scalar:
    return as_string(require(node, key, what), f"'{key}'")


def as_string(node: Node, what: str) -> Scalar:
    if not isinstance(node, Scalar) or node.plain:
        raise node.mismatch(what, "a string")
    return node


def tensor_nodes(input_desc: Node | None) -> list[Node]:
    """Inputs come in groups, which mean nothing here."""
    groups = [] if input_desc is None or input_desc.is_null else input_desc.as_list("'input_desc'")
    return [tensor for group in groups for tensor in group.as_list("an item of 'input_desc'")]


def named_values(body: Mapping, key: str) -> dict[str, Node]:
    """A list of `{name, value}`, without the null values."""
    values: dict[str, Node] = {}
    for node in listed.as_list(f"'{key}'") if (listed := body.get(key)) else []:
        name = string_field(node, "name", "an attribute")
        value = require(node, "value", f"attribute {name.describe()}")
        first = value if value.is_null else values.setdefault(name.text, value)
        if first is not value and to_python(first) != to_python(value):
            note = Note(first.location, "the first is here")
            raise InputError(value.location, f"attribute {name.describe()} has two values", note)
    return values


def inplace_target(output: Mapping) -> Scalar | None:
    """Null and false both say that the output is not in place."""
    target = output.get("inplace_to")
    if target is None or (isinstance(target, Scalar) and target.plain and target.text == "false"):
        return None
    return as_string(target, "'inplace_to'")
