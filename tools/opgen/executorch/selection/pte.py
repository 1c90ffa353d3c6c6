"""Reads the kernel calls of a .pte model, a FlatBuffer that ExecuTorch's schema/program.fbs describes."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from opgen.diagnostics import InputError, Location, Source
from opgen.executorch.model import DTYPES
from opgen.executorch.schema import OP_NAME, qualified
from opgen.executorch.selection.model import Call, Request, Use

_IDENTIFIER = b"ET12"

# The number of each field in its table. A union takes two: its member's number, then the member.
_PROGRAM_METHODS = 1
_METHOD_VALUES, _METHOD_CHAINS, _METHOD_OPERATORS = 2, 5, 6
_CHAIN_INSTRUCTIONS = 2
_OPERATOR_NAME, _OPERATOR_OVERLOAD = 0, 1
_CALL_OPERATOR, _CALL_ARGUMENTS = 0, 1
_TENSOR_DTYPE, _TENSOR_DIM_ORDER = 0, 3
_LIST_ITEMS = 0
_UNION_KIND, _UNION_MEMBER = 0, 1

# The members of the unions in an instruction and in a value.
_KERNEL_CALL = 1
_TENSOR, _TENSOR_LIST, _OPTIONAL_TENSOR_LIST = 5, 10, 11


def is_model(path: Path) -> bool:
    """ExecuTorch's examples name models in several ways, so the file's own mark counts too."""
    with path.open("rb") as file:
        return path.suffix == ".pte" or file.read(8)[4:] == _IDENTIFIER


def read_model(path: Path, shown_as: str) -> Request:
    at = Location(Source(shown_as))
    try:
        import flatbuffers
    except ImportError:
        raise InputError(at, "reading a model needs the Python package 'flatbuffers'; install it") from None
    with path.open("rb") as file:
        if file.read(8)[4:] != _IDENTIFIER:
            raise InputError(at, "this is no ExecuTorch model: bytes 5 to 8 are not 'ET12'")
        # Mapped, because the weights that follow the program can be gigabytes.
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            try:
                program = _Table(flatbuffers, data, 0)
                methods = list(program.tables(_PROGRAM_METHODS))
                calls = {call: None for method in methods for call in _calls(method)}
            except (LookupError, TypeError, ValueError, struct.error):
                raise InputError(at, "this model is damaged, or cut short") from None
    if not methods:
        raise InputError(at, "this model has no methods, so it would select nothing")
    return Request([Use(op, call, at) for op, call in calls])


def _calls(method: _Table) -> Iterator[tuple[str, Call]]:
    ops = dict(enumerate(map(_op_name, method.tables(_METHOD_OPERATORS))))
    values = dict(enumerate(method.tables(_METHOD_VALUES)))
    for chain in method.tables(_METHOD_CHAINS):
        for instruction in chain.tables(_CHAIN_INSTRUCTIONS):
            if instruction.number(_UNION_KIND, "Uint8") == _KERNEL_CALL:
                call = instruction.table(_UNION_MEMBER)
                arguments = [values[index] for index in call.numbers(_CALL_ARGUMENTS, "Int32")]
                yield ops[call.number(_CALL_OPERATOR, "Int32")], _call(arguments, values)


def _op_name(operator: _Table) -> str:
    name = f"{operator.text(_OPERATOR_NAME)}.{operator.text(_OPERATOR_OVERLOAD)}".removesuffix(".")
    if not OP_NAME.fullmatch(name):
        raise ValueError(name)
    return qualified(name)


def _call(arguments: list[_Table], values: dict[int, _Table]) -> Call:
    listed = [
        values[index]
        for items in _members(arguments, _TENSOR_LIST, _OPTIONAL_TENSOR_LIST)
        for index in items.numbers(_LIST_ITEMS, "Int32")
        if index != -1  # An absent optional tensor.
    ]
    key = "|".join(
        f"{_dtype(tensor)};{','.join(map(str, tensor.numbers(_TENSOR_DIM_ORDER, 'Uint8')))}"
        for tensor in _members(arguments, _TENSOR)
    )
    dtypes = frozenset(DTYPES[_dtype(tensor)] for tensor in _members(arguments + listed, _TENSOR))
    return Call(f"v1/{key}", dtypes, covers_lists=True)


def _members(values: list[_Table], *kinds: int) -> list[_Table]:
    return [value.table(_UNION_MEMBER) for value in values if value.number(_UNION_KIND, "Uint8") in kinds]


def _dtype(tensor: _Table) -> int:
    return tensor.number(_TENSOR_DTYPE, "Uint8")


class _Table:
    """The library's table, by field number. An absent field is zero or empty."""

    def __init__(self, library: Any, data: mmap.mmap, pointer: int) -> None:
        self._library, self._data = library, data
        self._table = library.Table(data, library.Table(data, 0).Indirect(pointer))

    def number(self, field: int, kind: str) -> int:
        return int(self._table.GetSlot(_slot(field), 0, self._flags(kind)))

    def numbers(self, field: int, kind: str) -> list[int]:
        flags = self._flags(kind)
        return [self._table.Get(flags, position) for position in self._items(field, flags.bytewidth)]

    def text(self, field: int) -> str:
        return bytes(self.numbers(field, "Uint8")).decode()

    def table(self, field: int) -> _Table:
        return _Table(self._library, self._data, self._table.Pos + self._table.Offset(_slot(field)))

    def tables(self, field: int) -> Iterator[_Table]:
        return (_Table(self._library, self._data, position) for position in self._items(field, 4))

    def _items(self, field: int, width: int) -> range:
        offset = self._table.Offset(_slot(field))
        if not offset:
            return range(0)
        start = self._table.Vector(offset)
        items = range(start, start + self._table.VectorLen(offset) * width, width)
        if items.stop > len(self._data):
            raise IndexError(items.stop)
        return items

    def _flags(self, kind: str) -> Any:
        return getattr(self._library.number_types, f"{kind}Flags")


def _slot(field: int) -> int:
    """A table's list of fields starts with two sizes."""
    return 4 + 2 * field
