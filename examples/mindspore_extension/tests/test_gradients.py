"""Checks the example's gradients against finite differences."""

import unittest

import example_ops
import mindspore as ms
import numpy as np
from cases import CASES, MODES, arrays_for, as_tuple, ones, transposed
from numpy.testing import assert_allclose, assert_array_equal


def finite_differences(loss, arrays, which, step=1e-6):
    gradient = np.zeros_like(arrays[which])
    for index in np.ndindex(gradient.shape):
        for sign in (1, -1):
            moved = [array.copy() for array in arrays]
            moved[which][index] += sign * step
            gradient[index] += sign * loss(*map(ms.Tensor, moved)).asnumpy() / (2 * step)
    return gradient


def loss_of(function):
    def loss(*tensors):
        result = function(*tensors)
        if isinstance(result, tuple):
            return ms.ops.sin(result[0]).sum() + 2 * ms.ops.sin(result[1]).sum()
        return ms.ops.sin(result).sum()

    return loss


GRADIENT_MODES = {
    "eager": ms.grad,
    "jit(grad)": lambda loss, positions: ms.jit(ms.grad(loss, positions)),
    "grad(jit)": lambda loss, positions: ms.grad(ms.jit(loss), positions),
}


class Gradients(unittest.TestCase):
    def test_they_agree_with_finite_differences(self):
        for case in CASES:
            arrays = arrays_for(case)
            positions = tuple(range(len(arrays)))
            expected = [finite_differences(loss_of(case.ours), arrays, which) for which in positions]
            for mode, grad in GRADIENT_MODES.items():
                with self.subTest(op=case.ours.__name__, mode=mode):
                    gradients = as_tuple(grad(loss_of(case.ours), positions)(*map(transposed, arrays)))
                    for gradient, array in zip(gradients, expected, strict=True):
                        assert_allclose(gradient.asnumpy(), array, rtol=1e-5, atol=1e-6)

    def test_they_pass_through_promotion_and_strided_gradients(self):
        weights = ms.Tensor(np.arange(6.0).reshape(3, 2))

        def loss(x, y):
            return (ms.mint.transpose(example_ops.axpy(x, y, 2.0), 0, 1) * weights).sum()

        for mode, grad in GRADIENT_MODES.items():
            with self.subTest(mode=mode):
                dx, dy = grad(loss, (0, 1))(ones(2, 3), ones(2, 3, dtype=ms.float64))
                self.assertEqual((dx.dtype, dy.dtype), (ms.float32, ms.float64))
                assert_array_equal(dx.asnumpy(), 2 * weights.asnumpy().T)

    def test_a_cells_parameters(self):
        class Scale(ms.nn.Cell):
            def __init__(self):
                super().__init__()
                self.weight = ms.Parameter(ones(2), name="weight")

            def construct(self, x):
                return example_ops.affine(x, self.weight).sum()

        cell = Scale()
        for wrap in MODES.values():
            (gradient,) = wrap(ms.grad(cell, None, cell.trainable_params()))(ms.Tensor([3.0, 4.0]))
            assert_array_equal(gradient.asnumpy(), [3, 4])

    def test_an_unused_output(self):
        def loss(x):
            return example_ops.sin_cos(x)[1].sum()

        for grad in GRADIENT_MODES.values():
            assert_allclose(grad(loss, 0)(ones(2)).asnumpy(), -np.sin([1, 1]), rtol=1e-6)

    def test_later_uses_of_a_tensor_written_in_place(self):
        def loss(total, x):
            total = total * 3
            example_ops.add_square(total, x)
            return (total * total).sum()

        for mode, grad in GRADIENT_MODES.items():
            with self.subTest(mode=mode):
                gradients = grad(loss, (0, 1))(ones(1), ones(1) * 2)
                self.assertEqual([gradient.item() for gradient in gradients], [2 * 7 * 3, 2 * 7 * 4])

    def test_second_order(self):
        def sine(x):
            return example_ops.sin_cos(x)[0].sum()

        for mode, wrap in MODES.items():
            with self.subTest(mode=mode):
                assert_allclose(wrap(ms.grad(ms.grad(sine)))(ones(1)).asnumpy(), -np.sin([1]), rtol=1e-6)

    def test_an_op_without_a_backward_raises(self):
        def loss(x):
            return (example_ops.snap(x, "down", 1) * x).sum()

        for mode, grad in GRADIENT_MODES.items():
            with (
                self.subTest(mode=mode),
                self.assertRaisesRegex(RuntimeError, "'snap' has no gradient|(?s:bprop.*snap)|Snap's bprop"),
            ):
                grad(loss, 0)(ones(2)).asnumpy()

    def test_it_does_not_if_that_gradient_is_not_needed(self):
        def loss(x):
            return (ms.ops.stop_gradient(example_ops.snap(x, "up", 4)) * x).sum()

        for mode, grad in GRADIENT_MODES.items():
            with self.subTest(mode=mode):
                assert_array_equal(grad(loss, 0)(ones(2)).asnumpy(), [4, 4])
