"""A transformer block made of this package's ops. It ships in the package, as `llm_ops.block`."""

import torch

from . import attend, rms_norm, rotary, store, swiglu


class Block(torch.nn.Module):
    """`weights` has a tensor for each of the names below."""

    def __init__(self, weights, heads):
        super().__init__()
        self.heads = heads
        for name in ("first_norm", "query", "key", "value", "mix", "second_norm", "up", "down"):
            setattr(self, name, torch.nn.Parameter(weights[name].clone()))

    def forward(self, x, positions, keys=None, values=None):
        """`x` has the axes (batch, position, feature). `keys` and `values` are caches to use and fill."""
        normed = rms_norm(x, self.first_norm)
        query, key, value = (
            (normed @ weight).unflatten(-1, (self.heads, -1)) for weight in (self.query, self.key, self.value)
        )
        query, key = rotary(query, positions), rotary(key, positions)
        if keys is not None:
            key, value = store(keys, key, positions), store(values, value, positions)
        x = x + attend(query, key, value, positions).flatten(2) @ self.mix
        return x + swiglu(rms_norm(x, self.second_norm) @ self.up) @ self.down
