"""The gradients of the ops that training passes through. They hold for dynamic shapes too."""

from mindspore import ops

from . import rotary


def rms_norm_backward(x, weight, epsilon, out, dout):
    scale = ops.rsqrt((x * x).mean(-1, True) + epsilon)
    normed, scaled = x * scale, dout * weight
    # A gradient that is broadcast, as this one of `weight` is, gets summed.
    return (scaled - normed * (scaled * normed).mean(-1, True)) * scale, dout * normed, None


def rotary_backward(x, positions, base, out, dout):
    return rotary(dout, -positions, base), None, None


def swiglu_backward(x, out, dout):
    width = dout.shape[-1]
    gate, value = ops.narrow(x, -1, 0, width), ops.narrow(x, -1, width, width)
    sigmoid = ops.sigmoid(gate)
    slope = sigmoid * (1 + gate * (1 - sigmoid))
    return (ops.cat((dout * value * slope, dout * gate * sigmoid), -1),)


def attend_backward(query, key, value, positions, out, dout):
    # With the axes (batch, query, key, head, feature), each product is a broadcast and a sum.
    query, dout, key, value = query.unsqueeze(2), dout.unsqueeze(2), key.unsqueeze(1), value.unsqueeze(1)
    scale = ops.rsqrt(ops.ones_like(query).sum(4, keepdim=True))
    is_seen = ops.arange(key.shape[2]).reshape(1, 1, -1, 1, 1) <= positions.reshape(1, -1, 1, 1, 1)
    scores = (query * key).sum(4, keepdim=True) * scale - 1e30 * (~is_seen).astype(query.dtype)
    weights = ops.exp(scores - scores.amax(2, True))
    weights = weights / weights.sum(2, keepdim=True)
    dweights = (dout * value).sum(4, keepdim=True)
    dscores = weights * (dweights - (weights * dweights).sum(2, keepdim=True)) * scale
    return (dscores * key).sum(2), (dscores * query).sum(1), (weights * dout).sum(1), None
