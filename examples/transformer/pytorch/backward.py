"""The gradients of the ops that training passes through."""

import torch

from . import rotary


def rms_norm_backward(x, weight, epsilon, out, dout):
    scale = torch.rsqrt((x * x).mean(-1, keepdim=True) + epsilon)
    normed, scaled = x * scale, dout * weight
    # A gradient that is broadcast, as this one of `weight` is, gets summed.
    return (scaled - normed * (scaled * normed).mean(-1, keepdim=True)) * scale, dout * normed, None


def rotary_backward(x, positions, base, out, dout):
    return rotary(dout, -positions, base), None, None


def swiglu_backward(x, out, dout):
    gate, value = x.split(dout.shape[-1], -1)
    sigmoid = gate.sigmoid()
    slope = sigmoid * (1 + gate * (1 - sigmoid))
    return (torch.cat((dout * value * slope, dout * gate * sigmoid), -1),)


def attend_backward(query, key, value, positions, out, dout):
    query, key, value, dout = (tensor.transpose(1, 2) for tensor in (query, key, value, dout))
    scale = query.shape[-1] ** -0.5
    is_hidden = torch.arange(key.shape[2], device=key.device) > positions[:, None]
    weights = (query @ key.mT * scale).masked_fill(is_hidden, -torch.inf).softmax(-1)
    dweights = dout @ value.mT
    dscores = weights * (dweights - (weights * dweights).sum(-1, keepdim=True)) * scale
    gradients = dscores @ key, dscores.mT @ query, weights.mT @ dout
    return *(gradient.transpose(1, 2) for gradient in gradients), None
