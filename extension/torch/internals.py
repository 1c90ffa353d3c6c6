"""The private names of PyTorch that a package uses. Its own `torch.library.custom_op` rests on the same."""

from __future__ import annotations

from typing import Any

import torch
from torch.autograd import forward_ad

below_autograd = torch._C._AutoDispatchBelowAutograd
shares_storage = torch._C._is_alias_of


def untraced(kernel: Any) -> Any:
    """After a graph break, torch.compile would otherwise trace into a kernel."""
    return torch._disable_dynamo(lambda *arguments: kernel(*arguments))  # It takes no bound method.


def has_tangents() -> bool:
    """Whether forward-mode differentiation is under way."""
    return bool(forward_ad._current_level >= 0)


def entry_of(overload: Any) -> Any:
    """The same function, without a frame of Python around it."""
    return overload._op


def keep_every_call(library: Any, qualified_name: str) -> None:
    """Or a compiler would merge two calls that have the same arguments."""
    library._register_effectful_op(qualified_name, torch.library.EffectType.ORDERED)
