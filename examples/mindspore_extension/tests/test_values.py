"""Checks the example's ops against NumPy."""

import unittest
from concurrent.futures import ThreadPoolExecutor

import example_ops
import mindspore as ms
import numpy as np
from cases import CASES, MODES, RANDOM, arrays_for, as_tuple, axpy, chop, ones, transposed
from numpy.testing import assert_allclose, assert_array_equal


class Compiled(ms.nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.function = function

    @ms.jit
    def construct(self, *tensors):
        return self.function(*tensors)


def offset(array):
    return ms.mint.narrow(ms.Tensor(np.concatenate([array + 100, array])), 0, len(array), len(array))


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
