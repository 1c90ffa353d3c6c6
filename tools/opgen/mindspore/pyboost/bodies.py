"""How each backend implements `Call`."""

from __future__ import annotations

from dataclasses import dataclass

from opgen.mindspore.aclnn_calls import AclnnCall, Passed, takes_cube_math_type
from opgen.mindspore.model import BACKENDS, Backend, Op, Word
from opgen.mindspore.pyboost.calls import Call, Parameter
from opgen.mindspore.pyboost.launches import Spelled, aclnn_call, spell
from opgen.mindspore.pyboost.release import Options, Release


class Kind(Word):
    CUSTOMIZE = "customize"  # Calls a hand-written function.
    VIEW = "view"
    ACLNN = "aclnn"
    KERNEL = "kernel"  # Launches what is registered with the framework under the class's name.
    KERNEL_FUNCTION = "kernel_function"  # Calls the author's <Class>Kernel.


@dataclass(slots=True)
class Body:
    backend: Backend
    device: str
    device_key: str
    kind: Kind
    function: str  # What a customize, view or aclnn body calls.
    takes_op: bool  # Whether a customize function takes the op and fills its outputs, or returns the result.
    unboxed: list[Parameter]
    arguments: list[str]  # What the kernel gets for each parameter.
    trailing_arguments: str  # The same, or what a stated aclnn call needs, each after a comma.
    tensors: list[str]  # What is prepared and allocated.
    takes_cube_math_type: bool
    aclnn: AclnnCall | None
    # The rest is for an aclnn call that is stated. See `Spelled`.
    locals: list[tuple[str, Passed]]
    nullable: list[str]
    launched: list[str]
    tells_own_call: (
        bool  # The embedded runtime runs the author's kernel function, which takes the op's own arguments.
    )


def kind_of(op: Op, backend: Backend, calls_kernel_function: bool) -> Kind | None:
    """None if the op has no implementation there."""
    if op.dispatch is None or backend in op.dispatch.unimplemented:
        return None
    if op.dispatch.prefix(backend):
        return Kind.CUSTOMIZE
    if op.is_view:
        return Kind.VIEW
    if backend is Backend.ASCEND:
        return Kind.ACLNN
    return Kind.KERNEL_FUNCTION if backend is Backend.CPU and calls_kernel_function else Kind.KERNEL


def lower_body(op: Op, call: Call, backend: Backend, release: Release, options: Options) -> Body | None:
    """`op` is as its YAML has it, so that a prefix changes the name of no kernel."""
    kind = kind_of(op, backend, release.cpu_calls_kernel_function and op.name not in options.replaces)
    if kind is None:
        return None
    assert op.dispatch is not None
    has_table = bool(options.module or release.default_module)
    function, aclnn, spelled = "", None, Spelled([], [], [])
    unboxed = [p for p in call.parameters if p.unboxed_type]
    if kind is Kind.CUSTOMIZE:
        function, unboxed = f"{op.dispatch.prefix(backend)}Customize", []
    elif kind is Kind.VIEW:
        function, unboxed = (
            call.class_name + release.view_suffix,
            unboxed if release.views_take_plain_values else [],
        )
    elif kind is Kind.ACLNN:
        aclnn = aclnn_call(op, options, has_table)
        function = aclnn.kernel
        if aclnn.is_stated:
            spelled, unboxed = (
                spell(aclnn, call, release.tensor_type),
                [p for p in unboxed if p.holds_tensors],
            )
    else:
        unboxed = [p for p in unboxed if p.holds_tensors and kind is Kind.KERNEL]
    arguments = [p.name for p in call.parameters]
    for parameter in unboxed:
        arguments[parameter.index] = parameter.unboxed
    prepared = [p for p in call.tensor_parameters if not (kind is Kind.VIEW and p.is_sequence)]
    tells_own_call = bool(spelled.launched) and has_table and not release.cpu_calls_kernel_function
    captured = arguments
    if spelled.launched:
        captured = [arguments[p.index] for p in prepared] + [name for name, _ in spelled.locals]
        captured += [p.name for p in call.parameters if tells_own_call and p.name not in captured]
    device = BACKENDS[backend]
    return Body(
        backend=backend,
        device=device,
        device_key=release.device_key.format(device),
        kind=kind,
        function=function,
        takes_op=backend is not Backend.ASCEND or release.ascend_customize_takes_op or call.is_comm_op,
        unboxed=unboxed,
        arguments=arguments,
        trailing_arguments="".join([f", {argument}" for argument in captured]),
        tensors=[arguments[p.index] for p in prepared],
        takes_cube_math_type=takes_cube_math_type(op),
        aclnn=aclnn,
        locals=spelled.locals,
        nullable=spelled.nullable,
        launched=spelled.launched,
        tells_own_call=tells_own_call,
    )
