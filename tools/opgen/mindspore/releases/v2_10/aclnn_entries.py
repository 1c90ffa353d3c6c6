"""The aclnn entry points that a package's ops have on the stand-ins for CANN. See host_ascend/."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from opgen.mindspore.model import Argument, Backend, Element, Op
from opgen.mindspore.pyboost.bodies import Kind, aclnn_kernel, kind_of, takes_cube_math_type
from opgen.mindspore.pyboost.release import Options

if TYPE_CHECKING:
    from opgen.rendering import Renderer

# The members of Kind in aclnn_entry.h.
_KINDS = {
    Element.TENSOR: "kTensor",
    Element.INT: "kInt",
    Element.TYPE_ID: "kInt",
    Element.FLOAT: "kFloat",
    Element.BOOL: "kBool",
    Element.STR: "kString",
    Element.NUMBER: "kScalar",
}
_SEQUENCE_KINDS = {
    Element.TENSOR: "kTensorList",
    Element.INT: "kIntArray",
    Element.TYPE_ID: "kIntArray",
    Element.FLOAT: "kFloatArray",
    Element.BOOL: "kBoolArray",
}


class Parameter(NamedTuple):
    kind: str | None  # None if aclnn has no such type. A launch then says so.
    is_optional: bool = False


class Entry(NamedTuple):
    kernel: str
    op: str
    parameters: list[Parameter]


def _parameter(arg: Argument) -> Parameter:
    kinds = _SEQUENCE_KINDS if arg.dtype.container else _KINDS
    return Parameter("kDataType" if arg.is_dtype else kinds.get(arg.dtype.element), arg.is_optional)


def _entries(op: Op, options: Options) -> Iterator[Entry]:
    kind = kind_of(op, Backend.ASCEND, calls_kernel_function=False)
    parameters = [*map(_parameter, op.args)]
    parameters += [
        Parameter("kTensorList" if out.dtype.container else "kTensor")
        for out in op.outputs
        if not out.inplace
    ]
    if kind is None or not all(parameter.kind for parameter in parameters):
        return
    cube = [Parameter("kInt8")] if takes_cube_math_type(op) else []
    yield Entry(aclnn_kernel(op, options), op.name, parameters + cube)
    # What a graph launches for a view or a customize function. See graph_launch.cc.
    in_graphs = Entry(f"aclnn{options.prefixed(op).class_name}", op.name, parameters)
    if kind is not Kind.ACLNN and (cube or in_graphs.kernel != aclnn_kernel(op, options)):
        yield in_graphs


def aclnn_entries(renderer: Renderer, ops: Sequence[Op], options: Options, library: str) -> str:
    """`library` is the soname of the one that has the ops' host kernels."""
    entries = [entry for op in ops for entry in _entries(op, options)]
    kernels = sorted({entry.kernel for entry in entries})
    return renderer.render("entries.cc.j2", kernels=kernels, entries=entries, library=library)
