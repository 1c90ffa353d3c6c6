"""Runs inside MindSpore's Python; see BUILD.bazel."""

import inspect
import unittest

import advanced_ops as ops
import mindspore as ms

ms.set_device("CPU")


def floats(*values):
    return ms.Tensor(values, ms.float32)


def listed(tensor):
    return tensor.asnumpy().tolist()


class Advanced(unittest.TestCase):
    def test_a_customize_function_gets_plain_tensors_and_a_gradient(self):
        x = floats(1, 2, 3, 4)
        self.assertEqual(listed(ops.cube(x)), [1, 8, 27, 64])
        self.assertEqual(listed(ops.cube(ms.mint.narrow(x, 0, 2, 2))), [27, 64])
        self.assertEqual(listed(ops.cube(ops.every_other(x))), [1, 27])
        self.assertEqual(listed(ms.grad(ops.cube)(x)), [3, 12, 27, 48])

    def test_a_customize_function_made_of_other_ops(self):
        self.assertEqual(listed(ops.fourth_power(floats(1, 2, 3))), [1, 16, 81])

    def test_a_view_shares_storage(self):
        base = ms.Tensor([10, 20, 30, 40], ms.int64)
        view = ops.every_other(base, 1)
        self.assertEqual(listed(view), [20, 40])
        ops.count_calls(floats(0), view)
        self.assertEqual(listed(base), [10, 21, 30, 40])

    def test_every_kind_of_argument_in_both_modes(self):
        def calls(x):
            return ops.describe(x, (0.5,), (True, False)), ops.describe(x, (), (True,), 3, (4, 5))

        for function in (calls, ms.jit(calls)):
            self.assertEqual([*map(listed, function(floats(1, 2)))], [[0.5, 1, 0, -1, 7, 7], [1, 3, 4, 5]])

    def test_sequences_of_tensors_and_of_scalars_together(self):
        def calls(x):
            return ops.lengths((1, 2, 3), (x, x[:1])), ops.lengths((1,))

        def two_of_scalars(x):
            return ops.lengths((1, 2), (x,), (3, 4, 5))

        for function in (calls, ms.jit(calls)):
            self.assertEqual([*map(listed, function(floats(1, 2)))], [[3, 2, -1, 9], [1, -1, -1, 9]])
        self.assertEqual(listed(two_of_scalars(floats(1))), [2, 1, 3, 9])
        with self.assertRaisesRegex(RuntimeError, "'lengths', a graph can pass only one sequence of scalars"):
            listed(ms.jit(two_of_scalars)(floats(1)))

    def test_keywords_get_an_underscore(self):
        self.assertEqual(
            list(inspect.signature(ops.describe).parameters)[:4], ["x", "lambda_", "new", "self_"]
        )

    def test_a_non_differentiable_op_is_a_constant(self):
        def loss(x):
            return ops.describe(x, (0.5,), (True,)).sum() * x

        for gradient in (ms.grad(loss), ms.jit(ms.grad(loss))):
            self.assertEqual(listed(gradient(floats(1))), [0.5 + 1 - 1 + 7 + 7])

    def test_rw_write_without_an_in_place_output(self):
        def calls(x, counter):
            return ops.count_calls(ops.count_calls(ops.count_calls(x, counter)), counter)

        for function in (calls, ms.jit(calls)):
            counter = ms.Tensor([0], ms.int64)
            self.assertEqual(listed(function(floats(5), counter)), [5])
            self.assertEqual(listed(counter), [2])

    def test_a_backward_of_the_wrong_shape_is_explained(self):
        def loss(x):
            return ops.square(x).sum()

        for gradient in (ms.grad(loss), ms.jit(ms.grad(loss))):
            with self.assertRaisesRegex(TypeError, r"square_backward must return a tuple .* each of \(x\)"):
                gradient(floats(1))

    def test_an_op_without_dispatch_uses_its_own_binding(self):
        self.assertEqual(listed(ops.twice(floats(1, 2), shift=0.5)), [2.5, 4.5])
        self.assertEqual(listed(ms.grad(ops.twice)(floats(1, 2))), [2, 2])
        self.assertIsInstance(ops.twice_op, ops.Custom_twice)

    def test_the_compiler_finds_its_infer_class(self):
        def shape_of_result(x):
            return ops.twice(x).shape

        self.assertEqual(ms.jit(shape_of_result)(floats(1, 2, 3)), (3,))
