"""Converts what a caller passed to exactly what an op declares. torch.compile traces all of this."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

import torch

from .declarations import Argument, Declaration, Type
from .nesting import tensors_in

# A bool is an Integral too, so the order counts.
_ELEMENTS: tuple[tuple[str, Any], ...] = (
    ("tensor", torch.Tensor),
    ("bool", (bool, torch.SymBool)),
    ("int", (int, torch.SymInt, numbers.Integral)),
    ("float", (float, torch.SymFloat, numbers.Real)),
    ("str", str),
    ("dtype", torch.dtype),
)
_NUMBERS = ("bool", "int", "float")


def convert(op: Declaration, values: Sequence[Any]) -> list[Any]:
    converted = [_convert(op, argument, values[i]) for i, argument in enumerate(op.arguments)]
    groups: dict[int, list[int]] = {}
    for i, argument in enumerate(op.arguments):
        if argument.type.element == "tensor" and not argument.type.is_sequence and converted[i] is not None:
            groups.setdefault(-1 - i if argument.group is None else argument.group, []).append(i)
    for members in groups.values():
        _promote(op, members, converted)
    return converted


def element_of(value: Any) -> str:
    for element, classes in _ELEMENTS:
        if isinstance(value, classes):
            return element
    return type(value).__name__


def _is_a(value: Any, type: Type) -> bool:
    if type.is_sequence:
        return isinstance(value, (tuple, list)) and all(_is_a(item, Type(type.element)) for item in value)
    return element_of(value) in (_NUMBERS if type.element == "number" else (type.element,))


def _plain(value: Any) -> Any:
    """Such as for a NumPy scalar."""
    if isinstance(value, (tuple, list)):
        return [_plain(item) for item in value]
    if isinstance(value, (int, float)) or not isinstance(value, numbers.Real):
        return value
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def _convert(op: Declaration, argument: Argument, given: Any) -> Any:
    """Numbers that stand for a tensor stay numbers until their dtype is known."""
    if given is None and argument.default is None:
        return None
    value, type = _plain(given), argument.type
    if _is_a(value, type):
        return value
    if any(_is_a(value, cast) for cast in argument.casts):
        if type.element == "tensor" and not type.is_sequence:
            return value
        value = _cast(value, type)
        if _is_a(value, type):
            return value
    expected = " or ".join(dict.fromkeys([str(it) for it in (type, *argument.casts)]))
    found = element_of(given)
    if isinstance(given, (tuple, list)):
        found += f"[{', '.join(dict.fromkeys([element_of(item) for item in given]))}]"
    raise TypeError(f"For '{op.name}', '{argument.name}' must be {expected}, but got {found}.")


def _cast(value: Any, type: Type) -> Any:
    """What cannot be cast comes back as it is."""
    if isinstance(value, torch.Tensor) and type.element != "tensor":
        value = value.tolist() if type.is_sequence or value.numel() != 1 else value.item()
    if type.is_sequence:
        return [_cast(item, Type(type.element)) for item in (value if isinstance(value, list) else [value])]
    if element_of(value) not in _NUMBERS:
        return value
    if type.element == "float":
        return torch.sym_float(value)
    if type.element == "int" and (element_of(value) != "float" or value.is_integer()):
        return int(value) if element_of(value) != "int" else value
    return bool(value) if type.element == "bool" else value


def _kind(dtype: torch.dtype) -> int:
    return 0 if dtype == torch.bool else 2 if dtype.is_floating_point or dtype.is_complex else 1


def _promote(op: Declaration, members: list[int], values: list[Any]) -> None:
    """As in PyTorch, a Python number can change the kind of the dtype, but not its width."""
    common, kind = torch.bool, 0
    for i in members:
        if isinstance(values[i], torch.Tensor):
            dtype = values[i].dtype
            common = dtype if common in (torch.bool, dtype) else torch.promote_types(common, dtype)
        else:
            items = values[i] if isinstance(values[i], list) else [values[i]]
            kind = max([kind, *[_NUMBERS.index(element_of(item)) for item in items]])
    if kind > _kind(common):
        common = torch.int64 if kind == 1 else torch.get_default_dtype()
    for i in members:
        if not isinstance(values[i], torch.Tensor):
            device = next((tensor.device for tensor in tensors_in(values)), None)
            values[i] = torch.tensor(values[i], dtype=common, device=device)
        elif values[i].dtype != common:
            if op.arguments[i].is_written:
                raise TypeError(
                    f"For '{op.name}', '{op.arguments[i].name}' is written in place, so it cannot be "
                    f"promoted from {values[i].dtype} to {common}."
                )
            values[i] = values[i].to(common)
