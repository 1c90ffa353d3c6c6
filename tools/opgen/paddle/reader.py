"""Reads Paddle's op files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from opgen.diagnostics import Diagnostics, InputError, Note, Source, did_you_mean
from opgen.nodes import Mapping, Node, Scalar
from opgen.paddle.model import Entry, Forward, Signature
from opgen.words import MAX_LENGTH, Word
from opgen.yaml_loader import load_yaml

_IGNORED_KEYS = (
    *("composite", "data_transform", "infer_meta", "interfaces", "intermediate", "no_need_buffer"),
    *("optional", "python_api", "support_dygraph_mode", "support_tensor", "traits"),
)
_ENTRY_KEYS = (
    *("op", "backward_op", "args", "output", "forward", "backward", "kernel", "inplace", "view", "invoke"),
    *_IGNORED_KEYS,
)
_KERNEL_KEYS = ("func", "backend", "data_type", "force_backend", "layout", "param", "use_gpudnn")

_TENSOR_TYPES = ("Tensor", "Tensor[]")
_ATTRIBUTE_TYPES = (
    *("bool", "double", "float", "int", "int32_t", "int64_t", "long", "size_t", "str"),
    *("DataLayout", "DataType", "IntArray", "Place", "Scalar"),
)
_TYPES = (*_TENSOR_TYPES, *_ATTRIBUTE_TYPES, *(f"{name}[]" for name in _ATTRIBUTE_TYPES))

_ARGUMENT = re.compile(
    r"(?P<type>\w+(?:\[\])?)(?:\(\w+\))?(?<=\W|\w(?=\s))\s*(?P<name>[^\s=]+)\s*(?:=.*)?", re.S
)
_OUTPUT = re.compile(r"(?P<type>\w+(?:\[\])?)\s*(?:\((?P<name>[^()@]*)(?:@\w+\s*)?\)\s*)?(?:\{.*\})?", re.S)
_KERNEL = re.compile(r"(?P<name>[^\s,{]+|\{)\s*(?:\{[^{}]*\})?")
_SPARSE = re.compile(r"\{[^{}]*\bsparse_c(?:oo|sr)\b")


def read_entries(source: Source, diagnostics: Diagnostics) -> Iterator[tuple[str, Entry | None]]:
    """Each entry by name. One with errors is None, so that what refers to it is not blamed as well."""
    root = load_yaml(source, diagnostics, ignored_keys=_IGNORED_KEYS)
    for body in _dense(read_mappings(root, diagnostics, _ENTRY_KEYS), source.path):
        with diagnostics.recover():
            key = "backward_op" if "backward_op" in body else "op"
            name = Word.of(body.require(key, "this entry"), f"'{key}'").identifier("an op's name")
            errors, entry = diagnostics.error_count, None
            with diagnostics.recover():
                entry = _entry(name, body, diagnostics)
            yield name.text, entry if diagnostics.error_count == errors else None


def _dense(bodies: list[Mapping], path: str) -> list[Mapping]:
    """Sparse and string ops get no method, and their names are apart from those of dense ops."""
    dense = [body for body in bodies if not _is_sparse_or_string(body)]
    # An entry that invokes another has only its file to tell by.
    if len(dense) < len(bodies) and path.rpartition("/")[2].startswith(("sparse_", "strings_")):
        return [body for body in dense if "invoke" not in body]
    return dense


def _is_sparse_or_string(body: Mapping) -> bool:
    output, kernel = body.get("output"), body.get("kernel")
    kernels = kernel.get("func") if isinstance(kernel, Mapping) else None
    if isinstance(kernels, Scalar) and len(kernels.text) <= MAX_LENGTH and _SPARSE.search(kernels.text):
        return True
    return isinstance(output, Scalar) and "@StringTensor" in output.text


def read_mappings(root: Node | None, diagnostics: Diagnostics, keys: tuple[str, ...]) -> list[Mapping]:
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
    forward, backward, kernel = body.get("forward"), body.get("backward"), body.get("kernel")
    return Entry(
        name=name,
        signature=signature,
        forward=_forward(Word.of(forward, "'forward'"), diagnostics) if forward else None,
        backward=Word.of(backward, "'backward'").identifier("'backward'") if backward else None,
        kernels=_kernels(kernel, diagnostics) if kernel and "invoke" not in body else (),
        has_inplace_variant="inplace" in body or "view" in body,
    )


def _forward(line: Word, diagnostics: Diagnostics) -> Forward:
    if (start := line.text.find("(")) >= 0:
        arguments, rest = line.cut(start).parenthesized("the arguments")
        if rest.text.startswith("->"):
            return Forward(line.cut(0, start), _signature(arguments, rest.cut(2), diagnostics))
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
