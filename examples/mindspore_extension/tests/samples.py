"""What the checker tries each op on."""

import example_ops
import numpy as np
from example_ops.testing import Sample

RANDOM = np.random.default_rng(0)
X, Y, ROW = RANDOM.normal(size=(3, 4)), RANDOM.normal(size=(3, 4)), RANDOM.normal(size=4)

SAMPLES = [
    Sample(example_ops.add_square, (X, Y)),
    Sample(example_ops.affine, (X, ROW, -ROW)),
    Sample(example_ops.axpy, (X, Y), {"alpha": 2.5}),
    Sample(example_ops.chop, (X, (4, 8))),
    Sample(example_ops.ravel_all, ((X, ROW),)),
    Sample(example_ops.sin_cos, (X,)),
    Sample(example_ops.snap, (X, "up", 0.5)),
    Sample(example_ops.sum_squares, (X, (0,))),
]
