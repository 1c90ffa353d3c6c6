"""What the checker tries each op on. It also runs torch.library.opcheck."""

import example_ops
import torch
from example_ops.testing import Sample

torch.manual_seed(0)
X, Y, ROW = (torch.randn(shape, dtype=torch.float64) for shape in [(3, 4), (3, 4), (4,)])

SAMPLES = [
    Sample(example_ops.add_square, (X, Y), reference=lambda total, x: total + x * x),
    Sample(example_ops.affine, (X, ROW, -ROW), reference=lambda x, weight, bias: x * weight + bias),
    Sample(example_ops.axpy, (X, Y), {"alpha": 2.5}, reference=lambda x, y, alpha: alpha * x + y),
    Sample(example_ops.chop, (X, (4, 8)), reference=lambda x, _: (x.ravel()[:4], x.ravel()[4:])),
    Sample(example_ops.ravel_all, ((X, ROW),), reference=lambda tensors: torch.cat([X.ravel(), ROW])),
    Sample(example_ops.sin_cos, (X,), reference=lambda x: (X.sin(), X.cos())),
    Sample(example_ops.snap, (X, "up", 0.5), reference=lambda *_: (X * 2).ceil() / 2),
    Sample(example_ops.sum_squares, (X, (0,)), reference=lambda x, axes, _: (x * x).sum(axes)),
]
