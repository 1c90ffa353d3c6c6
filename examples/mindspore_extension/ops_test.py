"""Checks the example's ops against NumPy, and their gradients against finite differences."""

import inspect
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import example_ops
import mindspore as ms
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(0)


class Case(NamedTuple):
    """Two functions of tensors with these shapes that must agree."""

    shapes: list[tuple[int, ...]]
    ours: Callable
    numpy: Callable


def axpy(x, y):
    return example_ops.axpy(x, y, alpha=2.5)


def sum_squares(x):
    return example_ops.sum_squares(x, (0, -1))


def sum_no_squares(x):
    return example_ops.sum_squares(x, (), keep_dims=True)


def affine(x, weight, bias):
    return example_ops.affine(x, weight, bias)


def affine_without_bias(x, weight):
    return example_ops.affine(x, weight)


def ravel_all(x, y):
    return example_ops.ravel_all([x, y, x])


def chop(x):
    return example_ops.chop(x, (x.size // 3, x.size - x.size // 3))


def sin_cos(x):
    return example_ops.sin_cos(x)


def add_square(total, x):
    return example_ops.add_square(total * 3, x)


CASES = [
    Case([(3, 4), (3, 4)], axpy, lambda x, y: 2.5 * x + y),
    Case([(2, 3, 4)], sum_squares, lambda x: (x * x).sum((0, -1))),
    Case([(2, 3)], sum_no_squares, lambda x: x * x),
    Case([(3, 4), (4,), (4,)], affine, lambda x, weight, bias: x * weight + bias),
    Case([(3, 4), (4,)], affine_without_bias, lambda x, weight: x * weight),
    Case([(3, 4), (5,)], ravel_all, lambda x, y: np.concatenate([x.ravel(), y, x.ravel()])),
    Case([(3, 4)], chop, lambda x: tuple(np.split(x.ravel(), [x.size // 3]))),
    Case([(3, 4)], sin_cos, lambda x: (np.sin(x), np.cos(x))),
    Case([(3, 4), (3, 4)], add_square, lambda total, x: 3 * total + x * x),
]
MODES = {"eager": lambda function: function, "jit": ms.jit}


class Compiled(ms.nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.function = function

    @ms.jit
    def construct(self, *tensors):
        return self.function(*tensors)


def transposed(array):
    return ms.mint.permute(ms.Tensor(array.T.copy()), tuple(reversed(range(array.ndim))))


def offset(array):
    return ms.mint.narrow(ms.Tensor(np.concatenate([array + 100, array])), 0, len(array), len(array))


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


def arrays_for(case):
    return [RANDOM.normal(size=shape) for shape in case.shapes]


def ones(*shape, dtype=ms.float32):
    return ms.Tensor(np.ones(shape), dtype)


class Values(unittest.TestCase):
    def check(self, case, function, arrays, layout):
        results, expected = as_tuple(function(*map(layout, arrays))), as_tuple(case.numpy(*arrays))
        for result, array in zip(results, expected, strict=True):
            assert_allclose(result.asnumpy(), array, rtol=1e-5, atol=1e-6)
            self.assertEqual((result.shape, result.asnumpy().dtype), (array.shape, array.dtype))

    def test_the_layouts_are_views(self):
        self.assertFalse(transposed(np.ones((2, 3))).is_contiguous())
        self.assertEqual(offset(np.ones((2, 3))).storage_offset(), 6)

    def test_every_layout_in_both_modes(self):
        for case in CASES:
            for mode, wrap in MODES.items():
                function = wrap(case.ours)
                for layout in (ms.Tensor, transposed, offset):
                    with self.subTest(op=case.ours.__name__, mode=mode, layout=layout.__name__):
                        self.check(case, function, [a.astype(np.float32) for a in arrays_for(case)], layout)

    def test_empty_tensors(self):
        for case in CASES:
            arrays = [array[:0] if array.ndim > 1 else array for array in arrays_for(case)]
            for mode, wrap in MODES.items():
                with self.subTest(op=case.ours.__name__, mode=mode):
                    self.check(case, wrap(case.ours), arrays, ms.Tensor)

    def test_dynamic_shapes(self):
        for case in CASES:
            if case.ours is not chop:  # Its sizes, and not only its shapes, would be dynamic.
                with self.subTest(op=case.ours.__name__):
                    unknown = [
                        ms.Tensor(shape=[None] * len(shape), dtype=ms.float64) for shape in case.shapes
                    ]
                    function = Compiled(case.ours)
                    function.set_inputs(*unknown)
                    self.check(case, function, arrays_for(case), ms.Tensor)
                    self.check(
                        case, function, [np.concatenate([a, a], -1) for a in arrays_for(case)], ms.Tensor
                    )

    def test_a_sequence_of_one_output_is_still_a_tuple(self):
        def whole(x):
            return example_ops.chop(x, (3,))

        for wrap in MODES.values():
            self.assertEqual([piece.shape for piece in wrap(whole)(ones(3))], [(3,)])

    def test_in_place_writes_reach_the_callers_tensor(self):
        def twice(total, x):
            example_ops.add_square(total, x)
            example_ops.add_square(total, x)
            return total + 0

        for mode, wrap in MODES.items():
            for total in (ones(2, 3), ms.Parameter(ones(2, 3), name="total")):
                with self.subTest(mode=mode, total=type(total).__name__):
                    assert_array_equal(wrap(twice)(total, ones(2, 3) * 2).asnumpy(), np.full((2, 3), 9))
                    assert_array_equal(total.asnumpy(), np.full((2, 3), 9))

    def test_in_place_writes_reach_the_base_of_a_view(self):
        def add_to_part(base, axis):
            part = ms.mint.narrow(base, axis, 1, 1)
            self.assertIs(example_ops.add_square(part, ones(*part.shape) * 2), part)
            return base.asnumpy()

        assert_array_equal(add_to_part(ones(2, 2), 0), [[1, 1], [5, 5]])
        assert_array_equal(add_to_part(ones(2, 2), 1), [[1, 5], [1, 5]])
        base = ones(2, 3)
        example_ops.add_square(ms.mint.transpose(base, 0, 1), ms.Tensor([[0.0, 1], [2, 3], [4, 5]]))
        assert_array_equal(base.asnumpy(), [[1, 5, 17], [2, 10, 26]])

    def test_views_made_inside_a_graph(self):
        def of_views(x):
            return example_ops.axpy(ms.mint.transpose(x, 0, 1)[1:], ms.mint.narrow(x, 0, 1, 2))

        x = RANDOM.normal(size=(3, 3)).astype(np.float32)
        assert_allclose(ms.jit(of_views)(ms.Tensor(x)).asnumpy(), x.T[1:] + x[1:], rtol=1e-6)

    def test_text_numbers_and_init_arguments(self):
        to_double = example_ops.Snap(ms.float64)

        def snaps(x):
            return (
                example_ops.snap(x, step=2),
                example_ops.snap(x, "up", 0.5, ms.float64),
                to_double(x, "up", 2),
            )

        for mode, wrap in MODES.items():
            with self.subTest(mode=mode):
                results = wrap(snaps)(ms.Tensor([-0.7, 3.2], ms.float32))
                self.assertEqual([r.asnumpy().tolist() for r in results], [[-2, 2], [-0.5, 3.5], [0, 4]])
                self.assertEqual([r.dtype for r in results], [ms.float32, ms.float64, ms.float64])

    def test_a_lazily_initialised_parameter(self):
        weight = ms.Parameter(ms.common.initializer.initializer(3.0, [2], ms.float32), name="weight")
        assert_array_equal(example_ops.affine(ones(2), weight).asnumpy(), [3, 3])

    def test_calls_from_several_threads(self):
        def count(total):
            for _ in range(200):
                total = example_ops.axpy(one, total)
            return total

        one = ones(1)
        with ThreadPoolExecutor(3) as threads:
            totals = list(threads.map(count, [one] * 3))
        self.assertEqual([total.item() for total in totals], [201] * 3)

    def test_a_traced_graph(self):
        traced = ms.jit(axpy, capture_mode="trace")
        for value in (1, 2):
            assert_array_equal(traced(ones(2) * value, ones(2)).asnumpy(), [2.5 * value + 1] * 2)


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


class Arguments(unittest.TestCase):
    def test_dtype_groups_promote(self):
        pairs = [
            (ms.float32, ms.float64),
            (ms.int64, ms.float32),
            (ms.float16, ms.float32),
            (ms.bool_, ms.float64),
        ]
        for first, second in pairs:
            for mode, wrap in MODES.items():
                with self.subTest(dtypes=(first, second), mode=mode):
                    result = wrap(axpy)(ones(1, dtype=first), ones(1, dtype=second))
                    self.assertEqual((result.dtype, result.item()), (second, 3.5))

    def test_type_casts_convert(self):
        def casts(x):
            return (
                example_ops.axpy(x, 4, 2),
                example_ops.axpy(x, 0.5),
                example_ops.sum_squares(x, 0),
                example_ops.sum_squares(x, [0], True),
            )

        for mode, wrap in MODES.items():
            with self.subTest(mode=mode):
                results = wrap(casts)(ones(2))
                self.assertEqual([r.asnumpy().tolist() for r in results], [[6, 6], [1.5, 1.5], 2, [2]])
                self.assertEqual({r.dtype for r in results}, {ms.float32})

    def test_scalars_from_numpy_and_from_tensors(self):
        for alpha in (np.float32(2), ms.Tensor(2.0)):
            self.assertEqual(example_ops.axpy(ones(1), ones(1), alpha).item(), 3)

    def test_errors_name_the_op_and_the_argument(self):
        x = ones(2)
        mistakes = [
            (TypeError, "'axpy', 'x' must be tensor, but got ndarray", example_ops.axpy, np.ones(2), x),
            (TypeError, "'axpy', 'alpha' must be float or int, but got str", example_ops.axpy, x, x, "2"),
            (TypeError, r"'chop', 'sizes' must be tuple\[int\], but got list", example_ops.chop, x, [2]),
            (TypeError, "'chop', 'sizes' .* more than 64 bits", example_ops.chop, x, (2**70,)),
            (TypeError, r"'ravel_all', 'tensors' .* list\[tensor, int\]", example_ops.ravel_all, [x, 1]),
            (TypeError, "'snap', 'step' is required", example_ops.snap, x),
            (
                TypeError,
                "'add_square', 'total' is written",
                example_ops.add_square,
                x,
                ones(2, dtype=ms.float64),
            ),
            (ValueError, "'axpy', 'y' must be a scalar or have the shape", example_ops.axpy, x, ones(3)),
        ]
        for error, message, function, *arguments in mistakes:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                function(*arguments)

    def test_errors_in_graphs(self):
        with self.assertRaisesRegex(ValueError, "'axpy', 'y' must be a scalar or have the shape"):
            ms.jit(axpy)(ones(2), ones(3))
        with self.assertRaisesRegex(TypeError, r"(?s)Axpy.*x=String"):
            ms.jit(axpy)("text", ones(3))

    def test_a_kernels_error_comes_when_the_result_is_read(self):
        with self.assertRaisesRegex(
            TypeError, "'sin_cos', the dtype must be float32 or float64, but got int32"
        ):
            example_ops.sin_cos(ones(2, dtype=ms.int32))[0].asnumpy()
        self.assertEqual(axpy(ones(1), ones(1)).item(), 3.5)

    def test_signatures_and_docstrings(self):
        self.assertEqual(str(inspect.signature(example_ops.axpy)), "(x, y, alpha=1.0)")
        self.assertEqual(example_ops.sin_cos.__doc__, "Gives the sine and the cosine of `x`.")


if __name__ == "__main__":
    ms.set_device("CPU")
    unittest.main()
