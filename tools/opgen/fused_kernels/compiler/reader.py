"""Reads a description into a graph. What comes out is well typed, so no later step reports errors."""

from __future__ import annotations

import contextlib
import functools
import graphlib
from collections.abc import Callable, Iterable
from typing import TypeVar

from opgen import nodes
from opgen.diagnostics import Diagnostics, InputError, Note, did_you_mean
from opgen.fused_kernels.compiler import operations
from opgen.fused_kernels.compiler.graph import (
    Axis,
    Buffer,
    Constant,
    Input,
    Kernel,
    Node,
    Parameter,
    Write,
    in_order,
)
from opgen.fused_kernels.compiler.tensors import Tensor, read_tensor
from opgen.fused_kernels.compiler.use import Use, read_use
from opgen.fused_kernels.fields import inplace_target, named_values, require, string_field, tensor_nodes
from opgen.fused_kernels.names import function_name

_T = TypeVar("_T")


class _Reported(Exception):
    """Abandons what depends on an item that already has its error."""


def read_kernel(root: nodes.Node, diagnostics: Diagnostics) -> Kernel | None:
    """Gives None after reporting errors, or raises InputError."""
    try:
        return _Reader(root.as_mapping("a description"), diagnostics).read()
    except _Reported:
        return None


class _Reader:
    def __init__(self, body: nodes.Mapping, diagnostics: Diagnostics) -> None:
        self._body, self._diagnostics = body, diagnostics
        self._declared: dict[str, Tensor] = {}
        self._producers: dict[str, Use] = {}
        self._inputs: dict[str, Buffer] = {}
        self._nodes: dict[str, Node] = {}

    def read(self) -> Kernel:
        name = function_name(string_field(self._body, "op", "a description"))
        as_tensor = functools.partial(read_tensor, diagnostics=self._diagnostics)
        inputs = self._each(as_tensor, tensor_nodes(self._body.get("input_desc")))
        uses = self._each(functools.partial(read_use, diagnostics=self._diagnostics), self._list("op_desc"))
        outputs = self._each(as_tensor, self._list("output_desc"))
        if not inputs and not outputs:
            raise InputError(self._body.location, "a kernel needs an input or an output")
        self._each(self._declare, inputs + [use.result for use in uses])
        parameters = tuple(
            Parameter(tensor.name.text, tensor.shape, Buffer(number, tensor.dtype, tensor.size))
            for number, tensor in enumerate(inputs + outputs)
        )
        for tensor_name, _, buffer in parameters[: len(inputs)]:
            self._inputs[tensor_name] = buffer
            self._nodes[tensor_name] = Input(buffer.dtype, (Axis(buffer.size),), (), buffer)
        self._producers = {use.result.name.text: use for use in uses}
        self._each(self._build, self._sorted_uses())

        assignments = self._each(self._assignment, [u for u in uses if u.name.text in operations.ASSIGNMENTS])
        writes = {write.to: write for write in assignments}  # The last one counts.
        for tensor, parameter in zip(outputs, parameters[len(inputs) :], strict=True):
            if write := self._output(tensor, parameter.buffer, writes.values()):
                writes[write.to] = write
        return Kernel(name, parameters, tuple(write for write in writes.values() if write.to.size))

    def _list(self, key: str) -> list[nodes.Node]:
        return require(self._body, key, "a description").as_list(f"'{key}'")

    def _each(self, read: Callable[..., _T], items: Iterable[object]) -> list[_T]:
        """Reports every bad item before it gives up."""
        results: list[_T] = []
        is_complete = True
        for item in items:
            count = len(results)
            with self._diagnostics.recover(), contextlib.suppress(_Reported):
                results.append(read(item))
            is_complete &= len(results) > count
        if not is_complete:
            raise _Reported
        return results

    def _declare(self, tensor: Tensor) -> None:
        first = self._declared.setdefault(tensor.name.text, tensor)
        if first is not tensor:
            message = f"tensor {tensor.name.describe()} is defined twice"
            raise InputError(tensor.name.location, message, Note(first.name.location, "the first is here"))

    def _sorted_uses(self) -> list[Use]:
        needs = {
            name: [t.name.text for t in use.operands if t.value is None and t.name.text in self._producers]
            for name, use in self._producers.items()
        }
        try:
            graphlib.TopologicalSorter(needs).prepare()
        except graphlib.CycleError as error:
            first, *others = (self._declared[name].name for name in error.args[1][:-1])
            notes = (Note(name.location, f"the cycle goes through {name.describe()}") for name in others[:8])
            raise InputError(first.location, f"tensor {first.describe()} depends on itself", *notes) from None
        return [self._producers[name] for name in in_order(needs, needs.__getitem__)]

    def _build(self, use: Use) -> None:
        self._nodes[use.result.name.text] = operations.build(use, [*map(self._operand, use.operands)])

    def _operand(self, tensor: Tensor) -> Node:
        if tensor.value is not None:
            return Constant(tensor.dtype, (), (), tensor.value)
        node = self._resolve(tensor)
        if node.size != tensor.size:
            raise InputError(tensor.name.location, f"{tensor.name.describe()} is a token, without a value")
        return node

    def _resolve(self, tensor: Tensor) -> Node:
        """A tensor may be used with any shape of its size."""
        name = tensor.name
        if (declared := self._declared.get(name.text)) is None:
            hint = did_you_mean(name.text, self._declared)
            raise InputError(name.location, f"tensor {name.describe()} is not defined{hint}")
        if name.text not in self._nodes:
            raise _Reported
        self._expect_alike(tensor, declared, f"tensor {name.describe()}")
        return self._nodes[name.text]

    def _expect_alike(self, tensor: Tensor, declared: Tensor, what: str) -> None:
        note = Note(declared.name.location, "it is defined here")
        if tensor.dtype is not declared.dtype:
            message = f"{what} is {declared.dtype.value}, not {tensor.dtype.value}"
            raise InputError(tensor.at("data_type"), message, note)
        if tensor.size != declared.size:
            message = f"{what} has the shape {list(declared.shape)}, not {list(tensor.shape)}"
            raise InputError(tensor.at("shape"), message, note)

    def _assignment(self, use: Use) -> Write:
        target = use.operands[0]
        if target.value is not None or target.name.text not in self._inputs:
            raise use.error("can only write to an input of the kernel")
        buffer = self._inputs[target.name.text]
        return Write(operations.assigned_value(use, [*map(self._operand, use.operands)]), buffer, buffer)

    def _output(self, tensor: Tensor, buffer: Buffer, earlier: Iterable[Write]) -> Write | None:
        node, clobbers = self._resolve(tensor), self._shared_input(tensor)
        producer = self._producers.get(tensor.name.text)
        if producer and not operations.has_meaning(producer):
            return None
        if producer and producer.name.text == "Assign" and self._assignment(producer).to == clobbers:
            earlier = [write for write in earlier if write.to != clobbers]  # Both write the same.
        if clobbers and any(write.clobbers == clobbers for write in earlier):
            raise InputError(
                tensor.at("inplace_to"), "the kernel already writes something else to this input"
            )
        return Write(node, buffer, clobbers)

    def _shared_input(self, output: Tensor) -> Buffer | None:
        if (target := inplace_target(output.body)) is None:
            return None
        if target.text in self._inputs:
            self._expect_alike(output, self._declared[target.text], f"the input {target.describe()}")
            return self._inputs[target.text]
        # The framework's input may be one that the kernel does not read.
        originals = named_values(self._body, "global_attrs").get("orig_input_names")
        if originals and target.text in [
            n.as_text("a name") for n in originals.as_list("'orig_input_names'")
        ]:
            return None
        hint = did_you_mean(target.text, self._inputs)
        raise InputError(target.location, f"{target.describe()} is not an input{hint}")
