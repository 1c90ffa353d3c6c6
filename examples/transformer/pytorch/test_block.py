"""Compares the block with the same one made of built-in ops."""

import unittest

import llm_ops
import torch
from llm_ops.block import Block
from torch.nn import functional
from torch.testing import assert_close

WIDTH, HEADS, HIDDEN = 16, 2, 24
SHAPES = {
    **dict.fromkeys(("first_norm", "second_norm"), (WIDTH,)),
    **dict.fromkeys(("query", "key", "value", "mix"), (WIDTH, WIDTH)),
    "up": (WIDTH, 2 * HIDDEN),
    "down": (HIDDEN, WIDTH),
}
torch.manual_seed(0)
WEIGHTS = {name: (len(shape) == 1) + 0.2 * torch.randn(shape) for name, shape in SHAPES.items()}
BATCHES = [(torch.randn(3, length, WIDTH), torch.arange(length)) for length in (5, 7, 11)]


class BuiltInBlock(Block):
    def forward(self, x, positions):
        half = WIDTH // HEADS // 2
        angles = positions[:, None] * 10000.0 ** (-torch.arange(half) / half)
        cos, sin = angles.cos(), angles.sin()

        def heads(weight):
            normed = functional.rms_norm(x, (WIDTH,), self.first_norm, 1e-6)
            return (normed @ weight).unflatten(-1, (HEADS, -1)).transpose(1, 2)

        def turn(x):
            first, second = x.split(half, -1)
            return torch.cat((first * cos - second * sin, first * sin + second * cos), -1)

        mixed = functional.scaled_dot_product_attention(
            turn(heads(self.query)), turn(heads(self.key)), heads(self.value), is_causal=True
        )
        x = x + mixed.transpose(1, 2).flatten(2) @ self.mix
        gate, value = (functional.rms_norm(x, (WIDTH,), self.second_norm, 1e-6) @ self.up).split(HIDDEN, -1)
        return x + (functional.silu(gate) * value) @ self.down


def losses_of(block):
    optimiser, losses = torch.optim.SGD(block.parameters(), 0.05), []
    for x, positions in BATCHES * 3:
        optimiser.zero_grad()
        loss = block(x, positions).square().mean()
        loss.backward()
        optimiser.step()
        losses.append(loss.detach())
    return torch.stack(losses)


class Transformer(unittest.TestCase):
    def test_it_trains_eagerly_and_in_one_graph_for_all_lengths(self):
        expected = losses_of(BuiltInBlock(WEIGHTS, HEADS))
        self.assertLess(expected[-3:].sum(), 0.95 * expected[:3].sum())
        assert_close(losses_of(Block(WEIGHTS, HEADS)), expected)
        compiled = torch.compile(Block(WEIGHTS, HEADS), backend="aot_eager", fullgraph=True, dynamic=True)
        compiled(*BATCHES[0])
        with torch.compiler.set_stance("fail_on_recompile"):
            assert_close(losses_of(compiled), expected)

    @torch.no_grad()
    def test_it_decodes_with_a_cache(self):
        x, positions = BATCHES[1]
        block = Block(WEIGHTS, HEADS)
        for decode in (block, torch.compile(block, backend="aot_eager", fullgraph=True)):
            caches = [torch.zeros(3, 9, HEADS, WIDTH // HEADS) for _ in "kv"]
            pieces = [
                decode(x[:, at : at + 1].clone(), positions[at : at + 1].clone(), *caches) for at in range(7)
            ]
            assert_close(torch.cat(pieces, 1), BuiltInBlock(WEIGHTS, HEADS)(x, positions))

    def test_sampling_in_a_graph(self):
        @torch.compile(backend="aot_eager", fullgraph=True)
        def sample(probabilities):
            tokens = llm_ops.likely_tokens(probabilities, 0.2)
            kept = probabilities[tokens]
            return tokens, kept, llm_ops.draw_token(kept), llm_ops.draw_token(kept)

        for probabilities, tokens in (([0.1, 0.4, 0.1, 0.4], [1, 3]), ([0.3, 0.3, 0.1, 0.3], [0, 1, 3])):
            # A graph that is differentiated merges equal calls, but for those of random ops.
            draws = [sample(torch.tensor(probabilities, requires_grad=True)) for _ in range(40)]
            self.assertEqual(draws[0][0].tolist(), tokens)
            self.assertTrue(any(first != second for *_, first, second in draws))

    def test_the_default_compiler_keeps_a_write(self):
        @torch.compile(fullgraph=True)
        def step(cache, rows, positions):
            return llm_ops.swiglu(llm_ops.store(cache, llm_ops.rotary(rows, positions), positions))

        cache, rows = torch.zeros(1, 3, 1, 4), torch.randn(1, 1, 1, 4)
        result = step(cache, rows, torch.tensor([0]))
        assert_close(cache[:, :1], rows)
        assert_close(result, functional.silu(cache[..., :2]) * cache[..., 2:])
