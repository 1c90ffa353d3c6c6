"""A write in place, and a gradient through one, is right or raises with the op's name."""

import unittest

import mindspore as ms
from hazard_ops import faulty, put, put_op, scale_, swap
from mindspore import mint, ops
from modes import GRADIENT_MODES, MODES, dynamic, listed, ones

VIEW_SIZES = {"index": 2, "slice": 2, "reshape": 4, "transpose": 4, "narrow": 2, "split": 2}


def view_of(x, kind):
    if kind == "index":
        return x[1]
    if kind == "slice":
        return x[:, 0:1]
    if kind == "reshape":
        return x.reshape(4)
    if kind == "transpose":
        return x.T
    return mint.narrow(x, 0, 1, 1) if kind == "narrow" else mint.split(x, 1)[1]


def write_through(x, kind):
    scale_(view_of(x, kind), 3.0)
    return x.sum()


class Writes(unittest.TestCase):
    def test_a_write_to_a_view_reaches_its_base_or_raises(self):
        for kind, size in VIEW_SIZES.items():
            with self.subTest(view=kind):
                self.assertEqual(listed(write_through(ones(2, 2), kind)), 4 + 2 * size)
                with self.assertRaisesRegex(
                    RuntimeError, "'scale_', 'x' is written in place, but it is a view"
                ):
                    ms.jit(write_through)(ones(2, 2), kind)

    def test_a_view_that_is_written_in_a_branch(self):
        def write(x, count):
            row = x[1]
            while count > 0:
                scale_(row, 3.0)
                count = count - 1
            return x.sum()

        with self.assertRaisesRegex(RuntimeError, "'scale_', 'x' is written in place, but it is a view"):
            ms.jit(write)(ones(2, 2), ms.Tensor(2))

    def test_a_view_whose_base_nothing_else_reads(self):
        def write(x):
            flat = (x * 2).reshape(4)
            scale_(flat, 3.0)
            return flat.sum()

        for wrap in MODES.values():
            self.assertEqual(listed(wrap(write)(ones(2, 2))), 24)

    def test_local_tensors(self):
        def write(x):
            first, second, third = ops.zeros(2), ops.zeros(2), ops.ones(2)
            before = third.sum()
            put(first, x)
            put(second, x * 2)
            scale_(third, 3.0)
            return first.sum(), second.sum(), ops.zeros(2).sum(), before, third.sum()

        for mode, wrap in MODES.items():
            function = wrap(write)
            with self.subTest(mode=mode):
                self.assertEqual([listed(function(ones(2))) for _ in range(2)], [[2, 4, 0, 2, 6]] * 2)

    def test_a_literal_tensor(self):
        def write(x):
            literal = ms.Tensor([1.0, 1.0])
            scale_(literal, 3.0)
            return literal.sum() + x

        with self.assertRaisesRegex(RuntimeError, "'scale_', 'x' is written in place, but it is a constant"):
            ms.jit(write)(ones(1))

    def test_state_that_outlives_a_call(self):
        for mode, wrap in MODES.items():
            state = ms.Parameter(ones(2), name="state")
            function = wrap(closing_over(state))
            with self.subTest(mode=mode):
                self.assertEqual([listed(function(ones())) for _ in range(2)], [7, 19])
                self.assertEqual(listed(state), [9, 9])


def closing_over(state):
    def write(x):
        scale_(state, 3.0)
        return state.sum() + x

    return write


class Gradients(unittest.TestCase):
    def assert_raises_in_every_mode(self, loss, pattern, *inputs, positions=0):
        for mode, grad in GRADIENT_MODES.items():
            with self.subTest(loss=loss.__name__, mode=mode), self.assertRaisesRegex(Exception, pattern):
                print(listed(grad(loss, positions)(*inputs)))

    def assert_in_every_mode(self, loss, expected, *inputs, positions=0):
        for mode, grad in GRADIENT_MODES.items():
            with self.subTest(loss=loss.__name__, mode=mode):
                self.assertEqual(listed(grad(loss, positions)(*inputs)), expected)

    def test_through_a_write_to_a_view(self):
        def of_row(x):
            y = x * 2
            scale_(y[0], 3.0)
            return y.sum()

        def of_reshaped(x):
            y = (x * 2).reshape(4)
            scale_(y, 3.0)
            return y.sum()

        for loss in (of_row, of_reshaped):
            self.assert_raises_in_every_mode(loss, "For 'scale_', 'x' .* is a view", ones(2, 2))

    def test_through_an_earlier_view_of_what_is_written(self):
        def loss(x):
            y = x * 2
            row = mint.narrow(y, 0, 0, 1)  # After an error within ms.grad, MindSpore fails to index.
            scale_(y, 3.0)
            return row.sum()

        with self.assertRaisesRegex(RuntimeError, "For 'scale_', 'x' .* has views"):
            ms.grad(loss)(ones(2, 2))

    def test_through_a_whole_tensor(self):
        def loss(x):
            y = x * 2
            total = (y * 1.0)[0].sum()
            scale_(y, 3.0)
            return y.sum() + total

        self.assert_in_every_mode(loss, [[8, 8], [6, 6]], ones(2, 2))

    def test_through_an_argument_that_is_not_returned(self):
        def of_copy(cache, key):
            cache = cache * 2
            put(cache, key)
            return cache.sum()

        def of_local(_, key):
            cache = ops.zeros(2)
            return put(cache, key).sum() + cache.sum()

        for loss in (of_copy, of_local):
            pattern = "For 'put', a gradient cannot pass through what it writes to 'cache'"
            self.assert_raises_in_every_mode(loss, pattern, ones(2), ones(2), positions=(0, 1))

    def test_the_primitive_cannot_tell(self):
        def loss(key):
            cache = ops.zeros(2)
            put_op(cache, key)
            return cache.sum()

        self.assert_raises_in_every_mode(loss, "For 'put'", ones(2))

    def test_a_buffer_that_no_gradient_passes_through(self):
        for mode, grad in GRADIENT_MODES.items():
            parameter = ms.Parameter(ops.zeros(2), name="buffer", requires_grad=False)
            for buffer in (parameter, ops.zeros(2)) if mode == "eager" else (parameter,):
                step = grad(using_buffer(buffer), 0)
                with self.subTest(mode=mode, kind=type(buffer)):
                    self.assertEqual([listed(step(ones(2) * i)) for i in (1, 2)], [[3, 3], [4, 4]])

    def test_several_outputs_in_place(self):
        def of_results(a, b):
            first, second = swap(a * 2, b * 3)
            return (first + 10 * second).sum()

        def of_arguments(a, b):
            a, b = a * 2, b * 3
            swap(a, b)
            return (a + 10 * b).sum()

        self.assert_in_every_mode(of_results, [[20], [3]], ones(1), ones(1), positions=(0, 1))
        self.assertEqual(listed(ms.grad(of_arguments, (0, 1))(ones(1), ones(1))), [[20], [3]])
        with self.assertRaisesRegex(RuntimeError, "For 'swap', a gradient cannot pass"):
            ms.jit(ms.grad(of_arguments, (0, 1)))(ones(1), ones(1))

    def test_a_gradient_is_fitted_to_its_argument(self):
        for fault in ("broadcasts its gradient", "widens its gradient"):
            self.assert_in_every_mode(loss_with(fault), [[2] * 3] * 2, ones(2, 3))
            gradient = dynamic(gradient_with(fault), x=[None, None])(ones(2, 3))
            self.assertEqual((listed(gradient), gradient.dtype), ([[2] * 3] * 2, ms.float32))

    def test_a_gradient_is_summed_along_an_axis_of_one_element(self):
        gradient = gradient_with("repeats its gradient")
        for function in (gradient, ms.jit(gradient), dynamic(gradient, x=[1, None])):
            self.assertEqual(listed(function(ones(1, 3))), [[2] * 3])

    def test_it_is_not_if_that_extent_is_unknown(self):
        loss = loss_with("repeats its gradient")

        def gradient(x):
            return ms.grad(loss)(x)

        with self.assertRaisesRegex(RuntimeError, "Can not broadcast"):
            listed(dynamic(gradient, x=[None, 3])(ones(1, 3)))

    def test_a_gradient_that_cannot_be_fitted(self):
        for fault in ("sums its gradient", "transposes its gradient"):
            self.assert_raises_in_every_mode(loss_with(fault), "faulty_backward must give 'x' a", ones(2, 3))
            with self.assertRaisesRegex(Exception, "faulty_backward must give 'x' a|Can not broadcast"):
                listed(dynamic(gradient_with(fault), x=[None, None])(ones(2, 3)))


def using_buffer(buffer):
    def loss(key):
        doubled = put(buffer, key * 1.0)
        return (doubled + ops.stop_gradient(buffer * 1.0) * key).sum()

    return loss


def loss_with(fault):
    def loss(x):
        return faulty(x, fault).sum()

    return loss


def gradient_with(fault):
    loss = loss_with(fault)

    def gradient(x):
        return ms.grad(loss)(x)

    return gradient
