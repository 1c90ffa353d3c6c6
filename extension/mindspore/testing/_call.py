"""One call of an op, which the checks repeat on other tensors and in other modes."""

from __future__ import annotations

import contextlib
import importlib.util
import inspect
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import mindspore as ms
import numpy as np

from .._support import native
from .._support.arguments import Op
from .._support.internals import executor, switch_device
from .._support.nesting import fill, flatten, slots

if TYPE_CHECKING:
    from . import Sample

_TOLERANCES = {ms.float16: 4e-3, ms.bfloat16: 3e-2, ms.float32: 1e-5, ms.complex64: 1e-5}


class CheckFailure(AssertionError):
    """An op failed a check. `check` is the check's name."""

    check = ""


class Data(NamedTuple):
    """A tensor's contents, out of any kernel's reach. NumPy has no bfloat16, so float32 holds that."""

    array: Any
    dtype: Any

    @classmethod
    def of(cls, tensor: ms.Tensor) -> Data:
        dtype = tensor.dtype
        return cls(np.array((tensor.float() if dtype == ms.bfloat16 else tensor).asnumpy()), dtype)

    def tensor(self) -> ms.Tensor:
        """On the current device. A graph would write to a copy of a tensor that is elsewhere."""
        tensor, device = ms.Tensor(self.array.copy(), self.dtype), ms.get_context("device_target")
        return tensor if device == "CPU" else tensor.to(device)


Outcome = dict[str, Data]  # A call's outputs and, afterwards, its inputs, by how a message names them.


@contextlib.contextmanager
def on_cpu() -> Iterator[None]:
    device = ms.get_context("device_target")
    executor.sync()
    switch_device("CPU")
    try:
        yield
        executor.sync()
    finally:
        switch_device(device)


def _as_tensors(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return type(value)(map(_as_tensors, value))
    return ms.Tensor(value.copy()) if isinstance(value, np.ndarray) else value


def _op_of(function: Any) -> Op:
    members = vars(sys.modules[native.PACKAGE])
    for op in (member for member in members.values() if isinstance(member, Op)):
        if members.get(op.function) is function or type(function) is members.get(op.class_name):
            return op
    raise TypeError(f"{function!r} is not an op of {native.PACKAGE}. Use the `testing` of its own package.")


@dataclass(frozen=True)
class Call:
    sample: Sample
    op: Op
    layout: dict[str, Any]  # Each argument, with slots in place of its tensors.
    inputs: list[Data]

    @classmethod
    def of(cls, sample: Sample) -> Call:
        op = _op_of(sample.function)
        function = sample.function
        bound = inspect.signature(function if inspect.isfunction(function) else function.__call__).bind(  # type: ignore[operator]
            *sample.args, **sample.kwargs
        )
        bound.apply_defaults()
        if unknown := sorted(set(sample.constants) - set(bound.arguments)):
            raise ValueError(f"'{op.name}' has no argument '{unknown[0]}' to keep constant.")
        tensors: list[ms.Tensor] = []
        layout = {name: flatten(_as_tensors(value), tensors) for name, value in bound.arguments.items()}
        return cls(sample, op, layout, [Data.of(tensor) for tensor in tensors])

    @property
    def names(self) -> list[str]:
        """For each input, its argument's name."""
        return [name for name, layout in self.layout.items() for _ in slots(layout)]

    def is_written(self, slot: int) -> bool:
        return any(
            argument.is_written and argument.name == self.names[slot] for argument in self.op.arguments
        )

    def on(self, inputs: Sequence[Data]) -> Call:
        return replace(self, inputs=list(inputs))

    def tensors(self) -> list[ms.Tensor]:
        return [data.tensor() for data in self.inputs]

    def eagerly(self, *tensors: ms.Tensor) -> Any:
        return self.sample.function(*fill(list(self.layout.values()), tensors))

    def outcome(self, function: Callable[..., Any] | None = None, tensors: Any = None) -> Outcome:
        tensors = tensors or self.tensors()
        outputs: list[ms.Tensor] = []
        flatten((function or self.eagerly)(*tensors), outputs)
        outcome = {f"output {index}": Data.of(output) for index, output in enumerate(outputs)}
        return outcome | {self.input_label(slot): Data.of(tensor) for slot, tensor in enumerate(tensors)}

    def input_label(self, slot: int) -> str:
        name = self.names[slot]
        return f"'{name}'" if self.names.count(name) == 1 else f"'{name}'[{slot - self.names.index(name)}]"

    @contextlib.contextmanager
    def source(self, body: str, **names: Any) -> Iterator[Any]:
        """Gives a module in which `call(t0, t1, ...)` makes the call. ms.jit needs its source in a file.

        `body` is more source for the module, in which `{tensors}` stands for the parameters of `call`.
        """
        names["function"] = self.sample.function
        arguments = []
        for index, layout in enumerate(self.layout.values()):
            names[f"a{index}"] = layout
            with_names = fill(layout, [f"t{slot}" for slot in range(len(self.inputs))])
            arguments.append(repr(with_names).replace("'", "") if slots(layout) else f"a{index}")
        tensors = ", ".join(f"t{slot}" for slot in range(len(self.inputs)))
        text = f"def call({tensors}):\n    return function({', '.join(arguments)})\n"
        with tempfile.TemporaryDirectory(prefix="check_op_") as folder:
            path = Path(folder, f"{Path(folder).name}.py")
            path.write_text(text + body.replace("{tensors}", tensors), encoding="utf-8")
            spec: Any = importlib.util.spec_from_file_location(path.stem, path)
            module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
            vars(module).update(names)
            spec.loader.exec_module(module)
            try:
                yield module
            finally:
                del sys.modules[path.stem]

    def compiled(self, function: Callable[..., Any], is_dynamic: bool) -> Any:
        """With `is_dynamic`, the graph knows no extent of any input."""
        unknown = {
            f"t{slot}": ms.Tensor(shape=[None] * data.array.ndim, dtype=data.dtype)
            for slot, data in enumerate(self.inputs)
            if is_dynamic and data.array.ndim
        }
        return ms.jit(ms.enable_dynamic(**unknown)(function) if unknown else function)

    def compare(
        self, found: Outcome, expected: Outcome, between: str, tolerance: float | None = None
    ) -> None:
        """Of a random op, it compares only the shapes and the dtypes."""
        if found.keys() != expected.keys():
            raise CheckFailure(f"the number of outputs differs between {between}")
        for label, (array, dtype) in found.items():
            wanted = expected[label].array
            if (array.shape, dtype) != (wanted.shape, expected[label].dtype):
                specs = f"{dtype} {array.shape} against {expected[label].dtype} {wanted.shape}"
                raise CheckFailure(f"{label} differs between {between}: {specs}")
            if self.op.is_random:
                continue
            is_close = array == wanted
            if array.dtype.kind in "fc":
                allowed = self.sample.tolerance or tolerance or _TOLERANCES.get(dtype, 1e-10)
                largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
                is_close = np.isclose(array, wanted, rtol=0, atol=allowed * float(largest), equal_nan=True)
            if not is_close.all():
                at = tuple(int(index) for index in np.argwhere(~is_close)[0])
                raise CheckFailure(
                    f"{label} differs between {between} at {at}: {array[at]} against {wanted[at]}"
                )

    @contextlib.contextmanager
    def checking(self, check: str) -> Iterator[None]:
        """Guards every kernel of the package meanwhile, so that a faulty one cannot harm the process."""
        executor.sync()
        is_guarded = "memory" not in self.sample.skip
        must_repeat = check == "memory" and not self.op.is_random and "repeatable" not in self.sample.skip
        native.opgen.guard_kernels(is_guarded, must_repeat)
        try:
            yield
            executor.sync()
        except Exception as error:
            reason = str(error).strip().partition("\n\n---")[0]
            failure = CheckFailure(f"'{self.op.name}' fails the check '{check}': {reason}")
            failure.check = check
            raise failure from None if isinstance(error, CheckFailure) else error
        finally:
            native.opgen.guard_kernels(False, False)
