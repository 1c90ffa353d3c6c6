"""What must hold within one op for PyBoost code to exist for it."""

from __future__ import annotations

from opgen.diagnostics import Diagnostics, Note
from opgen.mindspore.cpp_names import is_taken_class_name
from opgen.mindspore.model import BACKENDS, TENSOR, Argument, DType, Element, Op

MAX_DTYPE_GROUPS = 10  # MindSpore's signatures have kDType, and kDType1 to kDType9.

_SEQUENCE_ELEMENTS = (Element.TENSOR, Element.INT, Element.FLOAT, Element.BOOL)
# The generator's own files in the folders that hold a file for each op.
_TAKEN_OP_NAMES = ("op_register", "op_factory")
_RENAME = "choose another with `class: {name: ...}`"


def name_problem(name: str, class_name: str) -> str | None:
    """Why an op cannot have these identifiers as its names."""
    if name.lower() in _TAKEN_OP_NAMES:
        return f"an op cannot be named '{name}': a generated file has that name"
    if not class_name[:1].isupper():  # Which keeps it apart from every parameter and local.
        return f"class '{class_name}' must start with a capital letter; {_RENAME}"
    if is_taken_class_name(class_name):
        return f"C++ cannot have an op class named '{class_name}'; {_RENAME}"
    return None


def check_op(op: Op, diagnostics: Diagnostics) -> None:
    if problem := name_problem(op.name, op.class_name):
        diagnostics.error(op.location, problem)
    if len(op.dtype_groups()) > MAX_DTYPE_GROUPS:
        message = f"with 'dtype_group', an op can have at most {MAX_DTYPE_GROUPS} groups and lone arguments"
        diagnostics.error(op.location, message)
    if op.dispatch is not None:
        _check_types(op, diagnostics)
        _check_inplace(op, diagnostics)
        _check_view(op, diagnostics)


def _check_types(op: Op, diagnostics: Diagnostics) -> None:
    for arg in op.args:
        if not _can_dispatch(arg.dtype):
            diagnostics.error(
                arg.location, f"an op with 'dispatch' cannot take an argument of type {arg.dtype}"
            )
    for output in op.outputs:
        if output.dtype.element is not Element.TENSOR:
            diagnostics.error(output.location, f"an op with 'dispatch' returns tensors, not {output.dtype}")
        elif output.dtype.container and len(op.outputs) > 1:
            diagnostics.error(output.location, "with 'dispatch', a tensor sequence must be the only output")


def _can_dispatch(dtype: DType) -> bool:
    return dtype.element in _SEQUENCE_ELEMENTS if dtype.container else dtype.element is not Element.ANY


def _is_required_tensor(arg: Argument) -> bool:
    return arg.dtype == TENSOR and not arg.is_optional


def _generates_a_body(op: Op) -> bool:
    assert op.dispatch is not None
    return len(op.dispatch.prefixes) + len(op.dispatch.unimplemented) < len(BACKENDS)


def _check_inplace(op: Op, diagnostics: Diagnostics) -> None:
    for output in op.outputs:
        if output.inplace is not None and _generates_a_body(op):
            arg = op.args[op.index_of(output.inplace)]
            if output.dtype != TENSOR or not _is_required_tensor(arg):
                message = "a generated body can only write in place from one tensor to a required tensor"
                diagnostics.error(output.location, message, Note(arg.location, "the argument is here"))


def _check_view(op: Op, diagnostics: Diagnostics) -> None:
    if op.is_view and _generates_a_body(op) and not (op.args and _is_required_tensor(op.args[0])):
        at = op.args[0].location if op.args else op.location
        diagnostics.error(at, "a view shares its first argument's storage, so that must be a required tensor")
