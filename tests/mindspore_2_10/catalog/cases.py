"""Calls of the catalog's ops, each with the NumPy that gives its result."""

import math
from collections.abc import Callable
from typing import NamedTuple

import mindspore as ms
import numpy as np

_RANDOM = np.random.default_rng(0)


class Case(NamedTuple):
    op: str
    arguments: tuple  # Each array, alone or in a tuple, stands for a tensor.
    numpy: Callable


def floats(*shape, dtype=np.float32):
    return _RANDOM.normal(size=shape).astype(dtype)


def integers(*shape, dtype=np.int32):
    return _RANDOM.integers(-9, 10, shape).astype(dtype)


def _gelu(x, approximate):
    if approximate == "tanh":
        return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return x / 2 * (1 + np.vectorize(math.erf, otypes=[x.dtype])(x / math.sqrt(2)))


def _softmax(x, dim):
    powers = np.exp(x - x.max(dim, keepdims=True))
    return powers / powers.sum(dim, keepdims=True)


def _layer_norm(x, weight, bias, eps):
    normal = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + eps)
    return normal if weight is None else normal * weight + bias


def _max_dim(x, dim, keepdim):
    return x.max(dim, keepdims=keepdim), x.argmax(dim, keepdims=keepdim)


def _sum(x, dim, keepdim, dtype):
    return x.sum(dim, keepdims=keepdim, dtype={None: None, ms.float64: np.float64}[dtype])


def _add(x, y, alpha):
    return x + alpha * y


CASES = [
    Case("add", (floats(2, 3), floats(3), 0.5), _add),
    Case("add", (integers(2, 3, dtype=np.int64) + 2**60, integers(2, 1, dtype=np.int64), 3), _add),
    Case("argmax_ext", (floats(2, 3), None, False), lambda x, *_: np.array(x.argmax())),
    Case("argmax_ext", (floats(2, 3), 0, True), lambda x, *_: x.argmax(0, keepdims=True)),
    Case("bmm", (floats(2, 3, 4), floats(2, 4, 5)), np.matmul),
    Case("cast", (floats(2, 3), ms.float16), lambda x, _: x.astype(np.float16)),
    Case("clamp", (floats(2, 3), -0.5, 0.25), np.clip),
    Case("clamp", (integers(2, 3), None, 1), np.clip),
    Case("concat", ((floats(2, 3), floats(2, 1), floats(2, 2)), -1), np.concatenate),
    Case("contiguous", (floats(2, 3),), np.ascontiguousarray),
    Case("dense", (floats(2, 3), floats(4, 3), floats(4)), lambda x, w, b: x @ w.T + b),
    Case("dense", (floats(2, 2, 3), floats(4, 3), None), lambda x, w, _: x @ w.T),
    Case("full", ((2, 3), 1.5, None), lambda size, value, _: np.full(size, value, np.float32)),
    Case("full", ((2,), 7, ms.int8), lambda size, value, _: np.full(size, value, np.int8)),
    Case("gelu", (floats(2, 3), "none"), _gelu),
    Case("gelu", (floats(2, 3), "tanh"), _gelu),
    Case("inplace_add", (floats(2, 3), floats(3), 2), _add),
    Case("layer_norm", (floats(2, 3), floats(3), floats(3), 0.25), _layer_norm),
    Case("layer_norm", (floats(2, 3), None, None, 1e-5), _layer_norm),
    Case("matmul", (floats(2, 2, 3), floats(3, 4)), np.matmul),
    Case("max_dim", (floats(2, 3), 1, False), _max_dim),
    Case("mul", (floats(2, 1, dtype=np.float16), floats(3, dtype=np.float16)), np.multiply),
    Case("narrow", (floats(2, 4), 1, -3, 2), lambda x, *_: x[:, 1:3]),
    Case("relu", (floats(2, 3),), lambda x: np.maximum(x, 0)),
    Case("reshape", (floats(6), (3, -1)), np.reshape),
    Case("select", (floats(3) > 0, floats(2, 3), floats(2, 1)), np.where),
    Case("softmax", (floats(2, 3), 0), _softmax),
    Case("split", (floats(2, 5), 2, 1), lambda x, *_: tuple(np.split(x, [2, 4], 1))),
    Case("sum_ext", (floats(2, 3, 4), (0, -1), True, ms.float64), _sum),
    Case("sum_ext", (integers(2, 3), None, False, None), lambda *arguments: np.array(_sum(*arguments))),
    Case("transpose", (floats(2, 3, 4), (2, 0, 1)), np.transpose),
    Case("unstack", (floats(2, 3), 1), lambda x, _: tuple(x.T)),
]
