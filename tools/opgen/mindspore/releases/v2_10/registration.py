"""An op as MindSpore 2.10 registers it."""

from __future__ import annotations

from dataclasses import replace

from opgen.mindspore.model import TENSOR, Argument, Backend, Container, DType, Element, Op
from opgen.mindspore.pyboost.bodies import Kind, kind_of

_SCALAR_HANDLERS = {
    DType(Element.INT): "_scalar_tensor_to_int",
    DType(Element.TYPE_ID): "_scalar_tensor_to_int",
    DType(Element.FLOAT): "_scalar_tensor_to_float",
    DType(Element.NUMBER): "_scalar_tensor_to_scalar",
}
_INT_SEQUENCES = [DType(Element.INT, container) for container in Container]


def registered_name(op: Op) -> str:
    """Without `dispatch`, it is the name that the wheel's gen_custom_ops.py gives."""
    return op.class_name if op.dispatch else f"Custom_{op.name}"


def handler_of(arg: Argument) -> str | None:
    """In 2.10, an argument with no handler gets one that lets a 0-d tensor stand for a scalar."""
    if arg.handler:
        return arg.handler
    if arg.dtype in _INT_SEQUENCES:
        return "_normalize_int_sequence"
    return None if TENSOR in arg.type_cast or not arg.takes_scalar_tensor else _SCALAR_HANDLERS.get(arg.dtype)


def runs_kernel_on_cpu(op: Op) -> bool:
    return kind_of(op, Backend.CPU, calls_kernel_function=True) is Kind.KERNEL_FUNCTION


def as_registered(op: Op) -> Op:
    args = tuple(replace(arg, handler=handler_of(arg)) for arg in op.args)
    return replace(op, class_name=registered_name(op), args=args)
