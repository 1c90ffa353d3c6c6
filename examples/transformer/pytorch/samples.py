"""What the checker tries each op on. It also runs torch.library.opcheck."""

import llm_ops
import torch
from llm_ops.testing import Sample

torch.manual_seed(0)
POSITIONS = torch.tensor([1, 2, 4])
PROBABILITIES = torch.tensor([0.1, 0.4, 0.0, 0.3, 0.2])


def normal(*shape):
    return torch.randn(shape)


def rms_norm(x, weight, epsilon):
    return x / ((x * x).mean(-1, keepdims=True) + epsilon) ** 0.5 * weight


SAMPLES = [
    # Enough rows for several threads.
    Sample(llm_ops.rms_norm, (normal(301, 64), normal(64)), reference=rms_norm),
    Sample(llm_ops.rotary, (normal(2, 3, 2, 4), POSITIONS)),
    Sample(llm_ops.swiglu, (normal(3, 8).bfloat16(),)),
    Sample(llm_ops.attend, (normal(2, 3, 2, 4), normal(2, 5, 2, 4), normal(2, 5, 2, 4), POSITIONS)),
    Sample(llm_ops.store, (normal(2, 5, 2, 4), normal(2, 3, 2, 4), POSITIONS)),
    Sample(llm_ops.likely_tokens, (PROBABILITIES, 0.25), reference=lambda p, least: (p >= least).nonzero()),
    Sample(llm_ops.draw_token, (PROBABILITIES,)),
]
