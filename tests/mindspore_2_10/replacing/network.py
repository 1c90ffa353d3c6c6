"""Trains a small network, and prints its losses and gradients. The arguments are packages to import."""

import importlib
import json
import sys

import mindspore as ms
import numpy as np
from mindspore import nn, ops

ms.set_device("CPU")
ms.set_seed(0)
for package in sys.argv[1:]:
    importlib.import_module(package)
chance = np.random.default_rng(0)


def random(*shape):
    return ms.Tensor(chance.normal(size=shape).astype("float32"))


class Network(nn.Cell):
    def __init__(self):
        super().__init__()
        self.first = ms.Parameter(random(5, 8), name="first")
        self.norm = nn.BatchNorm1d(8)
        self.activation = nn.Tanh()
        self.second = ms.Parameter(random(8, 3), name="second")

    def construct(self, parts):
        hidden = self.activation(self.norm(ops.matmul(ops.concat(parts, 1), self.first)))
        return ops.matmul(ops.relu(hidden) + ops.sigmoid(hidden), self.second)


network, seen = Network(), []
cross_entropy = nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")
parts, labels = (random(6, 2), random(6, 3)), ms.Tensor([0, 1, 2, 0, 1, 2], ms.int32)


def halve(_cell, input_gradients, _output_gradients):
    seen.append(input_gradients[0].tolist())
    return (input_gradients[0] * 0.5,)


hook = network.activation.register_backward_hook(halve)
optimizer = nn.SGD(network.trainable_params(), learning_rate=0.2)
step = ms.value_and_grad(lambda: cross_entropy(network(parts), labels), None, optimizer.parameters)
found = {"losses": [], "gradients": [], "hooked": seen}
for is_training in (True, True, True, False):
    network.set_train(is_training)
    loss, gradients = step()
    optimizer(gradients)
    found["losses"].append(float(loss))
    found["gradients"].append([gradient.tolist() for gradient in gradients])
hook.remove()

found["moving_mean"] = network.norm.moving_mean.tolist()
slope = ms.grad(lambda x: (ops.tanh(ops.matmul(x, network.first)) * ops.sin(x).sum()).sum())
found["second_order"] = ms.grad(lambda x: (slope(x) * slope(x)).sum())(random(2, 5)).tolist()
print(json.dumps(found))
