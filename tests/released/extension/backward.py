def pinned_scale_backward(x, factor, shift, out, dout):
    return dout * factor, None, None
