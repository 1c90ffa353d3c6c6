"""What calling a primitive does outside a compiled graph."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mindspore.ops import Primitive

from . import eager_gradients, graph_writes
from .arguments import Op
from .internals import jit_context, records_gradients
from .native import hand_written_module, opgen


def generated(op: Op) -> Callable[..., Any]:
    """For an op with `dispatch`. The result takes the primitive, and then every argument."""
    native = opgen.bind(op.name)
    writes = any(argument.is_written for argument in op.arguments)
    if writes:
        graph_writes.watch(op)
    call_and_record = eager_gradients.recorder(op)
    always_convert = any(argument.has_own_handler and not argument.is_init for argument in op.arguments)

    def run(primitive: Primitive, *values: Any) -> Any:
        tracer = jit_context()
        if writes:
            graph_writes.check_eager_write(op, is_traced=bool(tracer))
        if not (always_convert or tracer or records_gradients()):
            result = native(*values)
            if result is not NotImplemented:
                return result
        if tracer and tracer.compiled:
            return tracer.default_output()
        converted = op.convert(values)
        result = call_and_record(native, converted) if records_gradients() else native(*converted)
        return tracer.run_op(primitive, result, *converted) if tracer else result

    return run


def hand_bound(op: Op) -> Callable[..., Any]:
    """For an op without `dispatch`: calls the author's binding, or else a registered graph kernel."""
    binding = getattr(hand_written_module(), op.name, None)
    call_and_record = eager_gradients.recorder(op)

    def run(primitive: Primitive, *values: Any) -> Any:
        pairs = zip(op.arguments, values, strict=True)
        handled = [value if argument.is_init else op.handle(argument, value) for argument, value in pairs]
        if binding is None:
            return Primitive.__call__(primitive, *handled)
        return call_and_record(binding, handled) if records_gradients() else binding(*handled)

    return run
