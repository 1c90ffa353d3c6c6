from . import backwards, scale_add


def scale_add_backward(x, y, factor, out, dout):
    return scale_add(dout, None, factor), dout, None


def backwards_backward(tensors, factor, out, dout):
    return backwards(dout, factor), None
