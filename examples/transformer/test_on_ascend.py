"""The block trains on the stand-in for CANN, under ms.jit, as it does on the CPU."""

import unittest

import mindspore as ms
import numpy as np
from llm_ops.block import Block

WIDTH, HEADS = 8, 2
RANDOM = np.random.default_rng(0)
SHAPES = {
    **dict.fromkeys(["first_norm", "second_norm"], (WIDTH,)),
    **dict.fromkeys(["query", "key", "value", "mix", "down"], (WIDTH, WIDTH)),
    "up": (WIDTH, 2 * WIDTH),
}
WEIGHTS = {name: RANDOM.normal(0, 0.4, shape) for name, shape in SHAPES.items()}
X = RANDOM.normal(size=(2, 3, WIDTH)).astype(np.float32)


def losses(mode):
    block = Block(WEIGHTS, HEADS)
    weights = block.trainable_params()

    def loss(x, positions):
        out = block(x, positions)
        return (out * out).mean()

    def differentiate(x, positions):
        return ms.value_and_grad(loss, None, weights)(x, positions)

    step, found = mode(differentiate), []
    for _ in range(3):
        value, gradients = step(ms.Tensor(X), ms.Tensor(np.arange(X.shape[1])))
        for weight, gradient in zip(weights, gradients, strict=True):
            weight.set_data(ms.Tensor(weight.asnumpy() - 0.05 * gradient.asnumpy()))
        found.append(value.item())
    return found


class Training(unittest.TestCase):
    def test_the_losses_are_the_cpus(self):
        on_ascend = losses(ms.jit)
        ms.runtime.synchronize()
        ms.context._context().set_device_target("CPU")
        self.addCleanup(ms.context._context().set_device_target, "Ascend")
        np.testing.assert_allclose(on_ascend, losses(lambda function: function), rtol=1e-4)
        self.assertLess(on_ascend[-1], on_ascend[0])
