"""What op YAML says, in its own terms. Nothing here knows C++.

Locations take no part in comparisons, so two ops are equal when they say the same thing.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from opgen.diagnostics import Location


class Word(str, Enum):
    """An enum whose members print, hash and compare as the words that YAML, flags and templates use."""

    __str__ = str.__str__
    __format__ = str.__format__  # type: ignore[assignment]
    __hash__ = str.__hash__


class Backend(Word):
    ASCEND = "ascend"
    GPU = "gpu"
    CPU = "cpu"


# Each backend's name in YAML and C++.
BACKENDS = {Backend.ASCEND: "Ascend", Backend.GPU: "GPU", Backend.CPU: "CPU"}


class Element(Word):
    TENSOR = "tensor"
    INT = "int"
    FLOAT = "float"
    BOOL = "bool"
    STR = "str"
    NUMBER = "number"
    ANY = "any"
    TYPE_ID = "TypeId"


class Container(Word):
    TUPLE = "tuple"
    LIST = "list"


class DType(NamedTuple):
    """`element` alone, or a tuple or list of it."""

    element: Element
    container: Container | None = None

    def __str__(self) -> str:
        return f"{self.container}[{self.element}]" if self.container else str(self.element)


TENSOR = DType(Element.TENSOR)
DTYPE_HANDLER = "dtype_to_type_id"


class Default(NamedTuple):
    """`python` is printed from the parsed value, so it is always a literal or `mstype.x` and never code."""

    python: str

    @property
    def is_mstype(self) -> bool:
        return self.python.startswith("mstype.")


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    dtype: DType
    default: Default | None
    prim_init: bool
    type_cast: tuple[DType, ...]
    handler: str | None
    location: Location = field(compare=False)
    takes_scalar_tensor: bool = (
        True  # Whether a 0-d tensor may stand for a scalar, in releases that allow it.
    )

    @property
    def is_optional(self) -> bool:
        return self.default is not None and self.default.python == "None"

    @property
    def is_dtype(self) -> bool:
        """Whether it is an int that stands for a tensor's element type."""
        element, container = self.dtype
        return self.handler == DTYPE_HANDLER and not container and element in (Element.INT, Element.TYPE_ID)


@dataclass(frozen=True, slots=True)
class Output:
    name: str
    dtype: DType
    inplace: str | None  # The argument that it overwrites.
    location: Location = field(compare=False)


@dataclass(frozen=True, slots=True)
class Signature:
    """How the op accesses its arguments, and which of them share a dtype. All are argument names."""

    write: tuple[str, ...]
    read: tuple[str, ...]
    ref: tuple[str, ...]
    dtype_groups: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Dispatch:
    enabled: bool
    is_comm_op: bool
    prefixes: tuple[tuple[Backend, str], ...]  # A backend, and the prefix of its hand-written function.
    unimplemented: tuple[Backend, ...]  # The backends marked `None`.

    def prefix(self, backend: Backend) -> str | None:
        return next((prefix for name, prefix in self.prefixes if name == backend), None)


@dataclass(frozen=True, slots=True)
class Op:
    name: str
    class_name: str
    function_name: str
    has_class: bool
    has_function: bool
    args: tuple[Argument, ...]
    outputs: tuple[Output, ...]
    signature: Signature | None
    dispatch: Dispatch | None
    is_view: bool
    is_graph_view: bool
    is_differentiable: bool
    has_bprop_expander: bool
    labels: tuple[tuple[str, str], ...]  # A name, and a Python literal.
    location: Location = field(compare=False)
    claims_dispatch: bool = (
        False  # Its `dispatch` is enabled, but only its OpDef says so: the author binds it.
    )

    def index_of(self, argument: str) -> int:
        return next(index for index, arg in enumerate(self.args) if arg.name == argument)

    def written_arguments(self) -> list[int]:
        """Indexes of the arguments that `inplace` or `rw_write` names."""
        names = {output.inplace for output in self.outputs}.union(
            self.signature.write if self.signature else ()
        )
        return [index for index, arg in enumerate(self.args) if arg.name in names]

    def dtype_groups(self) -> list[list[int]]:
        """Indexes of the call's arguments that share a dtype, a lone one on its own. Empty without groups."""
        if self.signature is None or not self.signature.dtype_groups:
            return []
        leader = {name: group[0] for group in self.signature.dtype_groups for name in group}
        groups: dict[str, list[int]] = {}
        for index, arg in enumerate(self.args):
            if not arg.prim_init:
                groups.setdefault(leader.get(arg.name, arg.name), []).append(index)
        return list(groups.values())


@dataclass(frozen=True, slots=True)
class Doc:
    op: str
    description: str
    location: Location = field(compare=False)


def default_class_name(op_name: str) -> str:
    return "".join(word.capitalize() for word in op_name.split("_"))
