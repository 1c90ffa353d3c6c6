"""What a graph knows of an output when it does not know the inputs, or the output depends on the data."""

import os
import unittest

import mindspore as ms
from hazard_ops import distinct, pairs, rows, shaped, stated, threads
from mindspore import ops
from modes import MODES, dynamic, listed, ones


def known_of(tensor):
    """While a graph is compiled: the tensor's shape with -1 for what is unknown, or (-2,)."""
    if not ops.isconstant(tensor.ndim):
        return (-2,)
    return tuple([extent if ops.isconstant(extent) else -1 for extent in tensor.shape])


def shaped_by(rule, number):
    def function(x, y):
        out = shaped(x, y, rule, number)
        return known_of(out), out

    return function


class DynamicShapes(unittest.TestCase):
    def test_what_does_not_depend_on_an_unknown_is_kept(self):
        for rule, number, declared, real, known in [
            ("product", 0, ([None, None], [8, 8]), ((3, 8), (8, 8)), (-1, 8)),
            ("product", 0, ([5, None], [None, 7]), ((5, 9), (9, 7)), (5, 7)),
            ("joined", 0, ([None, 6], [None, None]), ((1, 6), (4, 6)), (-1, 6)),
            ("window", 512, ([None, 6], [1]), ((600, 6), (1,)), (-1, 6)),
            ("blocks", 2048, ([None, 1], [1]), ((2049, 1), (1,)), (-1, 2048)),
            ("squeezed", 0, ([None, 6], [1]), ((1, 6), (1,)), (-2,)),
            ("pinned", 0, ([None, None, None], [5, 14]), ((5, 14, 21), (5, 14)), (-1, 5)),
        ]:
            with self.subTest(rule=rule, declared=declared):
                x, y = (ones(*shape) for shape in real)
                unknown = {name: shape for name, shape in zip("xy", declared, strict=True) if None in shape}
                found, out = dynamic(shaped_by(rule, number), **unknown)(x, y)
                self.assertEqual((found, out.shape), (known, shaped(x, y, rule, number).shape))

    def test_an_unknown_int(self):
        def function(x, number):
            out = shaped(x, x, "counted", number)
            return known_of(out), out

        for number in (3, 5):
            known, out = ms.jit(function)(ones(2, 6), ms.mutable(number))
            self.assertEqual((known, out.shape), ((-1, -1), (number, 6)))

    def test_ops_in_a_row(self):
        def chain(x):
            return rows(rows(x)).split(4, -1)[1]

        def of_any_rank(x):
            return rows(rows(x))

        self.assertEqual(dynamic(chain, x=[None, 8])(ones(3, 8)).shape, (3, 4))
        self.assertEqual(dynamic(of_any_rank, x=None)(ones(3, 8)).shape, (3, 8))

    def test_an_infer_function_that_divides_by_a_plain_copy(self):
        def function(x):
            return pairs(x)

        self.assertEqual(dynamic(function, x=[None, None])(ones(3, 8)).shape, (6, 4))

    def test_a_branch_on_an_unknown_extent(self):
        function = dynamic(shaped_by("unlucky", 0), x=[None, 6])
        for length, shape in [(12, (1, 6)), (13, (2, 6))]:
            known, out = function(ones(length, 6), ones(1))
            self.assertEqual((known, out.shape), ((-1, 6), shape))

    def test_a_graph_that_reads_only_the_shape(self):
        def blocks(x):
            return x.max() * shaped(x, x, "copied", 16384).shape[0]

        function = dynamic(blocks, x=[None])
        self.assertEqual([function(ones(length)).item() for length in (3, 20000, 100000)], [1, 2, 7])

    def test_a_stated_shape(self):
        def function(x):
            return known_of(stated(x)), stated(x)

        known, out = dynamic(function, x=[None, 6])(ones(13, 6))
        self.assertEqual((known, out.shape), ((-1, 6), (2, 6)))

    def test_an_error_that_no_shape_avoids(self):
        def function(x):
            return rows(x)

        with self.assertRaisesRegex(ValueError, "'rows', 'x' must be a matrix"):
            dynamic(function, x=[None])(ones(3))


class DataDependentShapes(unittest.TestCase):
    def test_in_every_mode(self):
        def function(x):
            values, indexes = distinct(x * 2)
            return values + 1, indexes, distinct(values)[0].sum()

        for mode, run in {
            "eager": function,
            "jit": ms.jit(function),
            "dynamic": dynamic(function, x=[None]),
        }.items():
            with self.subTest(mode=mode):
                self.assertEqual(listed(run(ms.Tensor([3.0, 1, 3, 1]))), [[3, 7], [1, 0, 1, 0], 8])
                self.assertEqual(listed(run(ms.Tensor([4.0, 1, 3, 2]))), [[3, 5, 7, 9], [3, 0, 2, 1], 20])


class ParallelFor(unittest.TestCase):
    def test_it_uses_mindspores_threads(self):
        def function():
            return threads(64)

        for mode, wrap in MODES.items():
            used = set(listed(wrap(function)()))
            with self.subTest(mode=mode):
                self.assertLessEqual(used, {int(thread) for thread in os.listdir("/proc/self/task")})
                self.assertGreaterEqual(len(used), min(2, len(os.sched_getaffinity(0))))

    def test_an_error_on_another_thread(self):
        for item in (0, 63):
            with self.assertRaisesRegex(ValueError, "'threads', an item failed"):
                listed(threads(64, item))
