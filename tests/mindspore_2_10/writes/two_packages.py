"""Prints what a graph gives in which the ops of two packages write. Each package rewrites its functions."""

import elsewhere
import mindspore as ms
from hazard_ops import scale_
from write_ops import add_to


def harmless(x, y):
    return elsewhere.ignoring(ms.ops.add, x, y)


def step(x, y):
    made = ms.ops.ones(1)
    first = (scale_(made, 3.0), y)[1]
    return elsewhere.ignoring(add_to, x, made) + first


for function in (harmless, step):
    x = ms.Tensor([1.0])
    print(ms.jit(function)(x, ms.Tensor([5.0])).item(), x.item())
