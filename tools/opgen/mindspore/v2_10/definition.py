"""An op as MindSpore 2.10 registers it."""

from __future__ import annotations

from dataclasses import replace

from opgen.mindspore.model import TENSOR, Argument, DType, Op
from opgen.mindspore.v2_4.lowering import Definition, lower_definition

_SCALAR_HANDLERS = {
    "int": "_scalar_tensor_to_int",
    "TypeId": "_scalar_tensor_to_int",
    "float": "_scalar_tensor_to_float",
    "number": "_scalar_tensor_to_scalar",
}
_INT_SEQUENCES = (DType("int", "tuple"), DType("int", "list"))


def registered_name(op: Op) -> str:
    """Without `dispatch`, it is the name that the wheel's gen_custom_ops.py gives."""
    return op.class_name if op.dispatch else f"Custom_{op.name}"


def handler_of(arg: Argument) -> str | None:
    """In 2.10, an argument with no handler gets one that lets a 0-d tensor stand for a scalar."""
    if arg.handler:
        return arg.handler
    if arg.dtype in _INT_SEQUENCES:
        return "_normalize_int_sequence"
    return None if TENSOR in arg.type_cast else _SCALAR_HANDLERS.get(str(arg.dtype))


def written_arguments(op: Op) -> list[int]:
    names = {output.inplace for output in op.outputs} | set(op.signature.write if op.signature else ())
    return [index for index, arg in enumerate(op.args) if arg.name in names]


def definition(op: Op) -> Definition:
    args = tuple(replace(arg, handler=handler_of(arg)) for arg in op.args)
    return lower_definition(replace(op, class_name=registered_name(op), args=args))
