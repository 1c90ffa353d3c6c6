"""Takes the tensors out of nested arguments, and puts others in their place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import torch


def tensors_in(value: Any) -> list[torch.Tensor]:
    if isinstance(value, (tuple, list)):
        return [tensor for item in value for tensor in tensors_in(item)]
    return [value] if isinstance(value, torch.Tensor) else []


def hollow(value: Any) -> Any:
    """With `...` for each tensor, and tuples for lists."""
    if isinstance(value, (tuple, list)):
        return tuple(hollow(item) for item in value)
    return ... if isinstance(value, torch.Tensor) else value


def fill(layout: Any, tensors: Iterator[Any]) -> Any:
    if isinstance(layout, tuple):
        return tuple([fill(item, tensors) for item in layout])
    return next(tensors) if layout is ... else layout
