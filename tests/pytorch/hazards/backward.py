def faulty_backward(x, how, out, dout):
    return (dout,) if how == "count" else (dout * (2 if how == "gradient" else 1), None)


def tally_backward(x, total, out, dout):
    assert total is None
    return dout, None
