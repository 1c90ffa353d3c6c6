"""Registers an op with PyTorch.

Note on the two ops: autograd's kernel is in Python, and PyTorch would run it for every call. So the C++
kernel belongs to a second op, which has no gradient. The public op ends in it, and the package's function
goes straight to it when nothing is recorded or traced.
"""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from . import fakes, gradients, internals, native
from .conversions import convert, element_of
from .declarations import Declaration
from .nesting import tensors_in

PLAIN_TENSORS = frozenset((torch.Tensor, torch.nn.Parameter))

_SYMBOLS = frozenset((torch.SymBool, torch.SymFloat, torch.SymInt))
_VENDOR_PATH = "ASCEND_CUSTOM_OPP_PATH"
_KERNELS = f"opgen_kernels_{native.PACKAGE.replace('.', '_')}"
_public_library = torch.library.Library(native.PACKAGE.rpartition(".")[2], "DEF")
_kernel_library = torch.library.Library(_KERNELS, "DEF")


def _encode_number(value: Any) -> list[int]:
    """The index of its type in opgen::Scalar, and its bits."""
    kind = ("bool", "int", "float").index(element_of(value))
    return [kind, native.bits_of(float(value)) if kind == 2 else int(value)]


def encode(op: Declaration, arguments: Sequence[Any]) -> list[Any]:
    """As the kernel takes them."""
    encoded = list(arguments)
    for index, argument in enumerate(op.arguments):
        if encoded[index] is not None and argument.type.element == "number":
            encoded[index] = _encode_number(encoded[index])
        elif encoded[index] is not None and argument.type.element == "dtype":
            encoded[index] = native.index_of(encoded[index], op.name)
    return encoded


def _is_plain(arguments: Sequence[Any]) -> bool:
    """Whether they are real tensors and numbers, of which autograd records nothing."""
    for value in arguments:
        if isinstance(value, torch.Tensor):
            if type(value) not in PLAIN_TENSORS or (value.requires_grad and torch.is_grad_enabled()):
                return False
        elif type(value) in _SYMBOLS or (isinstance(value, (tuple, list)) and not _is_plain(value)):
            return False
    return not internals.is_watched()


def _define(library: Any, op: Declaration, schema: str, fake: Any) -> Any:
    tags = [torch.Tag.pt2_compliant_tag, *[torch.Tag.nondeterministic_seeded] * op.is_random]
    library.define(schema, tags=tags)
    torch.library.register_fake(f"{library.ns}::{op.name}", fake, lib=library)
    if op.is_random and not op.written:
        internals.keep_every_call(library, f"{library.ns}::{op.name}")
    return getattr(getattr(torch.ops, library.ns), op.name).default


class Op:
    def __init__(self, declaration: Declaration) -> None:
        op = self.declaration = declaration
        self._written = op.written
        self._defaults = tuple(argument.default for argument in op.arguments)
        self._is_encoded = any(argument.type.element in ("number", "dtype") for argument in op.arguments)
        kernel = _define(_kernel_library, op, op.schema(False), lambda *given: fakes.fake(op, given))
        _kernel_library.impl(op.name, torch.library.fallthrough_kernel, "Autograd")
        self.kernel = internals.entry_of(kernel)

        self.public = _define(_public_library, op, op.schema(True), self._fake)
        self._record = gradients.recorder(op, self._below_autograd)
        _public_library.impl(op.name, internals.untraced(self._on_device), "CompositeExplicitAutograd")
        _public_library.impl(op.name, internals.untraced(self._autograd), "Autograd")

    def call(self, *values: Any) -> Any:
        """What the package's function does."""
        op = self.declaration
        arguments = convert(op, values)
        is_direct = not torch.compiler.is_compiling() and _is_plain(arguments)
        result = self._on_device(*arguments) if is_direct else self.public(*arguments)
        return op.as_yaml_says(op.new_outputs(result), arguments)

    def _completed(self, given: tuple[Any, ...]) -> tuple[Any, ...]:
        """PyTorch leaves out the last arguments if they equal their defaults."""
        return given + self._defaults[len(given) :]

    def _fake(self, *given: Any) -> Any:
        return fakes.fake(self.declaration, encode(self.declaration, self._completed(given)))

    def _on_device(self, *given: Any) -> Any:
        arguments = self._completed(given)
        if self._written:
            torch.autograd.graph.increment_version(tensors_in([arguments[index] for index in self._written]))
        try:
            return self.kernel(*(encode(self.declaration, arguments) if self._is_encoded else arguments))
        except RuntimeError as error:
            raise native.retyped(error) from None

    def _below_autograd(self, *arguments: Any) -> Any:
        with internals.below_autograd():
            return self.public(*arguments)

    def _autograd(self, *given: Any) -> Any:
        if _is_plain(given):
            return self._on_device(*given)
        arguments = self._completed(given)
        is_recorded = gradients.is_recorded(self.declaration, arguments)
        return self._record(arguments) if is_recorded else self._below_autograd(*arguments)


def finish() -> None:
    """The last steps of the package's import, once every Op is made."""
    if not native.library.OpgenImplement(_KERNELS.encode()):
        raise ImportError(f"PyTorch refused the kernels of {native.PACKAGE}.")
    if vendors := sorted(map(str, Path(__file__).parents[1].glob("vendors/*/"))):
        others = filter(None, os.environ.get(_VENDOR_PATH, "").split(":"))
        os.environ[_VENDOR_PATH] = ":".join(dict.fromkeys([*vendors, *others]))
    if importlib.util.find_spec(f"{native.PACKAGE}._on_import"):
        importlib.import_module(f"{native.PACKAGE}._on_import")
