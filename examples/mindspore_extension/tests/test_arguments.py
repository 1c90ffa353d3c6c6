"""Checks how the example's ops convert and refuse arguments."""

import inspect
import unittest

import example_ops
import mindspore as ms
import numpy as np
from cases import MODES, axpy, ones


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
