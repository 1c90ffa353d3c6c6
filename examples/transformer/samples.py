"""What the checker tries each op on."""

import llm_ops
import mindspore as ms
import numpy as np
from llm_ops.testing import Sample

RANDOM = np.random.default_rng(0)
POSITIONS = np.array([1, 2, 4])
PROBABILITIES = np.array([0.1, 0.4, 0.0, 0.3, 0.2], np.float32)


def normal(*shape, dtype=ms.float32):
    return ms.Tensor(RANDOM.normal(size=shape).astype(np.float32), dtype)


def rms_norm(x, weight, epsilon):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + epsilon) * weight


SAMPLES = [
    Sample(llm_ops.rms_norm, (normal(2, 3, 8), normal(8)), reference=rms_norm),
    # Enough rows for several threads.
    Sample(
        llm_ops.rms_norm,
        (normal(301, 64, dtype=ms.float16), normal(64, dtype=ms.float16)),
        reference=lambda x, weight, epsilon: rms_norm(x.astype(np.float32), weight, epsilon),
        skip=["gradient"],
    ),
    Sample(llm_ops.rotary, (normal(2, 3, 2, 4), POSITIONS)),
    Sample(llm_ops.swiglu, (normal(3, 8, dtype=ms.bfloat16),)),
    Sample(llm_ops.attend, (normal(2, 3, 2, 4), normal(2, 5, 2, 4), normal(2, 5, 2, 4), POSITIONS)),
    Sample(llm_ops.store, (normal(2, 5, 2, 4), normal(2, 3, 2, 4), POSITIONS)),
    Sample(
        llm_ops.likely_tokens, (PROBABILITIES, 0.25), reference=lambda p, least: np.flatnonzero(p >= least)
    ),
    Sample(llm_ops.draw_token, (PROBABILITIES,)),
]
