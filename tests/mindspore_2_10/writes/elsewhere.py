"""Code that is given an op, and imports nothing of its package."""


def apply(function, x):
    return function(x)


def _pair(write, x, y):
    return write(x, y), y * 2


def ignoring(write, x, y):
    return _pair(write, x, y)[1] + x * 2
