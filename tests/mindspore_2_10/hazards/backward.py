from mindspore import ops


def scale__backward(x, factor, out, dout):
    return dout * factor, None


def put_backward(cache, key, out, dout):
    return None, 2 * dout


def swap_backward(a, b, out, dout):
    return dout[1], dout[0]


def faulty_backward(x, fault, out, dout):
    if fault == "has a wrong gradient":
        return 3 * dout, None
    if fault == "broadcasts its gradient":
        return ops.stack((dout, dout)), None
    if fault == "repeats its gradient":
        return ops.cat((dout, dout)), None
    if fault == "widens its gradient":
        return (2 * dout).double(), None
    if fault == "sums its gradient":
        return 2 * dout.sum(), None
    if fault == "transposes its gradient":
        return 2 * dout.T, None
    return 2 * dout, None
