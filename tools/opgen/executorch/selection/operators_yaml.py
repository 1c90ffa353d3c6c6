"""Reads selected_operators.yaml, as ExecuTorch's build writes it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from opgen.diagnostics import Diagnostics, InputError, Location, Source, did_you_mean
from opgen.executorch.model import DEFAULT_KEY, DTYPES
from opgen.executorch.schema import parse_op_name
from opgen.executorch.selection.model import Call, Request, Use
from opgen.nodes import Mapping, Node, Scalar
from opgen.words import Word
from opgen.yaml_loader import load_yaml

_KEYS = ("operators", "et_kernel_metadata", "include_all_operators")
_PYTORCH_KEYS = (
    *("build_features", "custom_classes", "debug_info", "include_all_non_op_selectives"),
    "kernel_metadata",
)
# A call without tensors is a bare `v1`. ExecuTorch's generator puts a comma after a dim order of rank 1.
_TENSOR = r"[0-9]{1,3};(?:[0-9]+(?:,[0-9]+)*,?)?"
_KERNEL_KEY = re.compile(rf"v1(?:/(?P<tensors>{_TENSOR}(?:\|{_TENSOR})*)?)?")


def read_operators_yaml(source: Source, diagnostics: Diagnostics) -> Request:
    root = load_yaml(source, diagnostics)
    if root is None:
        return Request()
    body = root.as_mapping("a selection")
    _check_keys(body, diagnostics)
    uses: list[Use] = []
    for name, keys in _section(body, "et_kernel_metadata"):
        with diagnostics.recover():
            op = _op(name)
            listed = [] if keys.is_null else [keys] if isinstance(keys, Scalar) else keys.as_list("its keys")
            uses += [Use(op, _call(key), key.location) for key in listed] or [Use(op, None, name.location)]
    described = {use.op for use in uses}
    for name, flags in _section(body, "operators"):
        with diagnostics.recover():
            op = _op(name)
            all_overloads = not flags.is_null and flags.as_mapping("its flags").flag("include_all_overloads")
            if all_overloads or op not in described:
                uses.append(Use(op, None, name.location, all_overloads))
    return Request(uses, body.flag("include_all_operators"))


def _check_keys(body: Mapping, diagnostics: Diagnostics) -> None:
    """PyTorch adds keys of its own at will, so only a near miss is worth a word."""
    others = [key for key, _ in body if key.text not in (*_KEYS, *_PYTORCH_KEYS)]
    for key in others:
        if hint := did_you_mean(key.text, _KEYS):
            diagnostics.warn("unknown-key", key.location, f"unknown key {key.describe()}{hint}")
    if others and len(others) == len(body.entries):
        raise InputError(Location(body.source), "this is no selection: it has no 'operators'")


def _section(body: Mapping, key: str) -> Iterator[tuple[Scalar, Node]]:
    section = body.get(key)
    return iter(section.as_mapping(f"'{key}'") if section else ())


def _op(name: Scalar) -> str:
    return parse_op_name(Word.of(name, "an op's name"))


def _call(node: Node) -> Call | None:
    key = Word.of(node, "a kernel key")
    if key.text == DEFAULT_KEY:
        return None
    match = _KERNEL_KEY.fullmatch("".join(key.text.split()))
    if not match:
        raise key.error(f"a kernel key must be 'default' or look like 'v1/6;0,1|6;0,1', not {key.quoted}")
    tensors = [tensor.rstrip(",") for tensor in match["tensors"].split("|")] if match["tensors"] else []
    numbers = {int(tensor.partition(";")[0]) for tensor in tensors}
    if max(numbers, default=0) >= len(DTYPES):
        raise key.error(f"no dtype has the number {max(numbers)}")
    return Call("v1/" + "|".join(tensors), frozenset(DTYPES[number] for number in numbers))
