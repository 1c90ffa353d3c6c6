"""Paddle's compat file, which says which attributes may arrive as tensors and so become operands."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from opgen import nodes
from opgen.diagnostics import Diagnostics, Note, Source, did_you_mean, quoted
from opgen.paddle.model import Entry, texts
from opgen.paddle.reader import read_mappings
from opgen.unused_entries import report_unused_entries
from opgen.words import Word
from opgen.yaml_loader import load_yaml

_IGNORED_KEYS = (
    *("attrs", "complex_promote", "drop_empty_grad", "extra", "get_expected_kernel_type", "inputs"),
    *("manual_signature", "outputs"),
)
_KEYS = ("op", "backward", "scalar", "int_array", *_IGNORED_KEYS)
_ATTRIBUTE_KEYS = ("data_type", "support_tensor", "tensor_name", "tensors_name")


class Compat(NamedTuple):
    ops: tuple[Word, ...]  # The op, and then its grad ops.
    tensor_attributes: Mapping[str, nodes.Node]  # Each with the key that names it.


def read_compat(source: Source, diagnostics: Diagnostics) -> Iterator[Compat]:
    root = load_yaml(source, diagnostics, ignored_keys=_IGNORED_KEYS)
    for body in read_mappings(root, diagnostics, _KEYS):
        with diagnostics.recover():
            op = _current_name(Word.of(body.require("op", "this entry"), "'op'"))
            backward = body.get("backward")
            grads = [*map(_current_name, Word.of(backward, "'backward'").split())] if backward else []
            # Paddle has both exceptions built in.
            sections = ("int_array",) if op.text == "pow" else ("scalar", "int_array")
            mutable = {key.text: key for name in sections for key in _mutable_keys(body, name, diagnostics)}
            if op.text == "one_hot" and "depth" in mutable:
                mutable["num_classes"] = mutable.pop("depth")
            yield Compat((op, *grads), mutable)


def _current_name(name: Word) -> Word:
    """`name` without its `(legacy_name)`."""
    return name.cut(0, len(name.text.partition("(")[0])).identifier("an op's name")


def _mutable_keys(body: nodes.Mapping, key: str, diagnostics: Diagnostics) -> list[nodes.Scalar]:
    section = body.get(key)
    names = []
    for name, node in section.as_mapping(f"'{key}'") if section else ():
        with diagnostics.recover():
            settings = node.as_mapping(f"attribute {name.describe()}")
            settings.warn_of_unknown_keys(_ATTRIBUTE_KEYS, diagnostics)
            if (
                settings.flag("support_tensor", diagnostics)
                or settings.get("tensor_name")
                or settings.get("tensors_name")
            ):
                names.append(name)
    return names


def tensor_attributes(
    table: Sequence[Compat], entries: Mapping[str, Entry | None], diagnostics: Diagnostics, slips_only: bool
) -> dict[str, frozenset[str]]:
    """By op. Reports each way in which the table can mean an operand and not get one."""
    firsts: dict[str, tuple[Word, Compat]] = {}
    unknown: list[Word] = []
    for compat in table:
        for name in compat.ops:
            first_name, first = firsts.setdefault(name.text, (name, compat))
            if lost := sorted(compat.tensor_attributes.keys() - first.tensor_attributes.keys()):
                message = f"only the first entry for {name.quoted} counts, so {quoted(lost[0])} is no operand"
                note = Note(first_name.location, "the first is here")
                diagnostics.warn("unused-entry", name.location, message, note)
        if compat.tensor_attributes and compat.ops[0].text not in entries:
            unknown.append(compat.ops[0])
        elif compat.tensor_attributes:
            unknown += (name for name in compat.ops if name.text not in entries)
            _check_attribute_names(compat, entries, diagnostics)
    places = ((name.text, name.location) for name in unknown)
    unclaimed = {name: name for name in entries if name not in firsts}
    report_unused_entries(places, unclaimed, "op", diagnostics, slips_only=slips_only)
    return {name: frozenset(compat.tensor_attributes) for name, (_, compat) in firsts.items()}


def _check_attribute_names(
    compat: Compat, entries: Mapping[str, Entry | None], diagnostics: Diagnostics
) -> None:
    if entries[compat.ops[0].text] is None:
        return
    ops = filter(None, (entries.get(name.text) for name in compat.ops))
    known = {name for op in ops for name in texts(op.signature.attributes)}
    for name, key in compat.tensor_attributes.items():
        if name not in known:
            message = f"op {compat.ops[0].quoted} has no attribute {quoted(name)}{did_you_mean(name, known)}"
            diagnostics.warn("unused-entry", key.location, message)
