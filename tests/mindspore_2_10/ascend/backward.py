from . import backwards, scale_add


def scale_add_backward(x, y, factor, out, dout):
    return scale_add(dout, None, factor), dout, None


def backwards_backward(tensors, factors, terms, more, out, dout):
    return backwards(dout, factors), None, None, None
