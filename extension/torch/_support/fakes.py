"""An op's fake kernel, which is its infer function run on symbolic sizes. trace.cc is the other half."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from . import native
from .declarations import Declaration
from .nesting import tensors_in

_MOST_RUNS = 64


class _AtMost(NamedTuple):
    limit: Any


class _Run:
    """One run of infer. A comparison becomes a guard of the graph, as does a size that is pinned.

    A size that depends on the data can have no guard. Comparisons of those are answered from `choices`, and
    beyond their end by adding one.
    """

    def __init__(self, op: Declaration, choices: list[bool]) -> None:
        self.op = op
        self.choices = choices
        self.open: dict[str, Any] = {}  # Those comparisons, in the order of `choices`.
        self.terms: list[Any] = []
        self.outputs: list[tuple[torch.dtype, list[Any]]] = []
        self.raised: BaseException | None = None
        self.text = ctypes.create_string_buffer(0)

    def infer(self, arguments: Sequence[Any]) -> Exception | None:
        """Gives the error with which infer refuses the arguments, if it does."""
        words = self.words(arguments)
        array = (ctypes.c_int64 * len(words))(*words)
        error = native.library.OpgenTrace(self.op.name.encode(), array, native.Callback(self.answer))
        if self.raised:
            raise self.raised
        return native.retyped(RuntimeError(error.decode(errors="replace"))) if error else None

    def words(self, value: Any) -> list[int]:
        if value is None:
            return [ord("N")]
        if isinstance(value, torch.Tensor):
            words = [ord("T"), native.index_of(value.dtype, self.op.name), value.dim()]
            for size in value.shape:
                words += [False, size] if isinstance(size, int) else [True, self.term(size)]
            return words
        if isinstance(value, (tuple, list)):
            return [ord("("), len(value), *(word for item in value for word in self.words(item))]
        if isinstance(value, str):
            return [ord("s"), len(value.encode()), *value.encode()]
        if isinstance(value, (float, torch.SymFloat)):
            return [ord("f"), native.bits_of(float(value))]
        return [ord("b"), bool(value)] if isinstance(value, (bool, torch.SymBool)) else [ord("i"), int(value)]

    def answer(self, verb: bytes, *words: Any) -> bool:
        is_left_term, left, is_right_term, right, result = words
        left, right = (
            self.terms[left] if is_left_term else left,
            self.terms[right] if is_right_term else right,
        )
        try:
            if verb not in (b"add_extent", b"describe") and _AtMost in (type(left), type(right)):
                raise ValueError(f"For '{self.op.name}', infer can only give an AtMost, and not use it.")
            result[0] = getattr(self, verb.decode())(left, right) or 0
        except BaseException as error:  # No exception can pass through C.
            self.raised = error
        return self.raised is None

    def term(self, value: Any) -> int:
        self.terms.append(value)
        return len(self.terms) - 1

    def holds(self, condition: Any) -> bool:
        from torch.fx.experimental.symbolic_shapes import guard_or_false, guard_or_true  # Slow to import.

        if guard_or_false(condition):
            return True
        if not guard_or_true(condition):
            return False
        self.open.setdefault(str(condition), condition)
        index = list(self.open).index(str(condition))
        self.choices += [True] * (index == len(self.choices))
        return self.choices[index]

    def quotient(self, left: Any, right: Any) -> Any:
        """C++ rounds towards zero, and Python down."""
        signs = [-1 if self.holds(value < 0) else 1 for value in (left, right)]
        return (left * signs[0]) // (right * signs[1]) * (signs[0] * signs[1])

    def add(self, left: Any, right: Any) -> int:
        return self.term(left + right)

    def subtract(self, left: Any, right: Any) -> int:
        return self.term(left - right)

    def multiply(self, left: Any, right: Any) -> int:
        return self.term(left * right)

    def divide(self, left: Any, right: Any) -> int:
        return self.term(self.quotient(left, right))

    def remainder(self, left: Any, right: Any) -> int:
        sign = -1 if self.holds(left < 0) else 1
        return self.term((left * sign) % (-right if self.holds(right < 0) else right) * sign)

    def at_most(self, limit: Any, _: Any) -> int:
        return self.term(_AtMost(limit))

    def is_equal(self, left: Any, right: Any) -> bool:
        return self.holds(left == right)

    def is_less(self, left: Any, right: Any) -> bool:
        return self.holds(left < right)

    def pin(self, size: Any, _: Any) -> int:
        return int(size)

    def describe(self, size: Any, _: Any) -> int:
        self.text = ctypes.create_string_buffer(str(size).encode())
        return ctypes.addressof(self.text)

    def begin_output(self, dtype: int, _: Any) -> None:
        self.outputs.append((native.DTYPES[dtype], []))

    def add_extent(self, size: Any, _: Any) -> None:
        self.outputs[-1][1].append(size)


def _agreed_outputs(op: Declaration, arguments: Sequence[Any]) -> list[tuple[torch.dtype, list[Any]]]:
    """Takes every way through infer. A way that it refuses is no concern, as the real call would raise."""
    accepted: list[_Run] = []
    choices: list[bool] = []
    for _ in range(_MOST_RUNS):
        run = _Run(op, choices)
        if (refusal := run.infer(arguments)) is None:
            accepted.append(run)
        if accepted and repr(accepted[-1].outputs) != repr(accepted[0].outputs):
            break
        while choices and not choices[-1]:
            choices.pop()
        if not choices:
            if refusal and not accepted:
                raise refusal
            return accepted[0].outputs
        choices[-1] = False
    condition = next(iter(run.open.values()))
    bool(condition)  # PyTorch's own error says how to settle it, and lets torch.compile break the graph.
    raise RuntimeError(f"For '{op.name}', the outputs depend on whether {condition}.")


def _size(extent: Any) -> Any:
    if not isinstance(extent, _AtMost):
        return extent
    size = torch.library.get_ctx().new_dynamic_size()
    torch._check(size <= extent.limit)
    return size


def fake(op: Declaration, arguments: Sequence[Any]) -> Any:
    """`arguments` are as the kernel takes them."""
    devices = {tensor.device for tensor in tensors_in(arguments)} or {torch.device("cpu")}
    if len(devices) > 1:
        raise RuntimeError(f"For '{op.name}', tensors must be on one device.")
    (device,) = devices
    specs = _agreed_outputs(op, arguments)
    return op.as_schema_says(
        [torch.empty([*map(_size, shape)], dtype=dtype, device=device) for dtype, shape in specs]
    )
