"""Reads one kernel file into the model, reporting every mistake in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from opgen.diagnostics import Diagnostics, InputError, Source, did_you_mean
from opgen.executorch.cpp_names import taken_by
from opgen.executorch.model import DTYPES, Entry, Kernel, TensorMeta
from opgen.executorch.schema import parse_op_name, parse_schema
from opgen.nodes import Mapping, Node, Scalar
from opgen.words import Word
from opgen.yaml_loader import load_yaml

INDEX_KEYS = ("kernels", "type_alias", "dim_order_alias")
_PYTORCH_KEYS = (
    *("autogen", "category_override", "cpp_no_default_args", "device_check", "device_guard", "dispatch"),
    *("manual_cpp_binding", "manual_kernel_registration", "precomputed", "python_module", "structured"),
    *("structured_delegate", "structured_inherits", "tags", "ufunc_inner_loop", "variants"),
    "use_const_ref_for_mutable_tensors",
)
_ENTRY_KEYS = ("func", "op", *INDEX_KEYS, *_PYTORCH_KEYS)
_CPU_DISPATCH_KEYS = (
    *("CPU", "CompositeExplicitAutogradNonFunctional", "CompositeExplicitAutograd"),
    "CompositeImplicitAutograd",
)
_MAX_NAMESPACE_LEVELS = 3

_T = TypeVar("_T")
_Aliases = dict[str, tuple[_T, ...]]


def read_entries(source: Source, diagnostics: Diagnostics) -> list[Entry]:
    """The file's sound entries. Raises InputError if it is no YAML list at all."""
    root = load_yaml(source, diagnostics, ignored_keys={*_PYTORCH_KEYS} - {"dispatch"})
    entries = []
    for node in root.as_list("a kernel file") if root else []:
        errors = diagnostics.error_count
        with diagnostics.recover():
            entry = _entry(node.as_mapping("an entry"), diagnostics)
            if diagnostics.error_count == errors:
                entries.append(entry)
    return entries


def _entry(body: Mapping, diagnostics: Diagnostics) -> Entry:
    body.warn_of_unknown_keys(_ENTRY_KEYS, diagnostics)
    types = _aliases(body, "type_alias", _dtypes, diagnostics)
    orders = _aliases(body, "dim_order_alias", _dim_order, diagnostics)
    listed = body.get("kernels")
    kernels = []
    for node in listed.as_list("'kernels'") if listed else []:
        with diagnostics.recover():
            kernels.append(_kernel(node.as_mapping("a kernel"), types, orders, diagnostics))
    if ("func" in body) == ("op" in body):
        raise InputError(body.location, "an entry needs exactly one of 'func' and 'op'")
    key = "func" if "func" in body else "op"
    written = Word.of(body.entries[key][1], f"'{key}'")
    schema = parse_schema(written) if key == "func" else None
    op = schema.op if schema else parse_op_name(written)
    dispatched = _dispatched(body)
    if not dispatched and not (listed and listed.as_list("'kernels'")):
        lacks = "no 'kernels', and no CPU kernel in 'dispatch'" if "dispatch" in body else "no 'kernels'"
        diagnostics.warn("no-kernels", written.location, f"'{op}' has {lacks}, so nothing is registered")
    return Entry(op, schema, tuple(kernels), dispatched, written, body)


def _dispatched(body: Mapping) -> Word | None:
    """The CPU kernel in PyTorch's own form, `dispatch: {"CPU, CUDA": name}`."""
    section = body.get("dispatch")
    if not isinstance(section, Mapping):
        return None
    names = {key.strip(): name for keys, name in section for key in keys.text.split(",")}
    name = next((names[key] for key in _CPU_DISPATCH_KEYS if key in names), None)
    return Word.of(name, "a kernel's name") if isinstance(name, Scalar) and not name.is_null else None


def _aliases(
    body: Mapping, key: str, read: Callable[[Node], tuple[_T, ...]], diagnostics: Diagnostics
) -> _Aliases[_T]:
    section = body.get(key)
    aliases: _Aliases[_T] = {}
    for name, node in section.as_mapping(f"'{key}'") if section else ():
        aliases[name.text] = ()  # A bad alias is still defined, so that its uses are not blamed.
        with diagnostics.recover():
            aliases[name.text] = read(node)
    return aliases


def _dtypes(node: Node) -> tuple[str, ...]:
    names = [Word.of(item, "a dtype") for item in node.as_list("a type alias")]
    if not names:
        raise InputError(node.location, "a type alias must list at least one dtype")
    for name in names:
        if name.text not in DTYPES:
            raise name.error(f"unknown dtype {name.quoted}{did_you_mean(name.text, DTYPES)}")
    return tuple(dict.fromkeys(name.text for name in names))


def _dim_order(node: Node) -> tuple[int, ...]:
    order = tuple(item.as_int("a dimension") for item in node.as_list("a dim order"))
    if sorted(order) != list(range(len(order))):
        raise InputError(node.location, f"a dim order must hold each of 0 to {len(order) - 1} once")
    return order


def _kernel(body: Mapping, types: _Aliases[str], orders: _Aliases[int], diagnostics: Diagnostics) -> Kernel:
    body.warn_of_unknown_keys(("arg_meta", "kernel_name"), diagnostics)
    section = body.get("arg_meta")
    arg_meta = []
    for name, node in section.as_mapping("'arg_meta'") if section else ():
        with diagnostics.recover():
            pair = node.as_list(f"argument {name.describe()}")
            if len(pair) != 2:
                raise InputError(
                    node.location, f"argument {name.describe()} needs [type alias, dim order alias]"
                )
            type_alias = _defined(pair[0], types, "type_alias")
            order = orders[_defined(pair[1], orders, "dim_order_alias")]
            arg_meta.append(TensorMeta(Word(name.text, name).cut(0), type_alias, types[type_alias], order))

    written = Word.of(body.require("kernel_name", "this kernel"), "'kernel_name'")
    return named_kernel(written, "'kernel_name'", tuple(arg_meta))


def named_kernel(written: Word, what: str, arg_meta: tuple[TensorMeta, ...]) -> Kernel:
    *levels, function = parts = written.text.split("::")
    if len(levels) > _MAX_NAMESPACE_LEVELS:
        raise written.error(f"a kernel's namespace has at most {_MAX_NAMESPACE_LEVELS} levels")
    scope = [*(levels or ["at"]), "native"]
    start = 0
    for depth, part in enumerate(parts):
        word = Word(part, written.node, written.offset + start).identifier(f"each part of {what}")
        if holder := taken_by(scope[:depth] if depth < len(levels) else scope, part, depth == len(levels)):
            raise word.error(f"{what} cannot hold {holder} {word.quoted}")
        start += len(part) + 2
    return Kernel("::".join(scope), function, arg_meta, written)


def _defined(node: Node, aliases: _Aliases[_T], key: str) -> str:
    if not isinstance(node, Scalar):
        raise node.mismatch("this", f"a name from '{key}'")
    if node.text not in aliases:
        raise InputError(
            node.location, f"'{key}' does not define {node.describe()}{did_you_mean(node.text, aliases)}"
        )
    return node.text
