"""Picks the C++ types of each kernel, and how its wrapper unboxes them."""

from __future__ import annotations

import hashlib
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from opgen.diagnostics import Diagnostics, InputError, Note, did_you_mean
from opgen.executorch.model import DEFAULT_KEY, Entry, Kernel, Row
from opgen.executorch.schema import Schema, Value

_ATEN = "::executorch::aten::"
_TENSOR = _ATEN + "Tensor"

# By schema type, with `[]` for a list of any length: the C++ type, and EValue's accessor.
_TYPES = {
    **{name: (_ATEN + name, f"to{name}") for name in ("Tensor", "Scalar", "ScalarType", "MemoryFormat")},
    **{name: (_ATEN + name, f"to{name}") for name in ("Layout", "Device")},
    **dict.fromkeys(("int", "SymInt"), ("::std::int64_t", "toInt")),
    **dict.fromkeys(("int[]", "SymInt[]"), (_ATEN + "ArrayRef<::std::int64_t>", "toIntList")),
    "bool": ("bool", "toBool"),
    "bool[]": (_ATEN + "ArrayRef<bool>", "toBoolList"),
    "float": ("double", "toDouble"),
    "float[]": (_ATEN + "ArrayRef<double>", "toDoubleList"),
    "str": ("::std::string_view", "toString"),
    "Tensor[]": (_ATEN + "TensorList", "toTensorList"),
    "Tensor?[]": (f"{_ATEN}ArrayRef<::std::optional<{_TENSOR}>>", "toListOptionalTensor"),
}
_BY_REFERENCE = ("Tensor", "Scalar")
_STORABLE_RESULTS = ("Tensor", "Scalar", "int", "SymInt", "float", "bool")  # An EValue owns no list or text.


class Parameter(NamedTuple):
    name: str
    type: str
    accessor: str


class Registration(NamedTuple):
    key: str | None  # None for the fallback.
    symbol: str  # The same in every library, so that the linker refuses a second registration.


class Wrapper(NamedTuple):
    """One kernel of one op."""

    op: str
    schema: str
    namespace: str
    kernel: str
    parameters: list[Parameter]
    result: str
    outs: list[int]  # The positions of the out arguments.
    registrations: list[Registration]


def lower(rows: Sequence[Row], diagnostics: Diagnostics) -> dict[str, list[Wrapper]]:
    """The wrappers of each input file. Rows without a schema have none."""
    _check_scopes(rows, diagnostics)
    groups: dict[tuple[str, str, str, str], list[Row]] = {}
    for row in sorted(rows, key=_place):
        groups.setdefault((row.path, row.entry.op, row.kernel.namespace, row.kernel.name), []).append(row)
    wrappers: dict[str, list[Wrapper]] = {}
    declared: dict[tuple[str, ...], tuple[str, Row]] = {}
    for row, *others in groups.values():
        if not row.entry.schema:
            continue
        with diagnostics.recover():
            wrapper = _wrapper(row.entry.schema, [row, *others])
            overload = (
                wrapper.namespace,
                wrapper.kernel,
                *(parameter.type for parameter in wrapper.parameters),
            )
            result, first = declared.setdefault(overload, (wrapper.result, row))
            if result != wrapper.result:
                message = f"{row.kernel.written.quoted} would be declared twice, differing only in its result"
                note = Note(first.kernel.written.location, "the other one is here")
                raise InputError(row.kernel.written.location, message, note)
            wrappers.setdefault(row.path, []).append(wrapper)
    return wrappers


def _place(row: Row) -> tuple[int, ...]:
    """In its own file, so that the order of the files changes no part."""
    entry, kernel = row.entry.written.node, row.kernel.written.node
    return entry.line, entry.column, kernel.line, kernel.column


def namespaces_of(rows: Sequence[Row]) -> dict[str, Kernel]:
    """Each namespace that the kernels open, with one of those that do."""
    kernels = {row.kernel.namespace: row.kernel for row in rows}
    return {
        namespace: kernel
        for name, kernel in kernels.items()
        for namespace in itertools.accumulate(name.split("::"), "{}::{}".format)
    }


def _check_scopes(rows: Sequence[Row], diagnostics: Diagnostics) -> None:
    namespaces = namespaces_of(rows)
    for name, kernel in {f"{row.kernel.namespace}::{row.kernel.name}": row.kernel for row in rows}.items():
        if other := namespaces.get(name):
            note = Note(other.written.location, "the namespace is here")
            diagnostics.error(kernel.written.location, f"'{name}' is both a function and a namespace", note)


def _wrapper(schema: Schema, rows: list[Row]) -> Wrapper:
    entry, kernel = rows[0].entry, rows[0].kernel
    return Wrapper(
        op=entry.op,
        schema=str(schema),
        namespace=kernel.namespace,
        kernel=kernel.name,
        parameters=[_parameter(argument, entry) for argument in schema.arguments],
        result=_result(schema, entry),
        outs=[position for position, argument in enumerate(schema.arguments) if argument.is_out],
        registrations=[_registration(entry.op, key) for key in sorted(row.key for row in rows)],
    )


def _parameter(argument: Value, entry: Entry) -> Parameter:
    name = _plain_type(argument).removesuffix("?")
    is_optional = argument.suffix.endswith("?")
    if name not in _TYPES or (is_optional and name == "Tensor?[]"):
        message = f"ExecuTorch cannot pass '{argument.name}' of type {argument.type}"
        raise _blame(argument, entry, message + did_you_mean(name, _TYPES.keys() - {name}))
    cpp_type, accessor = _TYPES[name]
    if is_optional:
        cpp_type, accessor = f"::std::optional<{cpp_type}>", f"toOptional<{cpp_type}>"
    if name in _BY_REFERENCE:
        is_written = name == "Tensor" and argument.is_mutable and not is_optional
        cpp_type = f"{cpp_type}&" if is_written else f"const {cpp_type}&"
    return Parameter(argument.name, cpp_type, accessor)


def _result(schema: Schema, entry: Entry) -> str:
    types = []
    for result in schema.results:
        name = _plain_type(result)
        if name == "Tensor" and result.is_mutable and (schema.outs or len(schema.results) == 1):
            types.append(_TENSOR + "&")
        elif schema.outs:
            raise _blame(result, entry, f"an op with out arguments returns those or (), not {result.type}")
        elif name in _STORABLE_RESULTS and len(schema.results) == 1:
            types.append(_TYPES[name][0])
        else:
            what = result.type if len(schema.results) == 1 else "several results"
            raise _blame(result, entry, f"ExecuTorch cannot return {what}; use out arguments")
    return f"::std::tuple<{', '.join(types)}>" if len(types) > 1 else types[0] if types else "void"


def _plain_type(value: Value) -> str:
    return value.base + re.sub("[0-9]", "", value.suffix)


def _blame(value: Value, entry: Entry, message: str) -> InputError:
    """The error belongs in the user's file, even if the schema is from ATen's."""
    if value.written.node is entry.written.node:
        return value.written.error(message)
    return InputError(entry.written.location, message, Note(value.written.location, "the schema is here"))


def _registration(op: str, key: str) -> Registration:
    digest = hashlib.sha256(f"{op} {key}".encode()).hexdigest()[:12]
    return Registration(None if key == DEFAULT_KEY else key, re.sub("[_:.]+", "_", f"op_{op}_{digest}"))
