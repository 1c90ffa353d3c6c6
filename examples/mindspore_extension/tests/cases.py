"""The calls that the tests make, each with its NumPy equivalent, and the tensors to make them on."""

from collections.abc import Callable
from typing import NamedTuple

import example_ops
import mindspore as ms
import numpy as np

ms.set_device("CPU")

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


def transposed(array):
    return ms.mint.permute(ms.Tensor(array.T.copy()), tuple(reversed(range(array.ndim))))


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


def arrays_for(case):
    return [RANDOM.normal(size=shape) for shape in case.shapes]


def ones(*shape, dtype=ms.float32):
    return ms.Tensor(np.ones(shape), dtype)
