"""Picks the C++ types, names and bodies of an op. Templates see these values, and hold the text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from opgen.mindspore.cpp_names import Scope
from opgen.mindspore.model import BACKENDS, TENSOR, Argument, DType, Op

# Their aclnn kernels take the precision mode of the cube unit as a last argument.
_CUBE_CLASSES = frozenset(("Bmm", "Baddbmm", "MatMulExt", "Mv"))
# The CPU fallback calls this op, so the op itself must never fall back.
_CAST_CLASS = "Cast"
DTYPE_HANDLER = "dtype_to_type_id"

# Every local of the templates, each member that they call unqualified, and the locals of LAUNCH_ACLNN.
_LOCALS = frozenset(
    (
        *("op", "outputs", "device_context", "stream_id", "given", "selection", "cast_op", "output"),
        *(
            "output_types",
            "storage_infos",
            "cube_math_type",
            "input_addresses",
            "output_addresses",
            "changed",
        ),
        *(
            "prim",
            "args",
            "converter",
            "run_info",
            "task",
            "stream",
            "same_dtype",
            "inputs",
            "values",
            "info",
        ),
        *("handle", "comm_handle", "results", "result", "get_op", "op_name", "set_outputs", "device_target"),
        *(
            "simu",
            "aclnn_name",
            "aclnn_profiler",
            "stream_ptr",
            "return_values",
            "ws_size",
            "executor_handle",
        ),
        *("release_function", "update_function", "work_ptr", "sync"),
    )
)


class _CppType(NamedTuple):
    boxed: str  # As `Call` takes it.
    unboxed: str | None  # As an aclnn kernel takes it, if that differs.
    converter: str


_SCALARS = {
    "tensor": _CppType("BaseTensorPtr", None, "Tensor"),
    "int": _CppType("Int64ImmPtr", "int64_t", "Int"),
    "TypeId": _CppType("Int64ImmPtr", "int64_t", "Int"),
    "float": _CppType("FP32ImmPtr", "float", "Float"),
    "bool": _CppType("BoolImmPtr", "bool", "Bool"),
    "str": _CppType("StringImmPtr", "std::string", "String"),
    "number": _CppType("ScalarPtr", None, "Scalar"),
}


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


@dataclass(slots=True)
class Call:
    """The interface of an op class, which the backends, bindings and gradient entries share."""

    name: str
    class_name: str
    parameters: list[Parameter]
    tensor_parameters: list[Parameter]
    declarations: str
    arguments: str
    result: str  # One of tensor, sequence and tuple.
    return_type: str
    output_indexes: range
    aliases: list[tuple[int, str]]  # An in-place output, and the parameter that it writes to.
    is_view: bool
    is_enabled: bool
    is_comm_op: bool
    dtype_groups: list[list[int]]


@dataclass(slots=True)
class Body:
    """How one backend implements `Call`."""

    backend: str
    device: str
    kind: str  # One of customize, view, aclnn and kernel.
    function: str  # What a customize, view or aclnn body calls.
    unboxed: list[Parameter]
    arguments: list[str]  # What the kernel gets for each parameter.
    trailing_arguments: str  # The same, each after a comma.
    tensors: list[str]  # What is prepared and allocated.
    takes_cube_math_type: bool
    can_fall_back: bool


def lower_call(op: Op) -> Call:
    assert op.dispatch is not None
    scope = Scope(_LOCALS)
    names = [scope.claim(arg.name) for arg in op.args]
    inplace = {output.inplace for output in op.outputs}
    parameters = [
        _parameter(arg, index, name, scope, arg.name in inplace)
        for index, (arg, name) in enumerate(zip(op.args, names, strict=True))
    ]
    if len(op.outputs) > 1:
        result, return_type = "tuple", f"std::tuple<{', '.join(['BaseTensorPtr'] * len(op.outputs))}>"
    elif op.outputs[0].dtype == TENSOR:
        result, return_type = "tensor", "BaseTensorPtr"
    else:
        result, return_type = "sequence", "std::vector<BaseTensorPtr>"
    return Call(
        name=op.name,
        class_name=op.class_name,
        parameters=parameters,
        tensor_parameters=[p for p in parameters if p.holds_tensors],
        declarations=", ".join([f"const {p.type} &{p.name}" for p in parameters]),
        arguments=", ".join(names),
        result=result,
        return_type=return_type,
        output_indexes=range(len(op.outputs)),
        aliases=[(i, names[op.index_of(out.inplace)]) for i, out in enumerate(op.outputs) if out.inplace],
        is_view=op.is_view,
        is_enabled=op.dispatch.enabled,
        is_comm_op=op.dispatch.is_comm_op,
        dtype_groups=[[*map(op.index_of, group)] for group in op.signature.dtype_groups]
        if op.signature
        else [],
    )


def _parameter(arg: Argument, index: int, name: str, scope: Scope, is_inplace: bool) -> Parameter:
    element, container = arg.dtype
    boxed, unboxed_type, converter = _SCALARS[element]
    is_optional = arg.is_optional
    optional = "Optional" if is_optional else ""
    is_type_id = arg.handler == DTYPE_HANDLER and converter == "Int" and not container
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
        holds_tensors=element == "tensor",
        unboxed_type=unboxed_type,
        unboxed=scope.claim(f"{name}_{'vector' if container else 'value'}") if unboxed_type else name,
        ready=scope.claim(f"{name}_ready") if element == "tensor" else name,
        python_converter=python_converter,
        value_converter=f"To{converter}{optional}",
    )


def lower_body(op: Op, call: Call, backend: str, aclnn: Mapping[str, str]) -> Body | None:
    """None if the op is marked as having no implementation there."""
    assert op.dispatch is not None
    if backend in op.dispatch.unimplemented:
        return None
    unboxed: list[Parameter] = []
    if prefix := op.dispatch.prefix(backend):
        kind, function = "customize", f"{prefix}Customize"
    elif op.is_view:
        kind, function = "view", f"{op.class_name}Calc"
    elif backend == "ascend":
        kind, function = "aclnn", aclnn.get(op.class_name, f"aclnn{op.class_name}")
        unboxed = [p for p in call.parameters if p.unboxed_type]
    else:
        kind, function = "kernel", ""
        unboxed = [p for p in call.tensor_parameters if p.is_sequence]
    arguments = [p.name for p in call.parameters]
    for parameter in unboxed:
        arguments[parameter.index] = parameter.unboxed
    prepared = [p for p in call.tensor_parameters if not (kind == "view" and p.is_sequence)]
    return Body(
        backend=backend,
        device=BACKENDS[backend],
        kind=kind,
        function=function,
        unboxed=unboxed,
        arguments=arguments,
        trailing_arguments="".join([f", {argument}" for argument in arguments]),
        tensors=[arguments[p.index] for p in prepared],
        takes_cube_math_type=op.class_name in _CUBE_CLASSES,
        can_fall_back=op.class_name != _CAST_CLASS,
    )


class DefinedArgument(NamedTuple):
    name: str
    dtype: str
    is_init_arg: str
    handler: str
    casts: str
    is_optional: str


class Definition(NamedTuple):
    """The fields of an OpDef, as C++ values."""

    name: str
    class_name: str
    classes: list[str]  # A view op has a twin.
    args: list[DefinedArgument]
    outputs: list[tuple[str, str, int]]  # A name, a dtype, and the in-place argument or -1.
    signatures: list[tuple[str, str, str]]  # A name, its access and its dtype group.
    indexes: list[tuple[str, int]]
    is_enabled: str
    is_view: str


def lower_definition(op: Op) -> Definition:
    return Definition(
        name=op.name,
        class_name=op.class_name,
        classes=[op.class_name, f"{op.class_name}View"] if op.is_view else [op.class_name],
        args=[
            DefinedArgument(
                name=arg.name,
                dtype=_op_dtype(arg.dtype),
                is_init_arg=_bool(arg.prim_init),
                handler=arg.handler or "",
                casts=", ".join(map(_op_dtype, arg.type_cast)),
                is_optional=_bool(arg.is_optional),
            )
            for arg in op.args
        ],
        outputs=[
            (o.name, _op_dtype(o.dtype), op.index_of(o.inplace) if o.inplace else -1) for o in op.outputs
        ],
        signatures=_signatures(op),
        indexes=[(arg.name, index) for index, arg in enumerate(op.args)],
        is_enabled=_bool(op.dispatch is not None and op.dispatch.enabled),
        is_view=_bool(op.is_view),
    )


def _bool(value: bool) -> str:
    return "true" if value else "false"


def _op_dtype(dtype: DType) -> str:
    element = "INT" if dtype.element == "TypeId" else dtype.element.upper()
    return f"DT_{dtype.container.upper()}_{element}" if dtype.container else f"DT_{element}"


def _signatures(op: Op) -> list[tuple[str, str, str]]:
    if op.signature is None:
        return []
    access = {
        **dict.fromkeys(op.signature.ref, "kRWRef"),
        **dict.fromkeys(op.signature.read, "kRWRead"),
        **dict.fromkeys(op.signature.write, "kRWWrite"),
    }
    groups = {index: f"kDType{n or ''}" for n, group in enumerate(op.dtype_groups()) for index in group}
    return [
        (arg.name, access.get(arg.name, "kRWDefault"), groups.get(index, "kDTypeEmptyDefaultValue"))
        for index, arg in enumerate(op.args)
        if not arg.prim_init
    ]
