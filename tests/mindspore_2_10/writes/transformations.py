"""MindSpore's transformations of a function, on an op that does not write."""

import json
import pathlib
import tempfile
import unittest

import mindspore as ms
import numpy as np
from mindspore import profiler
from numpy.testing import assert_allclose
from write_ops import grow

X = np.array([[0.0, 1.0], [-1.0, 0.5]], np.float32)


def grown(x):
    return grow(x, 2.0)


class Grown(ms.nn.Cell):
    def construct(self, x):
        return grow(x, 2.0)


class Transformations(unittest.TestCase):
    def test_vmap(self):
        assert_allclose(ms.vmap(grown)(ms.Tensor(X)).asnumpy(), np.exp(2 * X), rtol=1e-5)

    def test_jvp(self):
        _, tangent = ms.jvp(grown, ms.Tensor(X), ms.Tensor(X))
        assert_allclose(tangent.asnumpy(), 2 * X * np.exp(2 * X), rtol=1e-5)

    def test_recompute(self):
        cell = Grown()
        cell.recompute()
        assert_allclose(ms.grad(cell)(ms.Tensor(X)).asnumpy(), 2 * np.exp(2 * X), rtol=1e-5)

    def test_the_profiler_lists_an_eager_call(self):
        with tempfile.TemporaryDirectory() as folder:
            with profiler.profile(
                activities=[profiler.ProfilerActivity.CPU],
                schedule=profiler.schedule(wait=0, warmup=0, active=1, repeat=1),
                on_trace_ready=profiler.tensorboard_trace_handler(folder),
            ) as profile:
                grown(ms.Tensor(X)).asnumpy()
                profile.step()
            (trace,) = pathlib.Path(folder).rglob("trace_view.json")
            names = [event["name"] for event in json.loads(trace.read_text())]
        self.assertEqual(names.count("Grow"), 1)

    def test_export(self):
        with tempfile.TemporaryDirectory() as folder:
            path = str(pathlib.Path(folder, "grown.mindir"))
            ms.export(Grown(), ms.Tensor(X), file_name=path, file_format="MINDIR")
            loaded = ms.nn.GraphCell(ms.load(path))
        assert_allclose(loaded(ms.Tensor(X)).asnumpy(), np.exp(2 * X), rtol=1e-5)
