"""The package's ops on the stand-in, beside NumPy and the CPU."""

import ctypes
import json
import os
import tempfile
import unittest
from unittest import mock

import ascend_ops as ours
import mindspore as ms
import numpy as np
from mindspore import mint, nn
from numpy.testing import assert_allclose, assert_array_equal

ms.set_device("Ascend")

RANDOM = np.random.default_rng(0)
MODES = {"eager": lambda function: function, "jit": ms.jit}


def normal(*shape):
    return RANDOM.normal(size=shape).astype(np.float32)


def traced(work):
    """The launches of `work`."""
    ms.runtime.synchronize()
    with (
        tempfile.NamedTemporaryFile() as file,
        mock.patch.dict(os.environ, OPGEN_HOST_ASCEND_TRACE=file.name),
    ):
        work()
        ms.runtime.synchronize()
        return [json.loads(line) for line in file]


def echo(x, first=(1, 2), second=(3,), text="abc", number=None, axis=-1, dtype=None):
    before = x, 1.0, 2.0, 3.0, 4.0, first, second, 5.0, 6.0, 7.0, 8.0, (0.5, 1.5), (True, False)
    return ours.echo(*before, -11, 9.0, True, 10.0, text, number, axis, dtype)


def echoed(first=(1, 2), second=(3,), text="abc", optional=(-1, -1, -1)):
    numbers = [*range(1, 11), -11, 1, ord(text[-1]), *optional]
    numbers += [len(first), *first, len(second), *second, 2, 0.5, 1.5, 2, 1, 0]
    return numbers + [0] * (32 - len(numbers))


class InBothModes:
    def test_an_executor_runs_again_on_other_tensors(self):
        def both(x, y):
            return ours.scale_add(x, y, 3.0), ours.scale_add(x)

        run = self.mode(both)
        pairs = [(normal(2, 3), normal(2, 3)) for _ in range(3)]
        results = [run(ms.Tensor(x), ms.Tensor(y)) for x, y in pairs]
        for (x, y), (with_y, without) in zip(pairs, results, strict=True):
            assert_allclose(with_y.asnumpy(), 3 * x + y, rtol=1e-5)
            assert_array_equal(without.asnumpy(), 2 * x)

    def test_every_kind_of_argument(self):
        def with_and_without(x):
            return (
                echo(x),
                echo(x, number=2.5, axis=0, dtype=ms.int16),
                echo(x, number=True),
                echo(x, number=4),
            )

        expected = [(-1, -1, -1), (202.5, 0, 2), (1, -1, -1), (104, -1, -1)]
        run = self.mode(with_and_without)
        for result, optional in zip(run(ms.Tensor(normal(1))), expected, strict=True):
            assert_array_equal(result.asnumpy(), echoed(optional=optional))

    def test_writing_in_place(self):
        def accumulate(total, x):
            return ours.accumulate(total, x)

        run = self.mode(accumulate)
        start, x = normal(3), normal(3)
        total = ms.Parameter(ms.Tensor(start), name="total")
        after, before = run(total, ms.Tensor(x))
        assert_array_equal(before.asnumpy(), start)
        assert_array_equal(after.asnumpy(), start + x)
        assert_array_equal(total.asnumpy(), start + x)

    def test_sequences_of_tensors(self):
        def backwards(x, y):
            return ours.backwards((x, y), (2.0,)) + ours.backwards((x,), (3.0, 4.0), (5, 6), (y, x))

        run = self.mode(backwards)
        for _ in range(2):
            x, y = normal(2), normal(3, 1)
            expected = 2 * y, 2 * x, 3 * x + 6, 3 * y + 6, 3 * x + 6
            for result, value in zip(run(ms.Tensor(x), ms.Tensor(y)), expected, strict=True):
                assert_allclose(result.asnumpy(), value, atol=1e-5)

    def test_a_host_kernel_gets_what_the_aclnn_kernel_is_not_passed(self):
        def weighted(x, y):
            return ours.weighted((x, y), y, 0.5)

        run = self.mode(weighted)
        for _ in range(2):
            x, y = normal(3), normal(3)
            assert_allclose(run(ms.Tensor(x), ms.Tensor(y)).asnumpy(), 0.5 * (x + y) + y, rtol=1e-5)

    def test_a_shape_that_depends_on_the_data(self):
        def doubled_positives(x):
            return ours.scale_add(ours.positives(x))

        run = self.mode(doubled_positives)
        for x in (normal(9), normal(9), -np.ones(9, np.float32)):
            assert_array_equal(run(ms.Tensor(x)).asnumpy(), 2 * x[x > 0])

    def test_kernels_with_the_names_of_built_in_ones(self):
        def all_four(x, y):
            return ours.blend(x, y, 0.25), mint.add(x, y, alpha=0.25), ours.larger(x, y), mint.matmul(x, y)

        x, y = normal(2, 3, 3), normal(2, 3, 3)
        run = self.mode(all_four)
        expected = x + 0.25 * (y - x), x + 0.25 * y, np.maximum(x, y), x @ y
        for result, value in zip(run(ms.Tensor(x), ms.Tensor(y)), expected, strict=True):
            assert_allclose(result.asnumpy(), value, atol=1e-5)

    def test_gradients(self):
        def loss(x, y):
            first, second = ours.backwards((ours.scale_add(x, y, 3.0), y), (2.0,))
            return mint.sum(first * second)

        def gradients(x, y):
            return ms.grad(loss, (0, 1))(x, y)

        x, y = normal(2, 3), normal(2, 3)
        run = self.mode(gradients)
        for result, value in zip(run(ms.Tensor(x), ms.Tensor(y)), (12 * y, 12 * x + 8 * y), strict=True):
            assert_allclose(result.asnumpy(), value, atol=1e-5)


class Eagerly(InBothModes, unittest.TestCase):
    mode = staticmethod(MODES["eager"])

    def test_views_and_empty_tensors(self):
        x = normal(4, 4)
        assert_array_equal(ours.scale_add(ms.Tensor(x).T).asnumpy(), 2 * x.T)
        for index in np.s_[:, 1:3, 2:4, ::2, (2, 1), :0]:  # Some differ in nothing but strides or offset.
            assert_array_equal(ours.scale_add(ms.Tensor(x)[index]).asnumpy(), 2 * x[index])

    def test_calls_that_differ_share_no_executor(self):
        x = ms.Tensor(normal(1))
        for arguments in [((1, 2), (3,)), ((1,), (2, 3)), ((), (1, 2, 3)), ((1, 2), (3,), "abd")]:
            assert_array_equal(echo(x, *arguments).asnumpy(), echoed(*arguments))

    def test_a_write_to_a_view_reaches_its_base(self):
        base = ms.Tensor(np.zeros((2, 4), np.float32))
        ours.accumulate(base[:, 1::2], ms.Tensor([[1.0, 2.0], [3.0, 4.0]]))
        assert_array_equal(base.asnumpy(), [[0, 1, 0, 2], [0, 3, 0, 4]])

    def test_a_customize_function(self):
        x = normal(3)
        assert_allclose(ours.by_hand(ms.Tensor(x)).asnumpy(), 4 * x, rtol=1e-6)


class InGraphs(InBothModes, unittest.TestCase):
    mode = staticmethod(MODES["jit"])

    def test_a_graph_with_dynamic_shapes(self):
        class Net(nn.Cell):
            @ms.jit
            def construct(self, x):
                return ours.scale_add(x, x)

        net = Net()
        net.set_inputs(ms.Tensor(shape=[None, 2], dtype=ms.float32))
        for x in (normal(3, 2), normal(5, 2), normal(3, 2)):
            assert_allclose(net(ms.Tensor(x)).asnumpy(), 3 * x, rtol=1e-6)


class Training(unittest.TestCase):
    def test_a_network_trains_as_numpy_does(self):
        x, target, start = normal(8, 3), normal(8, 1), [normal(4, 3), normal(4), normal(1, 4), normal(1)]
        layers = ((nn.Dense, nn.MSELoss, nn.SGD), (mint.nn.Linear, mint.nn.MSELoss, mint.optim.SGD))
        for (dense, loss, optimiser), mode in zip(layers * 2, ["eager", "jit", "jit", "eager"], strict=True):
            with self.subTest(mode, dense=dense):
                losses = self.train(
                    dense, loss(), optimiser, MODES[mode], start, ms.Tensor(x), ms.Tensor(target)
                )
                assert_allclose(losses, self.train_with_numpy(start, x, target), rtol=1e-4)
                self.assertLess(losses[-1], losses[0])

    def train(self, dense, loss, optimiser, mode, start, x, target):
        first, second = dense(3, 4), dense(4, 1)
        weights = nn.SequentialCell(first, second).trainable_params()
        for weight, value in zip(weights, start, strict=True):
            weight.set_data(ms.Tensor(value))
        update = optimiser(weights, 0.005, momentum=0.5)

        def forward(x, target):
            return loss(second(ours.scale_add(mint.nn.functional.relu(first(x)), None, 1.5)), target)

        def differentiate(x, target):
            return ms.value_and_grad(forward, None, weights)(x, target)

        step, losses = mode(differentiate), []
        for _ in range(6):
            value, gradients = step(x, target)
            update(gradients)
            losses.append(float(value))
        return losses

    def train_with_numpy(self, weights, x, target):
        velocities, losses = [0] * 4, []
        for _ in range(6):
            hidden = 1.5 * np.maximum(x @ weights[0].T + weights[1], 0)
            error = hidden @ weights[2].T + weights[3] - target
            losses.append((error**2).mean())
            outer = 2 * error / error.size
            inner = 1.5 * (outer @ weights[2]) * (hidden > 0)
            gradients = inner.T @ x, inner.sum(0), outer.T @ hidden, outer.sum(0)
            velocities = [0.5 * old + new for old, new in zip(velocities, gradients, strict=True)]
            weights = [weight - 0.005 * step for weight, step in zip(weights, velocities, strict=True)]
        return losses


class StandIn(unittest.TestCase):
    def test_the_trace(self):
        x = ms.Tensor(normal(3, 2))[1:].T
        strided = {
            "dtype": "float32",
            "shape": [2, 2],
            "strides": [1, 2],
            "offset": 2,
            "format": 2,
            "storage": 0,
        }
        out = strided | {"strides": [2, 1], "offset": 0, "storage": 1}
        half = {"dtype": "float64", "value": 0.5}
        self.assertEqual(
            traced(lambda: (ours.scale_add(x, None, -np.inf), ours.blend(x, x, 0.5))),
            [
                {"kernel": "aclnnScaleAdd", "arguments": [strided, None, "-inf", out]},
                {"kernel": "aclnnAdd", "arguments": [strided, strided, half, out]},
            ],
        )
        copy, launch = traced(lambda: echo(x, text='a"\n\\é', dtype=ms.int16))
        self.assertEqual(copy["kernel"], "aclnnInplaceCopy")
        self.assertEqual(launch["arguments"][11:15], [[0.5, 1.5], [True, False], -11, 9])
        self.assertEqual(launch["arguments"][17:21], ['a"\n\\é', None, -1, "int16"])

    def test_ours_launches_as_launch_aclnn_does(self):
        x = ms.Tensor(normal(3, 4)).T
        self.assertEqual(traced(lambda: ours.scale_add(x, x, 3.0)), traced(lambda: ours.by_hand(x)))

    def test_a_kernel_without_a_host_function(self):
        x = ms.Tensor(normal(2))
        with self.assertRaisesRegex(RuntimeError, "aclnnDeviceOnly: no host kernel computes it"):
            ours.device_only(x).asnumpy()
        with mock.patch.dict(os.environ, OPGEN_HOST_ASCEND_TRACE_ONLY="1"):
            self.assertEqual(
                [launch["kernel"] for launch in traced(lambda: ours.device_only(x))], ["aclnnDeviceOnly"]
            )

    def test_errors_name_their_cause(self):
        x = ms.Tensor(normal(2))
        for work, error, message in [
            (lambda: mint.sin(x), RuntimeError, "aclnnSinGetWorkspaceSize not in"),
            (lambda: ms.ops.Softsign()(x), RuntimeError, "Softsign"),
            (lambda: ours.scale_add(x, x[:1]), ValueError, "For 'scale_add', the shapes differ"),
            (lambda: ours.scale_add(x.astype(ms.int32)), RuntimeError, "aclnnScaleAdd: .*int32"),
            (
                lambda: ours.by_hand(x, 1),
                RuntimeError,
                r"aclnnScaleAdd: .*float, aclTensor\), but argument 2 is no aclT",
            ),
            (lambda: ours.by_hand(x, 2), RuntimeError, "aclnnScaleAdd: .*another number of arguments"),
            (lambda: ours.by_hand(x, 3), RuntimeError, "aclnnScaleAdd: an output is not what the op's infer"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                work().asnumpy()
        assert_array_equal(ours.scale_add(x).asnumpy(), 2 * x.asnumpy())

    def test_it_treats_a_kernel_as_a_generated_one(self):
        x = ms.Tensor(normal(2, 2))
        for work, message in [
            (lambda: ours.by_hand(x.T, 4), "aclnnPositives: argument 1 is not contiguous"),
            # MindSpore's own launch counts a list as one.
            (lambda: ours.by_hand(x, 5), "that is not, or not surely, tensor 1 of this aclnnSummed"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(RuntimeError, message):
                work().asnumpy()

    def test_handles_are_given_back(self):
        live = ctypes.CDLL("libascendcl.so").OpgenLiveHandles
        x = ms.Tensor(normal(2))

        def after_distinct_calls(factors):
            for factor in factors:
                ours.scale_add(x, x, float(factor))
            ms.runtime.synchronize()
            return live()

        before, full = after_distinct_calls([]), after_distinct_calls(range(1100))
        self.assertGreater(full, before)
        self.assertEqual(after_distinct_calls(range(1100, 1200)), full)

    def test_casts_round_as_numpy_does(self):
        every_half = np.arange(2**16, dtype=np.uint16).view(np.float16)
        assert_array_equal(ms.Tensor(every_half).astype(ms.float32).asnumpy(), every_half.astype(np.float32))
        floats = normal(4000) * np.float32(10) ** RANDOM.integers(-9, 6, 4000).astype(np.float32)
        with np.errstate(over="ignore"):
            assert_array_equal(ms.Tensor(floats).astype(ms.float16).asnumpy(), floats.astype(np.float16))
