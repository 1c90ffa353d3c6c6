"""Compares the block with the same one made of built-in ops."""

import unittest

import llm_ops
import mindspore as ms
import numpy as np
from llm_ops.block import Block
from mindspore import ops
from numpy.testing import assert_allclose

WIDTH, HEADS, HIDDEN = 16, 2, 24
RANDOM = np.random.default_rng(0)
SHAPES = {
    **dict.fromkeys(("first_norm", "second_norm"), (WIDTH,)),
    **dict.fromkeys(("query", "key", "value", "mix"), (WIDTH, WIDTH)),
    "up": (WIDTH, 2 * HIDDEN),
    "down": (HIDDEN, WIDTH),
}
WEIGHTS = {name: RANDOM.normal(len(s) == 1, 0.2, s).astype(np.float32) for name, s in SHAPES.items()}
TOLERANCES = {ms.float32: 1e-5, ms.float16: 5e-3, ms.bfloat16: 4e-2}
SIZES = [(2, 5), (1, 1), (3, 7)]  # Of the batch and of the sequence.


class BuiltInBlock(Block):
    def construct(self, x, positions):
        half = self.head_width // 2
        angles = positions.float().reshape(-1, 1) * ms.Tensor(
            10000.0 ** (-np.arange(half) / half), ms.float32
        )
        cos, sin = ops.cos(angles), ops.sin(angles)

        def norm(x, weight):
            return x * ops.rsqrt((x * x).mean(-1, True) + 1e-6) * weight

        def heads(weight):
            split = ops.matmul(norm(x, self.first_norm), weight).reshape(*x.shape[:2], HEADS, -1)
            return ops.transpose(split, (0, 2, 1, 3)).contiguous()

        def turn(x):
            first, second = (part.contiguous() for part in ops.split(x, half, -1))
            return ops.cat((first * cos - second * sin, first * sin + second * cos), -1)

        scores = (
            ops.matmul(turn(heads(self.query)), turn(heads(self.key)).swapaxes(2, 3)) / self.head_width**0.5
        )
        hidden = ms.Tensor(np.triu(np.full((len(positions),) * 2, -1e30, np.float32), 1))
        mixed = ops.matmul(ops.softmax(scores + hidden, -1), heads(self.value))
        x = x + ops.matmul(mixed.swapaxes(1, 2).reshape(x.shape), self.mix)
        gate, value = (
            part.contiguous()
            for part in ops.split(ops.matmul(norm(x, self.second_norm), self.up), HIDDEN, -1)
        )
        return x + ops.matmul(gate * ops.sigmoid(gate) * value, self.down)


def inputs(batch, length):
    return RANDOM.normal(size=(batch, length, WIDTH)).astype(np.float32), ms.Tensor(np.arange(length))


def modes(function, dtype=ms.float32):
    """The function, and one graph of it for every batch and sequence length."""
    unknown = {
        "x": ms.Tensor(shape=[None, None, WIDTH], dtype=dtype),
        "positions": ms.Tensor(shape=[None], dtype=ms.int64),
    }
    return {"eager": function, "jit": ms.jit(ms.enable_dynamic(**unknown)(function))}


def assert_close(found, expected, dtype=ms.float32):
    expected = expected.asnumpy()
    assert_allclose(found.float().asnumpy(), expected, atol=TOLERANCES[dtype] * np.abs(expected).max())


def forward_of(block):
    def forward(x, positions):
        return block(x, positions)

    return forward


def gradients_of(block):
    weights = block.trainable_params()

    def loss(x, positions):
        return ops.square(block(x, positions)).mean()

    def gradients(x, positions):
        return ms.value_and_grad(loss, None, weights)(x, positions)

    return gradients


def decoder_of(block):
    def decode(x, positions, keys, values):
        return block(x, positions, keys, values)

    return decode


class Transformer(unittest.TestCase):
    def test_it_runs_in_every_precision(self):
        for dtype in TOLERANCES:
            for mode, forward in modes(forward_of(Block(WEIGHTS, HEADS, dtype)), dtype).items():
                for x, positions in (inputs(*size) for size in SIZES):
                    with self.subTest(dtype=dtype, mode=mode, shape=x.shape):
                        found = forward(ms.Tensor(x, dtype), positions)
                        self.assertEqual(found.dtype, dtype)
                        assert_close(found, BuiltInBlock(WEIGHTS, HEADS)(ms.Tensor(x), positions), dtype)

    def test_it_trains(self):
        for mode in ("eager", "jit"):
            ours, built_in = Block(WEIGHTS, HEADS), BuiltInBlock(WEIGHTS, HEADS)
            steps = {ours: modes(gradients_of(ours))[mode], built_in: gradients_of(built_in)}
            losses = []
            for x, positions in [inputs(*size) for size in SIZES] * 3:
                for block, step in steps.items():
                    loss, gradients = step(ms.Tensor(x), positions)
                    losses += [loss.item()] if block is ours else []
                    for weight, gradient in zip(block.trainable_params(), gradients, strict=True):
                        ops.assign_sub(weight, 0.05 * gradient)
            with self.subTest(mode=mode):
                self.assertLess(sum(losses[-3:]), 0.95 * sum(losses[:3]))
                for found, expected in zip(ours.trainable_params(), built_in.trainable_params(), strict=True):
                    assert_close(found, expected)

    def test_it_decodes_with_a_cache(self):
        x, positions = inputs(2, 7)
        expected = BuiltInBlock(WEIGHTS, HEADS)(ms.Tensor(x), positions)
        for dtype in TOLERANCES:
            for mode, decode in modes(decoder_of(Block(WEIGHTS, HEADS, dtype)), dtype).items():
                caches = [ms.Tensor(np.zeros((2, 9, HEADS, WIDTH // HEADS), np.float32), dtype) for _ in "kv"]
                pieces = [
                    decode(
                        ms.Tensor(x[:, start:end], dtype), ms.Tensor(np.arange(start, end)), *caches
                    ).float()
                    for start, end in [(0, 4), (4, 5), (5, 6), (6, 7)]
                ]
                with self.subTest(dtype=dtype, mode=mode):
                    assert_close(ops.cat(pieces, 1), expected, dtype)

    def test_sampling_in_a_graph(self):
        @ms.jit
        def sample(probabilities):
            tokens = llm_ops.likely_tokens(probabilities, 0.2)
            kept = ops.gather(probabilities, tokens, 0)
            return tokens, llm_ops.draw_token(kept), llm_ops.draw_token(kept)

        for probabilities, tokens in (([0.1, 0.4, 0.1, 0.4], [1, 3]), ([0.3, 0.3, 0.1, 0.3], [0, 1, 3])):
            draws = [sample(ms.Tensor(probabilities, ms.float32)) for _ in range(40)]
            self.assertEqual(draws[0][0].tolist(), tokens)
            self.assertTrue(any(first.item() != second.item() for _, first, second in draws))
