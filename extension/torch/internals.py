"""The private names of PyTorch that a package uses. Its own `torch.library.custom_op` rests on the same."""

from __future__ import annotations

from typing import Any

import torch
from torch.autograd import forward_ad

below_autograd = torch._C._AutoDispatchBelowAutograd
shares_storage = torch._C._is_alias_of
_count_modes = torch._C._len_torch_dispatch_stack
_is_recorded = torch._C._is_tracing
_is_transformed = torch._C._are_functorch_transforms_active


def untraced(kernel: Any) -> Any:
    """After a graph break, torch.compile would otherwise trace into a kernel."""
    return torch._disable_dynamo(lambda *arguments: kernel(*arguments))  # It takes no bound method.


def has_tangents() -> bool:
    """Whether forward-mode differentiation is under way."""
    return bool(forward_ad._current_level >= 0)


def is_watched() -> bool:
    """Whether a transform such as vmap, a mode or a tracer is at work, which must see the public op."""
    return bool(forward_ad._current_level >= 0 or _is_transformed() or _count_modes() or _is_recorded())


def entry_of(overload: Any) -> Any:
    """The same function, without a frame of Python around it."""
    return overload._op


def keep_every_call(library: Any, qualified_name: str) -> None:
    """Or a compiler would merge two calls that have the same arguments."""
    library._register_effectful_op(qualified_name, torch.library.EffectType.ORDERED)
