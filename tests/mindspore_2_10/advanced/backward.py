def cube_backward(x, out, dout):
    return (3 * x * x * dout,)


def twice_backward(x, shift, out, dout):
    return 2 * dout, None


def square_backward(x, out, dout):
    return 2 * x * dout  # Wrong on purpose: it is no tuple.
