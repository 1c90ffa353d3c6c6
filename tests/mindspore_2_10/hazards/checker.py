"""Each planted fault fails the check that is meant for it."""

import os
import unittest

import hazard_ops
import mindspore as ms
import numpy as np
from hazard_ops.testing import CheckFailure, Sample, check_op

X = np.random.default_rng(0).normal(size=(13, 3)).astype(np.float32)
FAULTS = {
    "changes its input": ("memory", "changed 'x', which the YAML does not name"),
    "skips the last": ("memory", "left element 38 of 'out' unwritten"),
    "writes past the end": ("memory", "wrote past the end of 'out'"),
    "writes before the start": ("memory", "wrote before the start of 'out'"),
    "reads past the end": ("memory", "reads outside its inputs"),
    "adds to its output": ("memory", "reads an output that it has not written"),
    "is random": ("memory", "side_effect_hidden"),
    "states a wrong shape": ("dynamic", "FaultyInferDynamic"),
    "has a wrong gradient": (
        "gradient",
        "the gradient of 'x' differs between eager mode and finite differences",
    ),
    "transposes its gradient": ("gradient", "faulty_backward must give 'x'"),
}
SAMPLES = [
    Sample(hazard_ops.distinct, (np.round(X),)),
    Sample(hazard_ops.put, (X, X[:2])),
    Sample(hazard_ops.scale__op, (X, 3.0)),
    Sample(hazard_ops.swap, (X, -X)),
]


class Checker(unittest.TestCase):
    def assert_fails(self, check, message, *arguments, **options):
        with self.assertRaisesRegex(CheckFailure, f"fails the check '{check}': (?s:.*){message}") as caught:
            check_op(*arguments, **options)
        self.assertEqual(caught.exception.check, check)

    def test_a_sound_op_passes_them_all(self):
        passed = check_op(hazard_ops.faulty, [X], {"fault": "none"}, reference=lambda x, _: 2 * x)
        self.assertEqual(
            passed, ["memory", "repeatable", "reference", "strided", "empty", "jit", "dynamic", "gradient"]
        )

    def test_aliases_are_tried_on_an_op_that_writes(self):
        for function in (hazard_ops.put, hazard_ops.swap):
            self.assertIn("aliases", check_op(function, (X, -X), skip=["jit", "gradient"]))

    def test_planted_faults(self):
        for fault, (check, message) in FAULTS.items():
            with self.subTest(fault=fault):
                x = ms.Tensor(X)
                self.assert_fails(check, message, hazard_ops.faulty, (x, fault))
                np.testing.assert_array_equal(x.asnumpy(), X)

    @unittest.skipUnless(os.uname().machine == "x86_64", "Elsewhere a division by zero gives 0.")
    def test_a_division_by_an_empty_size(self):
        self.assert_fails("empty", "divided by zero", hazard_ops.faulty, (X, "divides by the size"))

    def test_a_wrong_value(self):
        self.assert_fails(
            "reference", r"at \(0, 0\)", hazard_ops.faulty, (X, "none"), reference=lambda x, _: x
        )

    def test_without_the_guards(self):
        self.assert_fails("repeatable", "two calls", hazard_ops.faulty, (X, "is random"), skip=["memory"])

    def test_misuse(self):
        with self.assertRaisesRegex(ValueError, "no check 'gradients'"):
            check_op(hazard_ops.rows, [X], skip=["gradients"])
        with self.assertRaisesRegex(TypeError, "is not an op of hazard_ops"):
            check_op(ms.ops.relu, [X])
