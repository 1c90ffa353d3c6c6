"""Picks the C++ types and names of an op with `dispatch`: for its author's functions, and for its classes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from opgen.mindspore.cpp_names import Scope
from opgen.mindspore.model import BACKENDS, Argument, Op
from opgen.mindspore.v2_10.definition import written_arguments

# Their aclnn kernels take the precision mode of the cube unit as a last argument.
_CUBE_CLASSES = frozenset(("Bmm", "Baddbmm", "MatMulExt", "Mv"))

# The locals of the templates and of LAUNCH_ACLNN, and the members that templates call unqualified.
_LOCALS = (
    *("op", "outputs", "result", "device_context", "stream_id", "input_addresses", "output_addresses"),
    *("get_op", "set_outputs", "simu", "aclnn_name", "aclnn_profiler", "stream_ptr", "return_values"),
    *("ws_size", "executor_handle", "release_function", "update_function", "work_ptr", "sync"),
)


class _Types(NamedTuple):
    boxed: str  # As `Call` takes it.
    unboxed: str  # As aclnn and view functions take it.
    plain: str  # As the author's functions take it.


_TYPES = {
    "tensor": _Types("tensor::TensorPtr", "tensor::TensorPtr", "opgen::Input"),
    "int": _Types("Int64ImmPtr", "int64_t", "int64_t"),
    "TypeId": _Types("Int64ImmPtr", "int64_t", "int64_t"),
    "float": _Types("FP32ImmPtr", "float", "float"),
    "bool": _Types("BoolImmPtr", "bool", "bool"),
    "str": _Types("StringImmPtr", "std::string", "std::string"),
    "number": _Types("ScalarPtr", "ScalarPtr", "opgen::Scalar"),
}
_DTYPE = _Types("Int64ImmPtr", "TypeId", "opgen::DType")
_BY_VALUE = ("int64_t", "float", "bool", "opgen::DType", "opgen::Scalar")


class Parameter(NamedTuple):
    position: int  # Among the op's arguments, or among its outputs.
    name: str
    type: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}" if self.type in _BY_VALUE else f"const {self.type} &{self.name}"


@dataclass(frozen=True, slots=True)
class AuthorFunctions:
    """<Class>Infer and <Class>Kernel. Neither has the outputs that are written in place."""

    infer_parameters: list[Parameter]
    infer_result: str
    has_kernel: bool
    kernel_inputs: list[Parameter]
    kernel_outputs: list[Parameter]
    returns_sequence: bool
    written: list[int]


@dataclass(frozen=True, slots=True)
class Unboxed:
    """A parameter of `Call`, and the local that holds its plain value."""

    parameter: str
    name: str
    type: str
    declared_type: str
    is_converted: bool
    holds_tensors: bool


@dataclass(frozen=True, slots=True)
class Call:
    """The interface of an op's PyBoost classes."""

    parameters: list[Parameter]
    unboxed: list[Unboxed]
    result: str  # One of tensor, sequence and tuple.
    return_type: str
    overwritten: list[str | None]  # For each output, the parameter that it is written to.


@dataclass(frozen=True, slots=True)
class Body:
    """How one backend implements `Call`."""

    device: str
    kind: str  # One of customize, view, aclnn, kernel_mod (GPU) and kernel_function (CPU).
    function: str  # What a customize, view or aclnn body calls.
    takes_op: bool  # Whether a customize function takes the op and fills its outputs, or returns the result.
    takes_cube_math_type: bool


def _types(arg: Argument) -> _Types:
    is_dtype = arg.handler == "dtype_to_type_id" and str(arg.dtype) in ("int", "TypeId")
    return _DTYPE if is_dtype else _TYPES[arg.dtype.element]


def _optional(arg: Argument, type: str) -> str:
    return f"std::optional<{type}>" if arg.is_optional else type


def _sequence(arg: Argument, element: str) -> str:
    return f"std::vector<{element}>" if arg.dtype.container else element


def _result(op: Op, element: str, count: int) -> str:
    if op.outputs[0].dtype.container:
        return f"std::vector<{element}>"
    return {0: "void", 1: element}.get(count, f"std::tuple<{', '.join([element] * count)}>")


def lower_author_functions(op: Op) -> AuthorFunctions:
    scope = Scope()
    names = [scope.claim(arg.name) for arg in op.args]
    written = written_arguments(op)

    def parameter(index: int, tensor: str) -> Parameter:
        arg = op.args[index]
        element = tensor if arg.dtype.element == "tensor" else _types(arg).plain
        return Parameter(index, names[index], _optional(arg, _sequence(arg, element)))

    returns_sequence = op.outputs[0].dtype.container is not None
    output_type = "std::vector<opgen::Output>" if returns_sequence else "opgen::Output"
    outputs = [
        Parameter(index, scope.claim(output.name), output_type)
        for index, output in enumerate(op.outputs)
        if returns_sequence or not output.inplace
    ]
    indexes = range(len(op.args))
    return AuthorFunctions(
        infer_parameters=[parameter(i, "opgen::TensorSpec") for i in indexes],
        infer_result=_result(op, "opgen::TensorSpec", len(outputs)),
        has_kernel=body_kind(op, "cpu") == "kernel_function",
        kernel_inputs=[parameter(i, "opgen::Output" if i in written else "opgen::Input") for i in indexes],
        kernel_outputs=outputs,
        returns_sequence=returns_sequence,
        written=written,
    )


def lower_call(op: Op) -> Call:
    scope = Scope(_LOCALS)
    names = [scope.claim(arg.name) for arg in op.args]
    parameters, unboxed = [], []
    for index, (arg, name) in enumerate(zip(op.args, names, strict=True)):
        boxed = "ValueTuplePtr" if arg.dtype.container else _types(arg).boxed
        plain = _sequence(arg, _types(arg).unboxed)
        parameters.append(Parameter(index, name, _optional(arg, boxed)))
        unboxed.append(
            Unboxed(
                parameter=name,
                name=name if plain == boxed else scope.claim(f"{name}_value"),
                type=plain,
                declared_type=plain if arg.dtype.container else _optional(arg, plain),
                is_converted=plain != boxed,
                holds_tensors=arg.dtype.element == "tensor",
            )
        )
    return Call(
        parameters=parameters,
        unboxed=unboxed,
        result="sequence" if op.outputs[0].dtype.container else "tuple" if op.outputs[1:] else "tensor",
        return_type=_result(op, "tensor::TensorPtr", len(op.outputs)),
        overwritten=[names[op.index_of(output.inplace)] if output.inplace else None for output in op.outputs],
    )


def body_kind(op: Op, backend: str) -> str | None:
    """None if the op has no implementation there."""
    if op.dispatch is None or backend in op.dispatch.unimplemented:
        return None
    if op.dispatch.prefix(backend):
        return "customize"
    if op.is_view:
        return "view"
    return {"ascend": "aclnn", "gpu": "kernel_mod", "cpu": "kernel_function"}[backend]


def lower_bodies(op: Op, aclnn: Mapping[str, str]) -> dict[str, Body]:
    """By backend, for those that implement the op."""
    assert op.dispatch is not None
    bodies = {}
    for backend, device in BACKENDS.items():
        if kind := body_kind(op, backend):
            functions = {
                "customize": f"{op.dispatch.prefix(backend)}Customize",
                "view": f"{op.class_name}BasicTypeCalc",
                "aclnn": aclnn.get(op.class_name, f"aclnn{op.class_name}"),
            }
            takes_op = backend != "ascend" or op.dispatch.is_comm_op
            bodies[backend] = Body(
                device, kind, functions.get(kind, ""), takes_op, op.class_name in _CUBE_CLASSES
            )
    return bodies
