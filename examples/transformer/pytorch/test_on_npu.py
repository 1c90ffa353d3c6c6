"""The block on an NPU, or on the stand-in for one, between torch_npu's own ops."""

import subprocess
import sys
import unittest
from dataclasses import replace

import llm_ops
import samples
import torch
import torch_npu
from llm_ops.block import Block
from test_block import BATCHES, HEADS, WEIGHTS
from torch.testing import assert_close


class OnNpu(unittest.TestCase):
    def test_a_step_of_training_equals_the_cpus(self):
        def step(device):
            block = Block(WEIGHTS, HEADS).to(device)
            loss = block(*(tensor.to(device) for tensor in BATCHES[0])).square().mean()
            loss.backward()
            with torch.no_grad():
                for weight in block.parameters():
                    weight.add_(weight.grad, alpha=-0.05)
            return [tensor.detach().cpu() for tensor in (loss, *block.parameters())]

        assert_close(step("npu"), step("cpu"))

    def test_each_op_passes_the_checker(self):
        for sample in samples.SAMPLES:
            arguments = [it.npu() if isinstance(it, torch.Tensor) else it for it in sample.args]
            with self.subTest(sample.function.__name__):
                self.assertIn(
                    "cpu", replace(sample, args=arguments, skip=["jit", "gradient", "opcheck"]).check()
                )

    def test_an_op_waits_for_what_torch_npu_has_queued(self):
        x, slow = torch.zeros(2).npu(), torch.ones(64, 64).npu()
        for _ in range(4):
            torch.mm(slow, slow)
            x += 50
        self.assertEqual(llm_ops.swiglu(x).cpu().tolist(), [40000])

    def test_a_private_format_is_refused(self):
        torch.npu.config.allow_internal_format = True
        self.addCleanup(setattr, torch.npu.config, "allow_internal_format", False)
        x = torch_npu.empty_with_format((16, 16), device="npu", acl_format=torch_npu.Format.FRACTAL_NZ)
        with self.assertRaisesRegex(ValueError, "For 'swiglu', 'x' has a private format"):
            llm_ops.swiglu(x)

    def test_a_kernel_that_is_missing_is_named(self):
        """In a process of its own, as torch_npu's queue takes no more work after a failure."""
        script = "import torch; print(torch.ones(2).npu().tanh().cpu())"
        result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("host_ascend: Tanh: this op has no aclnn kernel", result.stderr)
