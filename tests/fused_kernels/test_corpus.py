"""The descriptions that MindSpore's graph compiler really wrote."""

import importlib.util
import json
import random

import pytest

from harness.fused_kernels import largest_tensor
from harness.paths import SHARED
from opgen.fused_kernels.compiler.operations import OPS


def test_every_description_is_accepted(opgen, corpus):
    folders = [corpus / name for name in ("fused-kernels/desc", "fused-kernels/more", "fused-kernels-2.10")]
    result = opgen("dump", "--target=fused-kernel", "--strict", *folders)
    assert len(json.loads(result.stdout)) == 248 + 61, result.stderr


def test_every_op_of_the_vendors_table_is_known(corpus):
    table = json.loads((corpus / "fused-kernels/tbe_ops.json").read_text())
    assert table.keys() - OPS.keys() == {"Conv2D"}


@pytest.mark.full
def test_a_sample_passes_the_oracle(corpus, library):
    spec = importlib.util.spec_from_file_location("fused_oracle", SHARED / "tools/fused_oracle.py")
    oracle = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(oracle)
    paths = [*corpus.glob("fused-kernels/*/*"), *corpus.glob("fused-kernels-2.10/*")]
    every = [json.loads(path.read_bytes()) for path in sorted(paths)]
    sample = random.Random(0).sample([each for each in every if largest_tensor(each) <= 10**7], 80)
    path = str(library(sample, "-O2"))
    assert [each["op"] for each in sample if oracle.check(each, path)] == []
