"""Reads selected_operators.yaml, as ExecuTorch's build writes it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from opgen.diagnostics import Diagnostics, InputError, Location, Source, did_you_mean
from opgen.executorch.model import DEFAULT_KEY, DTYPES
from opgen.executorch.schema import parse_op_name
from opgen.executorch.selection.model import Call, Request, Use
from opgen.nodes import Mapping, Node, Scalar, Sequence
from opgen.words import Word
from opgen.yaml_loader import load_yaml

_KEYS = ("operators", "et_kernel_metadata", "include_all_operators")
_PYTORCH_KEYS = (
    *("build_features", "custom_classes", "debug_info", "include_all_non_op_selectives"),
    "kernel_metadata",
)
_FLAGS = ("include_all_overloads",)
_PYTORCH_FLAGS = ("debug_info", "is_root_operator", "is_used_for_training", "name")
# A call without tensors is a bare `v1`. ExecuTorch's generator puts a comma after a dim order of rank 1.
_TENSOR = r"[0-9]{1,3};(?:[0-9]+(?:,[0-9]+)*,?)?"
_KERNEL_KEY = re.compile(rf"v1(?:/(?P<tensors>{_TENSOR}(?:\|{_TENSOR})*)?)?")


def read_operators_yaml(source: Source, diagnostics: Diagnostics) -> Request:
    root = load_yaml(source, diagnostics)
    if root is None:
        raise _selects_nothing(Location(source))
    body = root.as_mapping("a selection")
    _check_keys(body, _KEYS, _PYTORCH_KEYS, diagnostics)
    all_ops = body.flag("include_all_operators")
    if not (all_ops or body.get("operators") or any(_section(body, "et_kernel_metadata"))):
        raise _selects_nothing(
            body.entries["operators"][0].location if "operators" in body else body.location
        )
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
            all_overloads = not flags.is_null and _has_all_overloads(
                flags.as_mapping("its flags"), diagnostics
            )
            if all_overloads or op not in described:
                uses.append(Use(op, None, name.location, all_overloads))
    return Request(uses, all_ops)


def _selects_nothing(at: Location) -> InputError:
    return InputError(at, "this selection has no 'operators'; to select no op, write 'operators: {}'")


def _has_all_overloads(flags: Mapping, diagnostics: Diagnostics) -> bool:
    _check_keys(flags, _FLAGS, _PYTORCH_FLAGS, diagnostics)
    return flags.flag("include_all_overloads")


def _check_keys(
    body: Mapping, read: Collection[str], ignored: Collection[str], diagnostics: Diagnostics
) -> None:
    """PyTorch adds keys of its own at will, so only a near miss is reported, or one that hides an op."""
    for key, value in body:
        if key.text in read or key.text in ignored:
            continue
        if _looks_like_op(key):
            message = f"{key.describe()} is not directly under 'operators'; check its indentation"
            diagnostics.error(key.location, message)
        elif hint := did_you_mean(key.text, read):
            diagnostics.warn("unknown-key", key.location, f"unknown key {key.describe()}{hint}")
        elif any(map(_looks_like_op, _members(value))):
            message = f"unknown key {key.describe()}; ops are selected only under 'operators'"
            diagnostics.warn("unknown-key", key.location, message)


def _members(node: Node) -> list[Node]:
    if isinstance(node, Mapping):
        return [key for key, _ in node]
    return node.items if isinstance(node, Sequence) else []


def _looks_like_op(node: Node) -> bool:
    return isinstance(node, Scalar) and ("::" in node.text or node.text.endswith((".out", "_out")))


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
