"""The interface of an op class: the C++ types and names of `Call`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from opgen.mindspore.cpp_names import Scope
from opgen.mindspore.model import TENSOR, Argument, Element, Op, Word
from opgen.mindspore.pyboost.release import Release

# Every local of the common templates, each member that they call unqualified, and the locals of LAUNCH_ACLNN.
_LOCALS = frozenset(
    """
    op outputs device_context stream_id given fallback results cube_math_type input_addresses output_addresses
    get_op op_name set_outputs simu aclnn_name aclnn_profiler stream_ptr return_values ws_size executor_handle
    release_function update_function work_ptr sync
    """.split()  # noqa: SIM905
)


class _CppType(NamedTuple):
    boxed: str  # As `Call` takes it.
    unboxed: str | None  # As an aclnn kernel takes it, if that differs.
    converter: str


_SCALARS = {
    Element.INT: _CppType("Int64ImmPtr", "int64_t", "Int"),
    Element.TYPE_ID: _CppType("Int64ImmPtr", "int64_t", "Int"),
    Element.FLOAT: _CppType("FP32ImmPtr", "float", "Float"),
    Element.BOOL: _CppType("BoolImmPtr", "bool", "Bool"),
    Element.STR: _CppType("StringImmPtr", "std::string", "String"),
    Element.NUMBER: _CppType("ScalarPtr", None, "Scalar"),
}


class Result(Word):
    TENSOR = "tensor"
    SEQUENCE = "sequence"
    TUPLE = "tuple"


@dataclass(slots=True)
class Parameter:
    """One parameter of `Call`."""

    index: int
    name: str
    type: str
    is_optional: bool
    is_sequence: bool
    is_type_id: bool
    is_inplace: bool
    holds_tensors: bool
    unboxed_type: str | None  # Of an element, for a sequence.
    unboxed: str  # The local that holds the unboxed value.
    ready: str  # The local that holds it after a cast, or once its tensors are resolved.
    python_converter: str
    value_converter: str

    @property
    def is_foreign_to_aclnn(self) -> bool:
        """Whether MindSpore cannot convert `unboxed` for aclnn. Only for a parameter that has one."""
        return self.unboxed_type == "bool" if self.is_sequence else self.is_optional

    @property
    def plain_type(self) -> str:
        """The type of `unboxed`. An absent sequence is an empty one."""
        if self.unboxed_type is None:
            return self.type
        if self.is_sequence:
            return f"std::vector<{self.unboxed_type}>"
        value = "TypeId" if self.is_type_id else self.unboxed_type
        return f"std::optional<{value}>" if self.is_optional else value


@dataclass(slots=True)
class Call:
    """What the backends, bindings and gradient entries share."""

    name: str
    class_name: str
    parameters: list[Parameter]
    tensor_parameters: list[Parameter]
    declarations: str
    arguments: str
    result: Result
    return_type: str
    output_indexes: range
    fresh_outputs: list[int]
    aliases: list[tuple[int, str]]  # An in-place output, and the parameter that it writes to.
    is_view: bool
    is_enabled: bool
    is_comm_op: bool
    dtype_groups: list[list[int]]


def result_of(op: Op) -> Result:
    if len(op.outputs) > 1:
        return Result.TUPLE
    return Result.TENSOR if op.outputs[0].dtype == TENSOR else Result.SEQUENCE


def return_type(result: Result, element: str, count: int) -> str:
    if result is Result.SEQUENCE:
        return f"std::vector<{element}>"
    return f"std::tuple<{', '.join([element] * count)}>" if count > 1 else element if count else "void"


def lower_call(op: Op, release: Release) -> Call:
    assert op.dispatch is not None
    scope = Scope(_LOCALS | release.reserved_names)
    names = [scope.claim(arg.name) for arg in op.args]
    inplace = {output.inplace for output in op.outputs}
    tensor = _CppType(release.tensor_type, None, "Tensor")
    parameters = [
        _parameter(arg, index, name, tensor, scope, arg.name in inplace)
        for index, (arg, name) in enumerate(zip(op.args, names, strict=True))
    ]
    result = result_of(op)
    groups = op.signature.dtype_groups if op.signature else ()
    return Call(
        name=op.name,
        class_name=op.class_name,
        parameters=parameters,
        tensor_parameters=[p for p in parameters if p.holds_tensors],
        declarations=", ".join([f"const {p.type} &{p.name}" for p in parameters]),
        arguments=", ".join(names),
        result=result,
        return_type=return_type(result, release.tensor_type, len(op.outputs)),
        output_indexes=range(len(op.outputs)),
        fresh_outputs=[i for i, out in enumerate(op.outputs) if not out.inplace],
        aliases=[(i, names[op.index_of(out.inplace)]) for i, out in enumerate(op.outputs) if out.inplace],
        is_view=op.is_view,
        is_enabled=op.dispatch.enabled,
        is_comm_op=op.dispatch.is_comm_op,
        dtype_groups=[[*map(op.index_of, group)] for group in groups],
    )


def _parameter(
    arg: Argument, index: int, name: str, tensor: _CppType, scope: Scope, is_inplace: bool
) -> Parameter:
    element, container = arg.dtype
    holds_tensors = element is Element.TENSOR
    boxed, unboxed_type, converter = tensor if holds_tensors else _SCALARS[element]
    is_optional, is_type_id = arg.is_optional, arg.is_dtype
    optional = "Optional" if is_optional else ""
    if container:
        boxed, unboxed_type = "ValueTuplePtr", unboxed_type or boxed
        python_converter = f"To{converter}List{optional}<py::{container}>"
        converter = "ValueTuple"
    else:
        python_converter = f"To{'Dtype' if is_type_id else converter}{optional}"
    return Parameter(
        index=index,
        name=name,
        type=f"std::optional<{boxed}>" if is_optional else boxed,
        is_optional=is_optional,
        is_sequence=container is not None,
        is_type_id=is_type_id,
        is_inplace=is_inplace,
        holds_tensors=holds_tensors,
        unboxed_type=unboxed_type,
        unboxed=scope.claim(f"{name}_{'vector' if container else 'value'}") if unboxed_type else name,
        ready=scope.claim(f"{name}_ready") if holds_tensors else name,
        python_converter=python_converter,
        value_converter=f"To{converter}{optional}",
    )
