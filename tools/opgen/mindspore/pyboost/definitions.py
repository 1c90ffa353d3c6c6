"""The fields of an OpDef."""

from __future__ import annotations

from typing import NamedTuple

from opgen.mindspore.model import DType, Element, Op, Word
from opgen.mindspore.pyboost.release import Release


class Access(Word):
    DEFAULT = "Default"
    READ = "Read"
    WRITE = "Write"
    REF = "Ref"


class DefinedArgument(NamedTuple):
    name: str
    dtype: str
    is_init_arg: bool
    handler: str
    casts: list[str]
    is_optional: bool


class DefinedOutput(NamedTuple):
    name: str
    dtype: str
    inplace: int  # The index of an argument, or -1.


class DefinedSignature(NamedTuple):
    name: str
    access: Access
    dtype_group: str


class Definition(NamedTuple):
    name: str
    class_name: str
    classes: list[str]  # With a view op's twin.
    args: list[DefinedArgument]
    outputs: list[DefinedOutput]
    signatures: list[DefinedSignature]
    is_enabled: bool
    is_view: bool
    is_graph_view: bool | None  # None if the release has no such field.


def lower_definition(op: Op, release: Release) -> Definition:
    has_twin = op.is_view and release.layout.has_view_twins
    return Definition(
        name=op.name,
        class_name=op.class_name,
        classes=[op.class_name, f"{op.class_name}View"] if has_twin else [op.class_name],
        args=[
            DefinedArgument(
                name=arg.name,
                dtype=_op_dtype(arg.dtype),
                is_init_arg=arg.prim_init,
                handler=arg.handler or "",
                casts=[*map(_op_dtype, arg.type_cast)],
                is_optional=arg.is_optional,
            )
            for arg in op.args
        ],
        outputs=[
            DefinedOutput(out.name, _op_dtype(out.dtype), op.index_of(out.inplace) if out.inplace else -1)
            for out in op.outputs
        ],
        signatures=_signatures(op),
        is_enabled=op.dispatch.enabled if op.dispatch else op.claims_dispatch,
        is_view=op.is_view,
        is_graph_view=op.is_graph_view if release.has_graph_views else None,
    )


def access_of(op: Op, argument: str) -> Access:
    if op.signature is None:
        return Access.DEFAULT
    lists = (
        (op.signature.write, Access.WRITE),
        (op.signature.read, Access.READ),
        (op.signature.ref, Access.REF),
    )
    return next((access for names, access in lists if argument in names), Access.DEFAULT)


def group_numbers(op: Op) -> dict[int, int]:
    """The dtype group of each argument that has one, by index."""
    return {index: number for number, group in enumerate(op.dtype_groups()) for index in group}


def _op_dtype(dtype: DType) -> str:
    element = "INT" if dtype.element is Element.TYPE_ID else dtype.element.upper()
    return f"DT_{dtype.container.upper()}_{element}" if dtype.container else f"DT_{element}"


def _signatures(op: Op) -> list[DefinedSignature]:
    if op.signature is None:
        return []
    groups = {index: f"kDType{number or ''}" for index, number in group_numbers(op).items()}
    return [
        DefinedSignature(arg.name, access_of(op, arg.name), groups.get(index, "kDTypeEmptyDefaultValue"))
        for index, arg in enumerate(op.args)
        if not arg.prim_init
    ]
