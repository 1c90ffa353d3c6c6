"""What the aclnn table says reaches the kernel."""

import json
import os
import tempfile
import unittest
from unittest import mock

import hazards
import torch


class OnNpu(unittest.TestCase):
    def test_the_call_is_the_tables(self):
        a, b = torch.tensor([1.0, 2]).npu(), torch.tensor([0.0, 10, 0, 20]).npu()[1::2]
        with (
            tempfile.NamedTemporaryFile() as trace,
            mock.patch.dict(os.environ, OPGEN_HOST_ASCEND_TRACE=trace.name),
        ):
            self.assertEqual(hazards.mix(a, b, 0.5, torch.tensor([3, 4]).npu()).cpu().tolist(), [6, 12])
            (launch,) = map(json.loads, trace)
        first, second, _, *rest = launch["arguments"]
        self.assertEqual((launch["kernel"], rest), ("aclnnMix", [0.5, [3, 4]]))
        self.assertEqual([(it["strides"], it["offset"]) for it in (first, second)], [([2], 1), ([1], 0)])

    def test_a_graph_and_its_gradient(self):
        x = torch.ones(2).npu().requires_grad_()
        function = torch.compile(lambda x: hazards.faulty(x * 2) * 3, backend="aot_eager", fullgraph=True)
        function(x).sum().backward()
        self.assertEqual(x.grad.cpu().tolist(), [6, 6])

    def test_tensors_on_two_devices(self):
        with self.assertRaisesRegex(RuntimeError, "For 'tally', tensors must be on one device"):
            hazards.tally(torch.ones(2), torch.ones(2).npu())
