"""One call of an op, which the checks repeat on other tensors and in other modes."""

from __future__ import annotations

import contextlib
import inspect
import sys
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import torch

from .._support import native
from .._support.conversions import convert
from .._support.declarations import Argument
from .._support.kernels import Op
from .._support.nesting import fill, hollow, tensors_in

if TYPE_CHECKING:
    from . import Sample

_TOLERANCES = {torch.float16: 4e-3, torch.bfloat16: 3e-2, torch.float32: 1e-5, torch.complex64: 1e-5}

Outcome = dict[
    str, torch.Tensor
]  # A call's outputs and, afterwards, its inputs, by how a message names them.


class CheckFailure(AssertionError):
    """An op failed a check. `check` is the check's name."""

    check = ""


def _as_tensors(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return [*map(_as_tensors, value)]
    is_array = type(value).__name__ == "ndarray"
    return torch.from_numpy(value.copy()) if is_array else value


@dataclass(frozen=True)
class Call:
    sample: Sample
    op: Op
    layout: tuple[Any, ...]
    inputs: list[torch.Tensor]  # On the CPU, and out of any kernel's reach.
    device: torch.device

    @classmethod
    def of(cls, sample: Sample) -> Call:
        ops = [member for member in vars(sys.modules[native.PACKAGE]).values() if isinstance(member, Op)]
        function = sample.function
        op = next((op for op in ops if op.declaration.function == getattr(function, "__name__", None)), None)
        if op is None or function.__module__ != native.PACKAGE:
            raise TypeError(
                f"{function!r} is not an op of {native.PACKAGE}. Use its own package's `testing`."
            )
        bound = inspect.signature(function).bind(*sample.args, **sample.kwargs)
        bound.apply_defaults()
        if unknown := sorted(set(sample.constants) - set(bound.arguments)):
            raise ValueError(f"'{op.declaration.name}' has no argument '{unknown[0]}' to keep constant.")
        arguments = convert(op.declaration, _as_tensors(list(bound.arguments.values())))
        tensors = tensors_in(arguments)
        device = tensors[0].device if tensors else torch.device("cpu")
        return cls(sample, op, hollow(arguments), [it.detach().cpu().contiguous() for it in tensors], device)

    @property
    def owners(self) -> list[Argument]:
        """For each input, its argument."""
        filled = zip(self.op.declaration.arguments, self.arguments(self.inputs), strict=True)
        return [argument for argument, value in filled for _ in tensors_in(value)]

    def label(self, slot: int) -> str:
        owner = self.owners[slot]
        return f"'{owner.name}'" + f"[{slot - self.owners.index(owner)}]" * owner.type.is_sequence

    def on(self, inputs: Sequence[torch.Tensor]) -> Call:
        return replace(self, inputs=list(inputs))

    def arguments(self, tensors: Sequence[Any]) -> Any:
        return fill(self.layout, iter(tensors))

    def tensors(self) -> list[torch.Tensor]:
        return [tensor.to(self.device, copy=True) for tensor in self.inputs]

    def function(self, copies_written: bool = False) -> Callable[..., Any]:
        """Makes the call with some tensors. Its code is new, so torch.compile has no graphs of it."""
        function, layout = self.sample.function, self.layout
        is_copied = [copies_written and owner.is_written for owner in self.owners]

        def call(*tensors: torch.Tensor) -> Any:
            given = [tensor.clone() if is_copied[slot] else tensor for slot, tensor in enumerate(tensors)]
            return tuple(tensors_in(function(*fill(layout, iter(given)))))

        return types.FunctionType(call.__code__.replace(), globals(), closure=call.__closure__)

    def outcome(self, function: Any = None, tensors: Sequence[torch.Tensor] | None = None) -> Outcome:
        tensors = tensors or self.tensors()
        outputs = {f"output {i}": output for i, output in enumerate((function or self.function())(*tensors))}
        outcome = outputs | {self.label(slot): tensor for slot, tensor in enumerate(tensors)}
        return {label: tensor.detach().to("cpu", copy=True) for label, tensor in outcome.items()}

    def compare(self, found: Outcome, expected: Outcome, between: str, tolerance: float = 0) -> None:
        """Of a random op, it compares only the shapes and the dtypes."""
        if found.keys() != expected.keys():
            raise CheckFailure(f"the number of outputs differs between {between}")
        for label, tensor in found.items():
            wanted = expected[label]
            if (tensor.shape, tensor.dtype) != (wanted.shape, wanted.dtype):
                specs = f"{tensor.dtype} {tuple(tensor.shape)} against {wanted.dtype} {tuple(wanted.shape)}"
                raise CheckFailure(f"{label} differs between {between}: {specs}")
            is_close = tensor == wanted
            if (tensor.is_floating_point() or tensor.is_complex()) and tensor.numel():
                allowed = self.sample.tolerance or tolerance or _TOLERANCES.get(tensor.dtype, 1e-10)
                largest = wanted.abs().nan_to_num(0, 0).max().item()
                is_close = torch.isclose(tensor, wanted, rtol=0, atol=allowed * largest, equal_nan=True)
            if not self.op.declaration.is_random and not is_close.all():
                at = tuple((~is_close).nonzero()[0].tolist())
                values = f"{tensor[at].item()} against {wanted[at].item()}"
                raise CheckFailure(f"{label} differs between {between} at {at}: {values}")

    @contextlib.contextmanager
    def checking(self, check: str) -> Iterator[None]:
        """Guards every kernel of the package meanwhile, so that a faulty one cannot harm the process."""
        op, skip = self.op.declaration, self.sample.skip
        must_repeat = check == "memory" and not op.is_random and "repeatable" not in skip
        native.library.OpgenGuardKernels("memory" not in skip, must_repeat)
        try:
            yield
        except Exception as error:
            failure = CheckFailure(f"'{op.name}' fails the check '{check}': {str(error).strip()}")
            failure.check = check
            raise failure from None if isinstance(error, CheckFailure) else error
        finally:
            native.library.OpgenGuardKernels(False, False)
