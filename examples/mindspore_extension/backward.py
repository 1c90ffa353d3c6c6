"""Each function takes an op's arguments, its result and that result's gradient, and gives the arguments'."""

from mindspore import ops

from . import chop, ravel_all


def axpy_backward(x, y, alpha, out, dout):
    return dout * alpha, dout if y.shape == x.shape else dout.sum(), None


def sum_squares_backward(x, axes, keep_dims, out, dout):
    kept_shape = [1 if axis in axes or axis - x.ndim in axes else x.shape[axis] for axis in range(x.ndim)]
    return 2 * x * dout.reshape(tuple(kept_shape)), None, None


def affine_backward(x, weight, bias, out, dout):
    width = x.shape[-1]
    return dout * weight, (dout * x).reshape(-1, width).sum(0), dout.reshape(-1, width).sum(0)


def ravel_all_backward(tensors, out, dout):
    pieces = chop(dout, tuple([tensor.size for tensor in tensors]))
    return (tuple([ops.reshape(pieces[i], tensors[i].shape) for i in range(len(tensors))]),)


def chop_backward(x, sizes, out, dout):
    return ravel_all(dout).reshape(x.shape), None


def sin_cos_backward(x, out, dout):
    sin, cos = out
    return (dout[0] * cos - dout[1] * sin,)


def add_square_backward(total, x, out, dout):
    return dout, 2 * x * dout
