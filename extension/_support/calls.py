"""What calling a primitive does outside a compiled graph."""

from __future__ import annotations

import functools
import importlib.machinery
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from mindspore.graph.api import _pynative_executor
from mindspore.graph.jit_context import jit_context
from mindspore.ops import Primitive

from . import ascend, gradients
from .arguments import Op

_LIBRARY = str(ascend.library_in(Path(__file__).parent.parent))


def _load(name: str) -> ModuleType:
    """One library holds two modules: ours, and that of the author's PYBIND11_MODULE if there is one."""
    loader = importlib.machinery.ExtensionFileLoader(f"{gradients.PACKAGE}.{name}", _LIBRARY)
    module = loader.create_module(importlib.machinery.ModuleSpec(loader.name, loader, origin=_LIBRARY))
    loader.exec_module(module)
    return module


_opgen = _load("_opgen")  # Loading it registers the OpDefs.


@functools.cache
def _hand_written_module() -> ModuleType | None:
    return _load("_native") if _opgen.has_hand_written_module() else None


def generated(op: Op) -> Callable[..., Any]:
    """For an op with `dispatch`. The result takes the primitive, and then every argument."""
    native = _opgen.bind(op.name)
    records_gradients = _pynative_executor._executor.requires_grad
    call_and_record = gradients.recorder(op)
    always_convert = any(argument.has_own_handler and not argument.is_init for argument in op.arguments)

    def run(primitive: Primitive, *values: Any) -> Any:
        tracer = jit_context()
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
    binding = getattr(_hand_written_module(), op.name, None)
    call_and_record = gradients.recorder(op)

    def run(primitive: Primitive, *values: Any) -> Any:
        pairs = zip(op.arguments, values, strict=True)
        handled = [value if argument.is_init else op.handle(argument, value) for argument, value in pairs]
        if binding is None:
            return Primitive.__call__(primitive, *handled)
        return call_and_record(binding, handled) if _pynative_executor.requires_grad() else binding(*handled)

    return run
