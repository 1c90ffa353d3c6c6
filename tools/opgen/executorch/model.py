"""The entries of a kernel file, and the rows of the index that they expand to."""

from __future__ import annotations

from dataclasses import dataclass

from opgen.executorch.schema import Schema
from opgen.nodes import Mapping
from opgen.words import Word

# In the order of the runtime's ScalarType, whose numbers keys hold.
DTYPES = (
    *("Byte", "Char", "Short", "Int", "Long", "Half", "Float", "Double", "ComplexHalf", "ComplexFloat"),
    *("ComplexDouble", "Bool", "QInt8", "QUInt8", "QInt32", "BFloat16", "QUInt4x2", "QUInt2x4", "Bits1x8"),
    *("Bits2x4", "Bits4x2", "Bits8", "Bits16", "Float8_e5m2", "Float8_e4m3fn", "Float8_e5m2fnuz"),
    *("Float8_e4m3fnuz", "UInt16", "UInt32", "UInt64"),
)
DEFAULT_KEY = "default"


@dataclass(frozen=True)
class TensorMeta:
    """One item of `arg_meta`. Arguments with the same `type_alias` have the same dtype."""

    argument: Word
    type_alias: str
    dtypes: tuple[str, ...]
    dim_order: tuple[int, ...]


@dataclass(frozen=True)
class Kernel:
    """A C++ function. With no `arg_meta` it is the op's fallback."""

    namespace: str
    name: str
    arg_meta: tuple[TensorMeta, ...]
    written: Word


@dataclass(frozen=True)
class Entry:
    """An `op:` entry has no schema until native_functions.yaml gives it one."""

    op: str
    schema: Schema | None
    kernels: tuple[Kernel, ...]
    dispatched: Word | None  # The name of the CPU kernel in `dispatch`.
    written: Word
    body: Mapping


@dataclass(frozen=True)
class Row:
    """One registration."""

    entry: Entry
    key: str
    dtypes: frozenset[str]
    kernel: Kernel

    @property
    def path(self) -> str:
        return self.entry.body.source.path
