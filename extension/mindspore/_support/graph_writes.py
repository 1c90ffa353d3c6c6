"""Keeps MindSpore's compiler from losing a write, or the gradient of one, in silence.

The pass of graph/writes.cc shows each graph to write_rules.py.

Note on marks. The compiler differentiates a write only if the written tensor is the op's one output. After
any other, the op's function adds an OpgenWritten, which is such an op and does nothing. Its gradient is an
OpgenRefused, which is optimised away unless it is needed. The pass raises if it finds one, and removes the
OpgenWritten.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import mindspore as ms
from mindspore import ops

from . import bytecode, native
from .arguments import Op
from .backwards import DIFFERENTIABLE_DTYPES, lost_write
from .dataflow import Dataflow
from .internals import (
    after_bytecode_calls,
    bprop_getters,
    observe_graph_calls,
    register_custom_pass,
    zeros_like,
)
from .precautions import Precautions
from .write_rules import IS_CONSTANT, Refusal, check_writes, is_written_but
from .written_arguments import WrittenArguments

_writers: dict[str, Op] = {}  # By their class names.
_arguments = WrittenArguments()
_precautions = Precautions()
_dropped = bytecode.DroppedWrites()


def watch(op: Op) -> None:
    """Has each graph that calls the op checked, before it first runs."""
    if not _writers:
        if not register_custom_pass(native.opgen.watch_writes(_meet, _judge), native.LIBRARY, "all"):
            raise ImportError(f"MindSpore refused the graph pass that checks the writes of {native.PACKAGE}.")
        observe_graph_calls(_arguments.observe)
        after_bytecode_calls(_dropped.check)
        _precautions.install()
    _writers[op.class_name] = op


def check_eager_write(op: Op, is_traced: bool) -> None:
    if is_traced:
        raise RuntimeError(
            f"For '{op.name}', capture_mode=\"trace\" would drop or repeat a write in place. "
            'Use capture_mode="ast" or "bytecode".'
        )
    if bytecode.frames_below(sys._getframe()) is not None:
        raise RuntimeError(bytecode.refusal(op.name))


def _meet(class_name: str, position: int, is_constant: bool, has_node: bool) -> tuple[bool, str]:
    """The compiler first infers a write. Gives whether it must start again, and a refusal or nothing.

    It has no node while it reads bytecode, where it infers each call once.
    """
    op = _writers[class_name]
    is_first = not any(argument.is_written for argument in op.arguments[:position])
    if is_first and not has_node and bytecode.frames_below(sys._getframe()) is not None:
        _dropped.note_read(op.name)
    if _precautions.starts_again(is_constant):
        return True, ""
    return False, f"{is_written_but(op, position)} {IS_CONSTANT}." if is_constant else ""


def _judge(rows: list[tuple[Any, ...]], weights: dict[int, object]) -> Refusal | None:
    flow = Dataflow(rows)
    writes = {
        index: _writers[node.name].name for index, node in enumerate(flow.nodes) if node.name in _writers
    }
    _dropped.note_compiled(writes.values())
    depth = bytecode.frames_below(sys._getframe().f_back)
    if depth or (depth == 0 and ms.get_context("device_target") != "CPU"):
        return Refusal(bytecode.refusal(writes[min(writes)]), min(writes))
    try:
        _arguments.just_compiled = check_writes(flow, _writers, weights)
    except Refusal as refusal:
        return refusal
    return None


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


def marker(op: Op) -> Callable[[Any, tuple[Any, ...]], None]:
    """Gives what an op's function calls after a write that autograd cannot follow.

    That takes the op's result, only so that the compiler infers the op first, and then its arguments.
    """
    marks = tuple(
        (index, lost_write(op, argument.name))
        for index, argument in enumerate(op.arguments)
        if argument.is_written
    )
    written, is_differentiable = OpgenWritten(op.class_name), op.is_differentiable

    def mark(_result: Any, arguments: tuple[Any, ...]) -> None:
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
