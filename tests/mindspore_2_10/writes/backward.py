def add_to_backward(x, y, out, dout):
    return dout, dout


def store_backward(cache, key, out, dout):
    return None, dout * 2


def exchange_backward(a, b, out, dout):
    return dout[1], dout[0]


def grow_backward(x, rate, out, dout):
    return dout * out * rate, None
