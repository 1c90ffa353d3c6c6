"""The catalog in MindSpore, beside NumPy, on whichever device is set."""

import unittest

import catalog
import mindspore as ms
import numpy as np
from cases import CASES, floats, integers
from numpy.testing import assert_allclose, assert_array_equal


def strided(array):
    """A tensor with the array's values that is not contiguous, if it has two axes or more."""
    reverse = tuple(reversed(range(array.ndim)))
    return catalog.transpose(ms.Tensor(np.ascontiguousarray(array.T)), reverse)


def as_tensors(value, make):
    if isinstance(value, tuple):
        return tuple(as_tensors(item, make) for item in value)
    return make(value.copy()) if isinstance(value, np.ndarray) else value


def as_tuple(value):
    return tuple(value) if isinstance(value, tuple | list) else (value,)


class Values(unittest.TestCase):
    def check_every_case(self, wrap, make):
        is_on_ascend = ms.get_context("device_target") == "Ascend"
        for case in CASES:
            with self.subTest(case.op, arguments=case.arguments[1:]):
                if case.op == "argmax_ext" and case.arguments[1] is None and is_on_ascend:
                    with self.assertRaisesRegex(ValueError, "aclnnArgMax cannot take None for dim"):
                        wrap(catalog.argmax_ext)(*as_tensors(case.arguments, make))
                    continue
                results = as_tuple(wrap(getattr(catalog, case.op))(*as_tensors(case.arguments, make)))
                for result, expected in zip(results, as_tuple(case.numpy(*case.arguments)), strict=True):
                    actual = result.asnumpy()
                    self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
                    if expected.dtype.kind == "f":
                        assert_allclose(actual, expected, rtol=1e-5, atol=1e-6)
                    else:
                        assert_array_equal(actual, expected)

    def test_eagerly(self):
        self.check_every_case(lambda function: function, ms.Tensor)

    def test_eagerly_on_strided_inputs(self):
        self.assertFalse(strided(floats(2, 3)).is_contiguous())
        self.check_every_case(lambda function: function, strided)

    def test_under_jit(self):
        self.check_every_case(ms.jit, lambda array: ms.Tensor(array).to(ms.get_context("device_target")))

    def test_every_op_has_a_case(self):
        classes = {name for name in dir(catalog) if name.startswith("Catalog")}
        self.assertEqual({"Catalog" + case.op.title().replace("_", "") for case in CASES}, classes)


class Behaviour(unittest.TestCase):
    def test_a_write_to_a_view_reaches_its_base(self):
        base = ms.Tensor(np.zeros((2, 4), np.float32))
        corner = catalog.narrow(catalog.split(base, 2, 1)[1], 1, 1, 1)
        catalog.inplace_add(corner, ms.Tensor([[1.0], [2.0]]), 3)
        assert_array_equal(base.asnumpy(), [[0, 0, 0, 3], [0, 0, 0, 6]])

    def test_a_dtype_group_is_promoted(self):
        x, y = integers(3), floats(3)
        result = catalog.mul(ms.Tensor(x), ms.Tensor(y)).asnumpy()
        self.assertEqual(result.dtype, np.float32)
        assert_allclose(result, x * y, rtol=1e-6)

    def test_each_kind_of_body_refuses_bad_arguments(self):
        matrix = ms.Tensor(floats(2, 3))
        with self.assertRaisesRegex(ValueError, r"For 'add', cannot broadcast \[2, 3\] with \[2\]"):
            catalog.add(matrix, ms.Tensor(floats(2)))
        with self.assertRaisesRegex(ValueError, "cannot take 2 indices from 1"):
            catalog.narrow(matrix, 0, 1, 2)
        with self.assertRaisesRegex(ValueError, r"bias must have the shape \[2\]"):
            catalog.dense(matrix, matrix, ms.Tensor(floats(1)))
