"""Reads Paddle's op files and its compat file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from opgen.diagnostics import Diagnostics, InputError, Note, Source, did_you_mean
from opgen.nodes import Mapping, Node
from opgen.paddle.model import Entry, Signature
from opgen.words import Word
from opgen.yaml_loader import load_yaml

_ENTRY_KEYS = (
    *("op", "backward_op", "args", "output", "forward", "backward", "kernel", "inplace", "view", "invoke"),
    *("composite", "data_transform", "infer_meta", "interfaces", "intermediate", "no_need_buffer"),
    *("optional", "support_dygraph_mode", "traits"),
)
_KERNEL_KEYS = ("func", "backend", "data_type", "force_backend", "layout", "param")
_COMPAT_KEYS = (
    *("op", "backward", "scalar", "int_array", "attrs", "complex_promote", "drop_empty_grad", "extra"),
    *("get_expected_kernel_type", "inputs", "manual_signature", "outputs"),
)
_COMPAT_ATTRIBUTE_KEYS = ("data_type", "support_tensor", "tensor_name", "tensors_name")

_TENSOR_TYPES = ("Tensor", "Tensor[]")
_ATTRIBUTE_TYPES = (
    *("bool", "double", "float", "int", "int32_t", "int64_t", "long", "size_t", "str"),
    *("DataLayout", "DataType", "IntArray", "Place", "Scalar"),
)
_TYPES = (*_TENSOR_TYPES, *_ATTRIBUTE_TYPES, *(f"{name}[]" for name in _ATTRIBUTE_TYPES))

_ARGUMENT = re.compile(
    r"(?P<type>\w+(?:\[\])?)(?:\(\w+\))?(?<=\W|\w(?=\s))\s*(?P<name>[^\s=]+)\s*(?:=.*)?", re.S
)
_OUTPUT = re.compile(r"(?P<type>\w+(?:\[\])?)\s*(?:\((?P<name>[^()]*)\)\s*)?(?:\{.*\})?", re.S)
_KERNEL = re.compile(r"(?P<name>[^\s,{]+|\{)\s*(?:\{[^{}]*\})?")


def read_entries(source: Source, diagnostics: Diagnostics) -> Iterator[tuple[str, Entry | None]]:
    """Each entry by name. One with errors is None, so that what refers to it is not blamed as well."""
    for body in _mappings(source, diagnostics, _ENTRY_KEYS):
        with diagnostics.recover():
            key = "backward_op" if "backward_op" in body else "op"
            name = Word.of(body.require(key, "this entry"), f"'{key}'").identifier("an op's name")
            errors, entry = diagnostics.error_count, None
            with diagnostics.recover():
                entry = _entry(name, body, diagnostics)
            yield name.text, entry if diagnostics.error_count == errors else None


def read_compat(source: Source, diagnostics: Diagnostics) -> Iterator[tuple[str, frozenset[str]]]:
    """Each op that the file covers, with the attributes that may arrive as tensors."""
    for body in _mappings(source, diagnostics, _COMPAT_KEYS):
        with diagnostics.recover():
            op = _current_name(Word.of(body.require("op", "this entry"), "'op'"))
            backward = body.get("backward")
            grads = (
                [_current_name(name) for name in Word.of(backward, "'backward'").split()] if backward else []
            )
            # Paddle has both exceptions built in.
            sections = ("int_array",) if op == "pow" else ("scalar", "int_array")
            mutable = {name for key in sections for name in _mutable_names(body, key, diagnostics)}
            if op == "one_hot" and "depth" in mutable:
                mutable = mutable - {"depth"} | {"num_classes"}
            yield from ((name, frozenset(mutable)) for name in (op, *grads))


def _mappings(source: Source, diagnostics: Diagnostics, keys: tuple[str, ...]) -> list[Mapping]:
    root = load_yaml(source, diagnostics)
    mappings = []
    for node in root.as_list("a Paddle op file") if root else []:
        with diagnostics.recover():
            mappings.append(node.as_mapping("an entry"))
            mappings[-1].warn_of_unknown_keys(keys, diagnostics)
    return mappings


def _entry(name: Word, body: Mapping, diagnostics: Diagnostics) -> Entry:
    what = f"op {name.quoted}"
    arguments, rest = Word.of(body.require("args", what, name.node), "'args'").parenthesized("'args'")
    if rest.text:
        raise rest.error(f"{rest.quoted} follows the arguments")
    output = body.require("output", what, name.node)
    signature = _signature(arguments, None if output.is_null else Word.of(output, "'output'"), diagnostics)
    forward = body.require("forward", what, name.node) if "backward_op" in body else body.get("forward")
    backward, kernel = body.get("backward"), body.get("kernel")
    return Entry(
        name=name,
        signature=signature,
        forward=_forward(Word.of(forward, "'forward'"), diagnostics) if forward else None,
        backward=Word.of(backward, "'backward'").identifier("'backward'") if backward else None,
        kernels=_kernels(kernel, diagnostics) if kernel and "invoke" not in body else (),
        has_inplace_variant="inplace" in body or "view" in body,
    )


def _forward(line: Word, diagnostics: Diagnostics) -> Signature:
    if "(" in line.text:
        arguments, rest = line.cut(line.text.index("(")).parenthesized("the arguments")
        if rest.text.startswith("->"):
            return _signature(arguments, rest.cut(2), diagnostics)
    raise line.error("'forward' must look like 'name (Tensor x) -> Tensor(out)'")


def _signature(arguments: Word, results: Word | None, diagnostics: Diagnostics) -> Signature:
    inputs: list[Word] = []
    attributes: list[Word] = []
    outputs = []
    seen: dict[str, Word] = {}
    for item in arguments.split():
        with diagnostics.recover():
            match = _typed(item, _ARGUMENT, _TYPES, "an argument such as 'Tensor x' or 'int axis = 0'")
            name = item.group(match, "name").identifier("an argument's name")
            if (first := seen.setdefault(name.text, name)) is not name:
                note = Note(first.location, "the first one is here")
                raise InputError(name.location, f"argument {name.quoted} is repeated", note)
            (inputs if match["type"] in _TENSOR_TYPES else attributes).append(name)
    for item in results.split() if results else []:
        with diagnostics.recover():
            match = _typed(item, _OUTPUT, _TENSOR_TYPES, "an output such as 'Tensor(out)'")
            name = item._replace(text="out") if match["name"] is None else item.group(match, "name")
            outputs.append(name.identifier("an output's name"))
    return Signature(tuple(inputs), tuple(attributes), tuple(outputs))


def _typed(item: Word, shape: re.Pattern[str], types: tuple[str, ...], expected: str) -> re.Match[str]:
    match = shape.fullmatch(item.text)
    if not match:
        raise item.error(f"expected {expected}, not {item.quoted}")
    if match["type"] not in types:
        name = item.group(match, "type")
        raise name.error(f"unknown type {name.quoted}{did_you_mean(name.text, types)}")
    return match


def _kernels(node: Node, diagnostics: Diagnostics) -> tuple[Word, ...]:
    kernel = node.as_mapping("'kernel'")
    kernel.warn_of_unknown_keys(_KERNEL_KEYS, diagnostics)
    line = Word.of(kernel.require("func", "'kernel'"), "'func'")
    names = [line.group(match, "name") for match in _KERNEL.finditer(line.text)] or [line]
    return tuple(name.identifier("a kernel's name") for name in names)


def _current_name(name: Word) -> str:
    """`name` without its `(legacy_name)`."""
    return name.cut(0, len(name.text.partition("(")[0])).identifier("an op's name").text


def _mutable_names(body: Mapping, key: str, diagnostics: Diagnostics) -> list[str]:
    section = body.get(key)
    names = []
    for name, node in section.as_mapping(f"'{key}'") if section else ():
        with diagnostics.recover():
            settings = node.as_mapping(f"attribute {name.describe()}")
            settings.warn_of_unknown_keys(_COMPAT_ATTRIBUTE_KEYS, diagnostics)
            if settings.flag("support_tensor") or settings.get("tensor_name") or settings.get("tensors_name"):
                names.append(name.text)
    return names
