"""The ways in which the tests run a function."""

import mindspore as ms
import numpy as np

MODES = {"eager": lambda function: function, "jit": ms.jit}
GRADIENT_MODES = {
    "eager": ms.grad,
    "jit(grad)": lambda loss, positions: ms.jit(ms.grad(loss, positions)),
    "grad(jit)": lambda loss, positions: ms.grad(ms.jit(loss), positions),
}


def ones(*shape):
    return ms.Tensor(np.ones(shape, np.float32))


def listed(result):
    return [listed(item) for item in result] if isinstance(result, tuple) else result.asnumpy().tolist()


def dynamic(function, **shapes):
    unknown = {name: ms.Tensor(shape=shape, dtype=ms.float32) for name, shape in shapes.items()}
    return ms.jit(ms.enable_dynamic(**unknown)(function))
