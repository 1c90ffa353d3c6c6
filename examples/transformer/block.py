"""A transformer block made of this package's ops. It ships in the package, as `llm_ops.block`."""

import mindspore as ms
from mindspore import nn, ops

from . import attend, rms_norm, rotary, store_op, swiglu

# These two compute in float32, as MindSpore's CPU kernels can neither multiply nor reshape bfloat16.


def project(x, weight, shape):
    return ops.matmul(x.float(), weight.float()).reshape(shape).astype(x.dtype)


def add_projected(residual, x, weight):
    flat = x.float().reshape(x.shape[0], x.shape[1], weight.shape[0])
    return (residual.float() + ops.matmul(flat, weight.float())).astype(x.dtype)


class Block(nn.Cell):
    """`weights` has an array for each of the names below."""

    def __init__(self, weights, heads, dtype=ms.float32):
        super().__init__()
        self.heads = heads
        self.head_width = weights["query"].shape[1] // heads
        for name in ("first_norm", "query", "key", "value", "mix", "second_norm", "up", "down"):
            setattr(self, name, ms.Parameter(ms.Tensor(weights[name], dtype), name=name))

    def construct(self, x, positions, keys=None, values=None):
        """`x` has the axes (batch, position, feature). `keys` and `values` are caches to use and fill."""
        normed = rms_norm(x, self.first_norm)
        of_heads = (x.shape[0], x.shape[1], self.heads, self.head_width)
        query = rotary(project(normed, self.query, of_heads), positions)
        key = rotary(project(normed, self.key, of_heads), positions)
        value = project(normed, self.value, of_heads)
        if keys is not None:
            # With the function `store`, a graph would take the two caches for one, and copy both.
            key, value = store_op(keys, key, positions), store_op(values, value, positions)
        x = add_projected(x, attend(query, key, value, positions), self.mix)
        hidden = project(rms_norm(x, self.second_norm), self.up, (x.shape[0], x.shape[1], self.up.shape[1]))
        return add_projected(x, swiglu(hidden), self.down)
