"""Each function takes an op's arguments, its result and that result's gradient, and gives the arguments'."""

from . import ravel_all


def axpy_backward(x, y, alpha, out, dout):
    return dout * alpha, dout, None


def sum_squares_backward(x, axes, keep_dims, out, dout):
    kept_shape = [1 if axis in axes or axis - x.ndim in axes else x.shape[axis] for axis in range(x.ndim)]
    return 2 * x * dout.reshape(kept_shape), None, None


def affine_backward(x, weight, bias, out, dout):
    # A gradient that is broadcast, as the last two are, gets summed.
    return dout * weight, dout * x, dout


def ravel_all_backward(tensors, out, dout):
    pieces = dout.split([tensor.numel() for tensor in tensors])
    return ([piece.reshape(tensor.shape) for piece, tensor in zip(pieces, tensors, strict=True)],)


def chop_backward(x, sizes, out, dout):
    return ravel_all(dout).reshape(x.shape), None


def sin_cos_backward(x, out, dout):
    sin, cos = out
    return (dout[0] * cos - dout[1] * sin,)


def add_square_backward(total, x, out, dout):
    return dout, 2 * x * dout
