"""Programs that write, and must work."""

import unittest

import mindspore as ms
import numpy as np
from mindspore import ops
from steps import (
    DEVICE,
    ReadingAnother,
    beside,
    graph_mode,
    on_arguments,
    on_first_item,
    reading_another,
    tensor,
)
from write_ops import add_to, bump_each, exchange, grow, halve_quietly, store

CAPTURES = ("ast", "bytecode") if DEVICE == "CPU" else ("ast",)


def caching(keys, values):
    def step(x):
        store(keys, x)
        bump_each((values,))
        exchange(keys, values)
        return add_to(keys, x) * 2

    return step


class Allowed(unittest.TestCase):
    def test_parameters(self):
        for mode in CAPTURES:
            keys, values = (ms.Parameter(tensor(0), name=mode + name, requires_grad=False) for name in "kv")
            step = ms.jit(caching(keys, values), capture_mode=mode)
            with self.subTest(mode):
                self.assertEqual([step(tensor(x)).item() for x in (1, 2, 3)], [4, 8, 16])
                self.assertEqual((keys.item(), values.item()), (8, 7))

    def test_arguments(self):
        for mode in CAPTURES:
            step, total = ms.jit(on_arguments(), capture_mode=mode), tensor(0)
            with self.subTest(mode):
                self.assertEqual([step(total, tensor(x)).item() for x in (1, 2, 3)], [2, 6, 12])
                self.assertEqual(total.item(), 6)

    @unittest.skipIf(DEVICE == "CPU", "There MindSpore refuses to write to an argument that is a view.")
    def test_arguments_that_are_apart_in_one_buffer(self):
        both = tensor(1, 5)
        self.assertEqual(ms.jit(reading_another())(both[:1], both[1:], tensor(1)).item(), 10)
        self.assertEqual(both.tolist(), [2, 5])

    def test_one_tensor_for_two_arguments_of_the_op(self):
        total = tensor(3)
        self.assertEqual((ms.jit(on_arguments())(total, total).item(), total.item()), (12, 6))

    def test_an_argument_in_graph_mode(self):
        total, other, x = tensor(0), tensor(3), tensor(1)
        with graph_mode():
            cell = ReadingAnother()
            self.assertEqual([cell(total, other, x).item() for _ in range(2)], [6, 6])
        self.assertEqual(total.item(), 2)

    def test_the_items_of_a_mutable_list(self):
        total = tensor(0)
        for _ in range(2):
            ms.jit(on_first_item)(ms.mutable([total]), tensor(1))
        self.assertEqual(total.item(), 2)

    def test_an_optimiser_after_a_view_of_its_weight(self):
        weight = ms.Parameter(tensor(1, 2), name="weight")

        def loss(x):
            return weight.reshape(2, 1) * x * x

        def step(x):
            of_x, (of_weight,) = ms.grad(loss, 0, (weight,))(x)
            add_to(weight, of_weight)
            return of_x

        self.assertEqual(ms.jit(step)(tensor(3, 4).reshape(2, 1)).tolist(), [[6], [16]])
        self.assertEqual(weight.tolist(), [10, 18])

    def test_fresh_results_in_a_sequence(self):
        def bump(x):
            first, second = ops.zeros(1), x * 2
            bump_each((first, second))
            return first + second

        self.assertEqual([ms.jit(bump)(tensor(1)).item() for _ in range(2)], [4, 4])

    def test_equal_results_stay_apart(self):
        def bump(x):
            first, second, third = x * 2, x * 2, x * 2
            add_to(first, x)
            add_to(second, first)
            return first * 100 + second * 10 + third

        self.assertEqual(ms.jit(bump)(tensor(1)).item(), 352)

    def test_a_write_that_is_not_differentiated(self):
        def loss(x):
            return x * halve_quietly(x + x)

        for gradient in (ms.grad(loss), ms.jit(ms.grad(loss))):
            self.assertEqual(gradient(tensor(1, 2, 3)).tolist(), [1, 2, 3])

    def test_a_gradient_does_not_reach_into_the_one_before(self):
        x, total = tensor(1), tensor(1)

        def loss(x):
            add_to(total, x * 3)
            return total * total

        self.assertEqual([ms.grad(loss)(x).item() for _ in range(3)], [24, 42, 60])

    def test_an_outer_gradient_through_what_an_inner_one_wrote(self):
        def cube(x):
            return add_to(ops.zeros(1), x * x * x)

        def value_and_slope(x):
            value, slope = ms.value_and_grad(cube)(x)
            return value + slope

        self.assertEqual(ms.grad(value_and_slope)(tensor(2)).item(), 24)

    def test_the_copy_that_refusals_advise(self):
        def step(x):
            grown = grow(x, 0.0)
            column = x.copy().reshape(1, 1)
            return add_to(grown.copy(), x) + add_to(x.copy(), x) + column * grown

        for function, wanted in [(step, 21), (ms.jit(step), 21), (ms.jit(ms.grad(step)), 4)]:
            self.assertEqual(function(tensor(5)).item(), wanted)

    @unittest.skipUnless(DEVICE == "CPU", "The stand-in has no ZerosLike.")
    def test_a_read_ahead_of_the_write_to_zeros_like(self):
        def step(x):
            total = ops.zeros_like(x)
            result = add_to(total, x + total * 2)
            return total * 2 + result

        self.assertEqual(ms.jit(step)(tensor(5)).item(), 15)

    def test_a_parameter_that_is_named_and_passed(self):
        weight = ms.Parameter(tensor(1), name="named_and_passed", requires_grad=False)
        self.assertEqual([ms.jit(it)(weight, tensor(5)).item() for it in beside(weight)], [12, 22])

    def test_a_tensor_for_a_float(self):
        def call(x, rate):
            return grow(x, rate)

        for function in (call, ms.jit(call)):
            self.assertAlmostEqual(function(tensor(1), ms.Tensor(2.0)).item(), np.exp(2), places=5)
