"""Writes that MindSpore's compiler would drop or fold, but for the package's precautions."""

import contextlib
import os
import tempfile
import unittest

import elsewhere
import mindspore as ms
from mindspore import ops
from steps import (
    DEVICE,
    tensor,
)
from write_ops import add_to, store, store_op


@ms.jit_class
class Context:
    def __enter__(self):
        return None

    def __exit__(self, *_):
        return None


CONTEXT = Context()


@contextlib.contextmanager
def redirected(log, folder):
    """MindSpore writes its log to the descriptor of stderr, and its reports to the working folder."""
    stderr, here = os.dup(2), os.getcwd()
    os.dup2(log.fileno(), 2)
    os.chdir(folder)
    try:
        yield
    finally:
        os.dup2(stderr, 2)
        os.chdir(here)


class Kept(unittest.TestCase):
    def assert_as_eagerly(self, *functions):
        for function in functions:
            with self.subTest(function.__name__):
                compiled, (ours, theirs) = ms.jit(function), (tensor(1), tensor(1))
                for _ in range(2):
                    self.assertEqual(compiled(ours, tensor(5)).item(), function(theirs, tensor(5)).item())
                self.assertEqual(ours.item(), theirs.item())

    def test_a_result_that_nothing_needs(self):
        def in_a_tuple(x, y):
            return (add_to(x, y), y * 2)[1] + x

        def in_a_list(x, y):
            items = [store(x, y) * 2, y * 2]
            return items[1] + x

        def for_its_shape(x, y):
            total = add_to(x, y)
            return x * (total.shape[0] + 1) * store(x, y).ndim

        def in_an_untaken_branch(x, y):
            total = add_to(x, y)
            return total if y.ndim == 5 else x * 2

        def before_a_lambda(x, y):
            add_to(x, y)
            return elsewhere.apply(lambda it: it * 2, x)

        def in_a_context(x, y):
            with CONTEXT:
                doubled = (add_to(x, y), y * 2)[1]
                return doubled + x
            return None

        def before_a_comprehension(x, y):
            add_to(x, y)
            return [elsewhere.apply(lambda it: it * factor, x) for factor in (2, 3)][1]  # noqa: B023

        def updating(x, y):
            x = add_to(x, y)
            return y * 2, x

        def returned_by_its_name(x, y):
            return updating(x, y)[0] + x

        def in_another_file(x, y):
            return elsewhere.ignoring(add_to, x, y)

        self.assert_as_eagerly(in_a_tuple, in_a_list, for_its_shape, in_an_untaken_branch)
        self.assert_as_eagerly(before_a_lambda, before_a_comprehension)
        self.assert_as_eagerly(in_a_context, returned_by_its_name, in_another_file)

    @unittest.skipUnless(DEVICE == "CPU", "The stand-in cannot run Assign.")
    def test_a_primitive_in_a_function_that_gives_a_constant(self):
        assign = ops.Assign()
        ours, theirs = (ms.Parameter(tensor(1), name=name) for name in ("ours", "theirs"))

        def update(x):
            doubled = ops.add(x, x)
            store_op(ours, doubled)
            _unread = assign(theirs, doubled)
            return 3

        def step(x):
            return x * update(x)

        self.assertEqual((ms.jit(step)(tensor(5)).item(), ours.item(), theirs.item()), (15, 11, 10))

    def test_a_tensor_made_from_constants(self):
        def read_ahead_of_the_result(_, y):
            made = ops.ones(1)
            return made * 2 + add_to(made, y) + made * 2

        def read_by_the_op(_, y):
            made = ops.ones(1)
            add_to(made, made * 2)
            return made + y * 2

        def computed(_, y):
            made = ops.zeros(1) + 1
            add_to(made, y)
            return made * 2

        self.assert_as_eagerly(read_ahead_of_the_result, read_by_the_op, computed)

    @unittest.skipUnless(DEVICE == "CPU", "The stand-in compares nothing.")
    def test_starting_again_is_silent(self):
        def step(_, y):
            made = ops.full((1,), 3.0, dtype=ms.float32)
            if y > 0:
                add_to(made, made * 2)
            return made * 2

        with tempfile.TemporaryFile() as log, tempfile.TemporaryDirectory() as folder:
            with redirected(log, folder):
                self.assertEqual(ms.jit(step)(tensor(1), tensor(5)).item(), 18)
            log.seek(0)
            self.assertNotIn(b"ANALYZER", log.read())
            self.assertEqual(os.listdir(folder), [])

    def test_a_gradient_of_a_graph_that_starts_again(self):
        def loss(x):
            made = ops.ones(1)
            return elsewhere.ignoring(add_to, made, x * x)

        for gradient in (ms.grad(loss), ms.grad(ms.jit(loss)), ms.jit(ms.grad(loss))):
            self.assertEqual([gradient(tensor(3)).item() for _ in range(2)], [24, 24])

    def test_a_graph_that_does_not_write_keeps_its_constants(self):
        def size(x):
            shape = ops.shape(x)
            return shape[0] * 2

        def step(x):
            return x * (ops.isconstant(ops.ones(1)) and ops.isconstant(size(x)))

        self.assertEqual(ms.jit(step)(tensor(3)).item(), 3)
