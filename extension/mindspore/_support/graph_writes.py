"""The Python half of graph/writes.cc, whose note explains it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import mindspore as ms
from mindspore import ops

from . import native
from .arguments import Op
from .backwards import DIFFERENTIABLE_DTYPES, lost_write
from .internals import BACKEND_STAGE, FRONTEND_STAGE, bprop_getters, register_custom_pass, zeros_like


@functools.cache
def install_passes() -> None:
    frontend, backend = native.opgen.prepare_write_passes()
    for name, stage in ((frontend, FRONTEND_STAGE), (backend, BACKEND_STAGE)):
        if not register_custom_pass(name, native.LIBRARY, "all", stage):
            raise ImportError(f"MindSpore refused the graph pass that checks the writes of {native.PACKAGE}.")


class OpgenWritten(ops.Primitive):  # type: ignore[misc]
    __mindspore_signature__ = (
        ops.signature.make_sig("written", ops.signature.sig_rw.RW_WRITE),
        ops.signature.make_sig("source"),
        ops.signature.make_sig("refusal"),
    )

    def __init__(self, writer: str) -> None:
        super().__init__("OpgenWritten")
        self.add_prim_attr("writer", writer)
        self.add_prim_attr("side_effect_mem", True)


class OpgenRefused(ops.PrimitiveWithInfer):  # type: ignore[misc]
    def __init__(self, refusal: str) -> None:
        super().__init__("OpgenRefused")
        self.add_prim_attr("refusal", refusal)

    def infer_shape(self, like: Any, _gradient: Any) -> Any:
        return like

    def infer_dtype(self, like: Any, _gradient: Any) -> Any:
        return like


class OpgenIsCompiled(ops.PrimitiveWithInfer):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("OpgenIsCompiled")
        self.add_prim_attr("constexpr_prim", True)

    def __call__(self) -> bool:
        return False

    def __infer__(self) -> dict[str, Any]:
        return {"dtype": None, "shape": None, "value": True}


_is_compiled = OpgenIsCompiled()


def _bprop(written: Any, source: Any, refusal: str, _out: Any, dout: Any) -> Any:
    refused = OpgenRefused(refusal)
    return refused(written, dout), refused(source, dout), zeros_like(refusal)


bprop_getters.register("OpgenWritten")(lambda _primitive: _bprop)


def marker(op: Op) -> Callable[[tuple[Any, ...]], None]:
    """Gives what an op's function calls, with its arguments, after a write that autograd cannot follow."""
    marks = tuple(
        (index, lost_write(op, argument.name))
        for index, argument in enumerate(op.arguments)
        if argument.is_written
    )
    written, is_differentiable = OpgenWritten(op.class_name), op.is_differentiable

    def mark(arguments: tuple[Any, ...]) -> None:
        if _is_compiled():
            for index, refusal in marks:
                for tensor in _floats((arguments[index],)):
                    for source in _floats(arguments) if is_differentiable else (tensor,):
                        written(tensor, source, refusal)

    return mark


def _floats(arguments: Any) -> Any:
    found: tuple[Any, ...] = ()
    for argument in arguments:
        for item in argument if isinstance(argument, (tuple, list)) else (argument,):
            if isinstance(item, ms.Tensor) and item.dtype in DIFFERENTIABLE_DTYPES:
                found += (item,)
    return found
