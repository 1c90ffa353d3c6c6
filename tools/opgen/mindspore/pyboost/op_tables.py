"""An op that is written against opgen/kernel.h: its author's two functions, and its OpTable."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from opgen.mindspore.aclnn_calls import AclnnCall
from opgen.mindspore.cpp_names import Scope
from opgen.mindspore.model import Argument, Backend, DType, Element, Op
from opgen.mindspore.pyboost.bodies import Body, Kind
from opgen.mindspore.pyboost.calls import Result, result_of, return_type
from opgen.mindspore.pyboost.definitions import Access, access_of, group_numbers

_PLAIN_TYPES = {
    Element.INT: "int64_t",
    Element.TYPE_ID: "int64_t",
    Element.FLOAT: "float",
    Element.BOOL: "bool",
    Element.STR: "std::string",
    Element.NUMBER: "opgen::Scalar",
}
_BY_VALUE = ("int64_t", "float", "bool", "opgen::DType", "opgen::Scalar")


class Parameter(NamedTuple):
    position: int  # Among the op's arguments, or among its outputs.
    name: str
    type: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}" if self.type in _BY_VALUE else f"const {self.type} &{self.name}"


class Functions(NamedTuple):
    """<Class>Infer and <Class>Kernel. Neither has the outputs that are written in place."""

    stem: str  # The class's name without a prefix, so that one source serves with any.
    infer_parameters: list[Parameter]
    infer_result: str
    has_infer: bool
    kernel_inputs: list[Parameter]
    kernel_outputs: list[Parameter]
    requires_kernel: bool
    returns_sequence: bool


class ArgumentRow(NamedTuple):
    name: str
    type: str
    casts: list[str]
    handler: str
    is_init: bool
    is_optional: bool
    is_written: bool
    access: Access
    dtype_group: int


class OutputRow(NamedTuple):
    name: str
    type: str
    overwrites: int


class Table(NamedTuple):
    op: Op  # As it is registered.
    module: str
    functions: Functions
    arguments: list[ArgumentRow]
    outputs: list[OutputRow]
    runs_kernel_on_cpu: bool
    aclnn: AclnnCall | None
    aclnn_is_body: bool


def lower_table(
    op: Op,
    stem: str,
    module: str,
    bodies: Mapping[Backend, Body],
    *,
    is_built_in: bool,
    launches_kernel: Kind,
    aclnn: AclnnCall | None,
) -> Table:
    """`launches_kernel` is the kind of CPU body that ends in the author's kernel."""
    written, groups = op.written_arguments(), group_numbers(op)
    cpu, ascend = bodies.get(Backend.CPU), bodies.get(Backend.ASCEND)
    runs_kernel_on_cpu = cpu is not None and cpu.kind is launches_kernel
    return Table(
        op=op,
        module=module,
        functions=_functions(op, stem, has_infer=not is_built_in, requires_kernel=runs_kernel_on_cpu),
        arguments=[
            ArgumentRow(
                name=arg.name,
                type="{Element::kDType}" if arg.is_dtype else _row_type(arg.dtype),
                casts=[*map(_row_type, arg.type_cast)],
                handler=arg.handler or "",
                is_init=arg.prim_init,
                is_optional=arg.is_optional,
                is_written=index in written,
                access=access_of(op, arg.name),
                dtype_group=groups.get(index, -1),
            )
            for index, arg in enumerate(op.args)
        ],
        outputs=[
            OutputRow(out.name, _row_type(out.dtype), op.index_of(out.inplace) if out.inplace else -1)
            for out in op.outputs
        ],
        runs_kernel_on_cpu=runs_kernel_on_cpu,
        aclnn=aclnn,
        aclnn_is_body=ascend is not None and ascend.kind is Kind.ACLNN,
    )


def _row_type(dtype: DType) -> str:
    element = "Int" if dtype.element is Element.TYPE_ID else dtype.element.capitalize()
    container = f", Container::k{dtype.container.capitalize()}" if dtype.container else ""
    return f"{{Element::k{element}{container}}}"


def _plain_type(arg: Argument, tensor: str) -> str:
    element, container = arg.dtype
    plain = tensor if element is Element.TENSOR else "opgen::DType" if arg.is_dtype else _PLAIN_TYPES[element]
    plain = f"std::vector<{plain}>" if container else plain
    return f"std::optional<{plain}>" if arg.is_optional else plain


def _functions(op: Op, stem: str, *, has_infer: bool, requires_kernel: bool) -> Functions:
    scope = Scope()
    args = [(index, scope.claim(arg.name), arg) for index, arg in enumerate(op.args)]
    written = op.written_arguments()
    result = result_of(op)
    returns_sequence = result is Result.SEQUENCE
    output_type = "std::vector<opgen::Output>" if returns_sequence else "opgen::Output"
    outputs = [
        Parameter(index, scope.claim(output.name), output_type)
        for index, output in enumerate(op.outputs)
        if returns_sequence or not output.inplace
    ]
    return Functions(
        stem=stem,
        infer_parameters=[Parameter(i, name, _plain_type(arg, "opgen::TensorSpec")) for i, name, arg in args],
        infer_result=return_type(result, "opgen::TensorSpec", len(outputs)),
        has_infer=has_infer,
        kernel_inputs=[
            Parameter(i, name, _plain_type(arg, "opgen::Output" if i in written else "opgen::Input"))
            for i, name, arg in args
        ],
        kernel_outputs=outputs,
        requires_kernel=requires_kernel,
        returns_sequence=returns_sequence,
    )
