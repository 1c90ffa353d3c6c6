"""Takes the tensors out of nested arguments, and puts others in their place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore as ms


class Slot(int):
    """Stands for the tensor at this index of a flat list."""


def flatten(value: Any, tensors: list[ms.Tensor]) -> Any:
    """Appends to `tensors`, and gives `value` with slots in their place."""
    if isinstance(value, (tuple, list)):
        return type(value)(flatten(item, tensors) for item in value)
    if isinstance(value, ms.Tensor):
        tensors.append(value)
        return Slot(len(tensors) - 1)
    return value


def fill(layout: Any, tensors: Sequence[Any]) -> Any:
    if isinstance(layout, (tuple, list)):
        return type(layout)(fill(item, tensors) for item in layout)
    return tensors[layout] if isinstance(layout, Slot) else layout


def slots(layout: Any) -> list[int]:
    if isinstance(layout, (tuple, list)):
        return [slot for item in layout for slot in slots(item)]
    return [layout] if isinstance(layout, Slot) else []
