"""Trains a small transformer. Nothing here knows of fusion; run it with and without `opgen fuse`."""

import argparse
import json
import statistics
import time

import mindspore
import numpy
from mindspore import nn, ops

BATCH, LENGTH, WIDTH, HEADS, CLASSES = 16, 64, 128, 4, 16


class Block(nn.Cell):
    def __init__(self):
        super().__init__()
        self.before_attention = nn.LayerNorm((WIDTH,), epsilon=1e-5)
        self.query, self.key, self.value, self.mix = (nn.Dense(WIDTH, WIDTH) for _ in range(4))
        self.softmax = nn.Softmax()
        self.feed_forward = nn.SequentialCell(
            nn.LayerNorm((WIDTH,), epsilon=1e-5),
            nn.Dense(WIDTH, 4 * WIDTH),
            nn.GELU(),
            nn.Dense(4 * WIDTH, WIDTH),
        )

    def by_head(self, x):
        return x.reshape(BATCH, LENGTH, HEADS, WIDTH // HEADS).transpose(0, 2, 1, 3)

    def construct(self, x):
        normal = self.before_attention(x)
        scores = ops.bmm(
            self.by_head(self.query(normal)), self.by_head(self.key(normal)).transpose(0, 1, 3, 2)
        )
        attended = ops.bmm(self.softmax(scores * (HEADS / WIDTH) ** 0.5), self.by_head(self.value(normal)))
        x = x + self.mix(attended.transpose(0, 2, 1, 3).reshape(BATCH * LENGTH, WIDTH))
        return x + self.feed_forward(x)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blocks", type=int, default=2)
    parser.add_argument("--steps", type=int, default=21)
    options = parser.parse_args()
    mindspore.set_device("CPU")
    mindspore.set_context(mode=mindspore.GRAPH_MODE)

    chance = numpy.random.default_rng(0)
    network = nn.SequentialCell(*(Block() for _ in range(options.blocks)), nn.Dense(WIDTH, CLASSES))
    for parameter in network.trainable_params():
        if parameter.name.endswith(("weight", "bias")):
            parameter.set_data(mindspore.Tensor(chance.standard_normal(parameter.shape, "float32") * 0.05))
    x = mindspore.Tensor(chance.standard_normal((BATCH * LENGTH, WIDTH), "float32"))
    labels = mindspore.Tensor(chance.integers(0, CLASSES, BATCH * LENGTH, "int32"))
    with_loss = nn.WithLossCell(network, nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean"))
    step = nn.TrainOneStepCell(with_loss, nn.Adam(network.trainable_params(), 1e-3)).set_train()

    losses, seconds = [], []
    for _ in range(options.steps):
        start = time.perf_counter()
        losses.append(float(step(x, labels)))
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"losses": losses, "seconds_a_step": statistics.median(seconds)}))


if __name__ == "__main__":
    main()
