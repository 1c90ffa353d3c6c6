"""Converts what a caller passed to exactly what an op declares, or says what is wrong with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import mindspore as ms
import numpy as np

from .internals import IMPLICIT_HANDLERS, arg_handler

_CLASSES = {
    "tensor": ms.Tensor,
    "int": int,
    "TypeId": int,
    "float": float,
    "bool": bool,
    "str": str,
    "number": (int, float),
    "any": object,
}
_CONTAINERS = {"tuple": tuple, "list": list}


@dataclass(frozen=True)
class Argument:
    """`type` and `casts` are spelled as in YAML."""

    name: str
    type: str
    casts: tuple[str, ...] = ()
    handler: str | None = None
    group: int | None = None
    is_optional: bool = False
    is_init: bool = False
    is_written: bool = False

    @property
    def has_own_handler(self) -> bool:
        """MindSpore's implicit handlers leave a value of the declared type alone. The others may not."""
        return self.handler is not None and self.handler not in IMPLICIT_HANDLERS


@dataclass(frozen=True)
class Op:
    name: str
    arguments: tuple[Argument, ...]
    overwritten: tuple[int | None, ...]  # For each output, the argument that it is written to.
    is_differentiable: bool = True
    class_name: str = ""
    function: str = ""  # Empty if it has none.
    is_random: bool = False
    runs_on_cpu: bool = True

    def convert(self, values: Sequence[Any]) -> list[Any]:
        """A primitive has converted its init arguments already, with `convert_one`."""
        pairs = list(zip(self.arguments, values, strict=True))
        converted = [
            value if argument.is_init else self._convert(argument, value) for argument, value in pairs
        ]
        for group in {argument.group for argument in self.arguments} - {None}:
            members = [i for i, argument in enumerate(self.arguments) if argument.group == group]
            self._promote([i for i in members if isinstance(converted[i], ms.Tensor)], values, converted)
        return converted

    def convert_one(self, name: str, value: Any) -> Any:
        return self._convert(next(argument for argument in self.arguments if argument.name == name), value)

    def handle(self, argument: Argument, value: Any) -> Any:
        """Applies the argument's `arg_handler`."""
        if value is None and not argument.is_optional:
            raise TypeError(f"For '{self.name}', '{argument.name}' is required, but it is missing or None.")
        if value is None or argument.handler is None:
            return value
        if not hasattr(arg_handler, argument.handler):
            raise TypeError(
                f"For '{self.name}', MindSpore has no handler '{argument.handler}' for '{argument.name}'."
            )
        return getattr(arg_handler, argument.handler)(self.name, argument.name, value)

    def _convert(self, argument: Argument, given: Any) -> Any:
        value = self.handle(argument, _from_numpy_scalars(given))
        if value is None or _is_a(value, argument.type):
            return value
        if any(_is_a(value, cast) for cast in argument.casts):
            value = _cast(value, argument.type)
            if _is_a(value, argument.type):
                return value
        expected = " or ".join((argument.type, *argument.casts))
        raise TypeError(
            f"For '{self.name}', '{argument.name}' must be {expected}, but got {_describe(given)}."
        )

    def _promote(self, members: list[int], given: Sequence[Any], converted: list[Any]) -> None:
        if len({converted[i].dtype for i in members}) < 2:
            return
        names = " and ".join(f"'{self.arguments[i].name}'" for i in members)
        tensors = [converted[i].dtype for i in members if isinstance(given[i], ms.Tensor)]
        # As in MindSpore, a Python number can change the kind of the dtype, but not its width.
        kind = max(map(_kind, tensors), default=-1)
        numbers = [converted[i].dtype for i in members if _kind(converted[i].dtype) > kind]
        try:
            common = reduce(_common_dtype, tensors + numbers)
        except TypeError as error:
            raise TypeError(f"For '{self.name}', {names} must share a dtype, but {error}.") from None
        for i in members:
            if converted[i].dtype != common:
                if self.arguments[i].is_written:
                    raise TypeError(
                        f"For '{self.name}', '{self.arguments[i].name}' is written in place, so it cannot be "
                        f"promoted from {converted[i].dtype} to {common}."
                    )
                is_number = isinstance(given[i], (int, float))
                converted[i] = ms.Tensor(given[i], common) if is_number else ms.ops.cast(converted[i], common)


def _split(type: str) -> tuple[Any, str]:
    container, _, element = type.removesuffix("]").rpartition("[")
    return _CONTAINERS.get(container), element


def _is_a(value: Any, type: str) -> bool:
    container, element = _split(type)
    if container:
        return isinstance(value, container) and all(_is_a(item, element) for item in value)
    if isinstance(value, bool):
        return element in ("bool", "number", "any")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return False
    return isinstance(value, _CLASSES[element])


def _cast(value: Any, type: str) -> Any:
    """What cannot be cast comes back as it is."""
    container, element = _split(type)
    if isinstance(value, ms.Tensor) and element != "tensor":
        value = value.asnumpy().tolist() if container or value.size != 1 else value.asnumpy().item()
    if container:
        return container(value if isinstance(value, (tuple, list)) else [value])
    if element == "tensor":
        return ms.Tensor(value)
    is_exact = element != "int" or not isinstance(value, float) or value.is_integer()
    if element in ("int", "float", "bool") and isinstance(value, (int, float)) and is_exact:
        return _CLASSES[element](value)
    return value


def _from_numpy_scalars(value: Any) -> Any:
    if type(value) in (tuple, list):
        return type(value)(map(_from_numpy_scalars, value))
    return value.item() if isinstance(value, np.generic) else value


def _describe(value: Any) -> str:
    if isinstance(value, (tuple, list)):
        return f"{type(value).__name__}[{', '.join(dict.fromkeys(map(_describe, value)))}]"
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return "an int that needs more than 64 bits"
    return "tensor" if isinstance(value, ms.Tensor) else type(value).__name__


# By kind, and within a kind by width.
_KINDS = (
    (ms.bool_,),
    (ms.uint8, ms.int8, ms.int16, ms.int32, ms.int64),
    (ms.float16, ms.bfloat16, ms.float32, ms.float64),
    (ms.complex64, ms.complex128),
)
_ORDER = [dtype for kind in _KINDS for dtype in kind]
# The pairs in which neither can hold the other.
_WIDER = {
    (ms.uint8, ms.int8): ms.int16,
    (ms.float16, ms.bfloat16): ms.float32,
    (ms.float64, ms.complex64): ms.complex128,
}


def _kind(dtype: Any) -> int:
    return next((rank for rank, kind in enumerate(_KINDS) if dtype in kind), 1)


def _common_dtype(first: Any, second: Any) -> Any:
    if first == second:
        return first
    if first not in _ORDER or second not in _ORDER:
        raise TypeError(f"{first} and {second} have none in common")
    low, high = sorted((first, second), key=_ORDER.index)
    return _WIDER.get((low, high), high)
