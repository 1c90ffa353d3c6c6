"""Makes a call one step of eager autograd, which sees only flat tensors."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import mindspore as ms

from . import backwards, native
from .arguments import Op
from .internals import Function, after_each_gradient, is_leaf, records_gradients
from .nesting import fill, flatten, slots

# The tensors that have a history only because they were written, and that may outlive this gradient.
_buffers: weakref.WeakValueDictionary[int, ms.Tensor] = weakref.WeakValueDictionary()


def _forget_buffers() -> None:
    """Or the next step of training would reach back into this one."""
    while _buffers and not records_gradients():
        native.opgen.forget_history(_buffers.popitem()[1])


after_each_gradient(_forget_buffers)


class _Step:
    """One recorded call, with slots in place of its tensors.

    A tensor that the op writes to and does not return is an extra output of the step, so that a gradient
    which reaches it is noticed.
    """

    def __init__(self, op: Op, call: Callable[..., Any], arguments: list[Any]) -> None:
        self.op = op
        self.call = call
        self.arguments = arguments
        self.result: Any = None
        self.input_specs: list[tuple[Any, Any]] = []
        self.output_specs: list[tuple[Any, Any]] = []
        self.extra_names: list[str] = []

    def forward(self, context: Any, inputs: Sequence[ms.Tensor]) -> tuple[ms.Tensor, ...]:
        needs_gradient = context.needs_input_grad[1:]
        written = {
            slot: argument.name
            for layout, argument in zip(self.arguments, self.op.arguments, strict=True)
            if argument.is_written
            for slot in slots(layout)
        }
        tracked = [
            slot
            for slot in written
            if inputs[slot].dtype in backwards.DIFFERENTIABLE_DTYPES
            and (any(needs_gradient) if self.op.is_differentiable else needs_gradient[slot])
        ]
        for slot in tracked:
            self._check_write(inputs[slot], written[slot], needs_gradient[slot])

        outputs: list[ms.Tensor] = []
        self.result = flatten(self.call(*fill(self.arguments, inputs)), outputs)
        self.input_specs = [(tensor.shape, tensor.dtype) for tensor in inputs]
        self.output_specs = [(tensor.shape, tensor.dtype) for tensor in outputs]
        lost = {id(inputs[slot]) for slot in written}
        context.save_for_backward(*(None if id(tensor) in lost else tensor for tensor in (*inputs, *outputs)))
        if not self.op.is_differentiable:
            context.mark_non_differentiable(*outputs)
            for output in outputs:
                if id(output) in lost:
                    native.opgen.forget_history(output)

        for slot in tracked:
            if not any(inputs[slot] is output for output in outputs):
                outputs.append(inputs[slot])
                self.extra_names.append(written[slot])
            if not needs_gradient[slot]:
                _buffers[id(inputs[slot])] = inputs[slot]
        if dirty := [output for output in outputs if id(output) in lost]:
            context.mark_dirty(*dirty)
        context.set_materialize_grads(False)
        context.step = self
        return tuple(outputs)

    def _check_write(self, tensor: ms.Tensor, name: str, needs_gradient: bool) -> None:
        start = (
            f"For '{self.op.name}', '{name}' cannot be written in place while gradients are recorded, as it"
        )
        # MindSpore's own gradient of such a write is wrong on the CPU.
        if native.opgen.is_view(tensor):
            raise RuntimeError(f"{start} is a view. Write to a copy.")
        if needs_gradient and is_leaf(tensor):
            raise RuntimeError(
                f"{start} is a leaf that needs one. Write to a copy, or set requires_grad=False."
            )
        # On the CPU, a view of a tensor with no history is not told of the history that the write gives it.
        if (needs_gradient or ms.get_context("device_target") == "CPU") and native.opgen.has_views(tensor):
            raise RuntimeError(f"{start} has views, or is kept for another gradient. Write to a copy.")

    def backward(self, saved: Sequence[Any], gradients: Sequence[Any]) -> list[ms.Tensor | None]:
        count = len(self.output_specs)
        for name, gradient in zip(self.extra_names, gradients[count:], strict=True):
            if gradient is not None:
                raise RuntimeError(backwards.lost_write(self.op, name))
        function = backwards.find_backward(self.op)
        if function is None:
            name = self.op.name
            raise RuntimeError(
                f"Op '{name}' has no gradient. Define {name}_backward in the rule's `backward` file."
            )
        # Some of MindSpore's CPU kernels silently misread strided gradients.
        dout = [
            ms.ops.zeros(*spec) if gradient is None else gradient.contiguous()
            for gradient, spec in zip(gradients[:count], self.output_specs, strict=True)
        ]
        inputs, outputs = saved[: len(self.input_specs)], saved[len(self.input_specs) :]
        return self._flat(
            function(*fill(self.arguments, inputs), fill(self.result, outputs), fill(self.result, dout))
        )

    def _flat(self, gradients: Any) -> list[ms.Tensor | None]:
        if not isinstance(gradients, tuple) or len(gradients) != len(self.arguments):
            raise TypeError(backwards.wrong_count(self.op))
        flat: list[ms.Tensor | None] = [None] * len(self.input_specs)
        for subject, layout, gradient in zip(
            backwards.subjects(self.op), self.arguments, gradients, strict=True
        ):
            if gradient is None or not slots(layout):
                continue
            items = gradient if isinstance(gradient, (tuple, list)) else [gradient]
            if len(items) != len(slots(layout)):
                raise TypeError(f"{subject} one gradient for each tensor.")
            for slot, item in zip(slots(layout), items, strict=True):
                shape, dtype = self.input_specs[slot]
                if isinstance(item, ms.Tensor) and (item.shape, item.dtype) != (shape, dtype):
                    item = backwards.fitted(item.contiguous(), shape, dtype, subject)
                flat[slot] = item
        return flat


def recorder(op: Op) -> Callable[[Callable[..., Any], list[Any]], Any]:
    """Gives a function that calls its first argument with the values in its second, and records that."""

    def forward(context: Any, step: _Step, *inputs: ms.Tensor) -> tuple[ms.Tensor, ...]:
        return step.forward(context, inputs)

    def backward(context: Any, *gradients: ms.Tensor | None) -> tuple[ms.Tensor | None, ...]:
        return (None, *context.step.backward(context.saved_tensors, gradients))

    members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    function_class: Any = type(op.name, (Function,), members)

    def call_and_record(call: Callable[..., Any], values: list[Any]) -> Any:
        inputs: list[ms.Tensor] = []
        step = _Step(op, call, flatten(values, inputs))
        outputs = function_class.apply(step, *inputs)
        return fill(step.result, outputs if isinstance(outputs, tuple) else (outputs,))

    return call_and_record
