"""The cases in PyTorch, eagerly and compiled: on the CPU, or on an NPU if CANN is set up."""

import builtins
import os
import re
import unittest
from dataclasses import replace

import torch
import torch_conformance
from cases import DType, View, read_cases

DEVICE = "npu" if "ASCEND_HOME_PATH" in os.environ else "cpu"
CASES = read_cases(is_ascend=DEVICE == "npu")


def function_of(case):
    """It takes the storages, so that a graph sees which views share one."""

    def spelled(argument):
        if isinstance(argument, View):
            layout = "view" if argument.strides is None else "as_strided"
            return f"{argument.storage}.{layout}{argument[1:] if argument.strides else argument[1:2]}"
        if isinstance(argument, DType):
            return f"torch.{argument.name}"
        if isinstance(argument, tuple):
            return "(" + "".join(spelled(item) + ", " for item in argument) + ")"
        return repr(argument)

    return eval(f"lambda {', '.join(case.storages)}: torch_conformance.{case.op}{spelled(case.arguments)}")


def values_of(tensor):
    return [float(value) for value in tensor.cpu().reshape(-1).tolist()]


class Conformance(unittest.TestCase):
    def check(self, case, function):
        storages = {
            name: torch.tensor(values, dtype=torch.float64).to(getattr(torch, dtype)).to(DEVICE)
            for name, (dtype, values) in case.storages.items()
        }

        def run():
            result = function(*storages.values())
            outputs = result if isinstance(result, tuple) else (result,)
            return [(str(out.dtype).removeprefix("torch."), out.shape, values_of(out)) for out in outputs]

        if case.error:
            kind, text = case.error
            # CANN's interface has one kind of failure for all that a kernel does.
            kinds = getattr(builtins, kind), *([RuntimeError] if DEVICE == "npu" else [])
            with self.assertRaisesRegex(kinds, f"For '{case.op}', .*{re.escape(text)}"):
                run()
        else:
            self.assertEqual(run(), case.outputs)
        self.assertEqual({name: values_of(it) for name, it in storages.items()}, case.expected_storages())

    def test_eagerly(self):
        for case in CASES:
            with self.subTest(case.name):
                self.check(case, function_of(case))

    @unittest.skipIf(DEVICE == "npu", "a graph calls the same kernel on every device")
    def test_compiled(self):
        for case in CASES:
            # PyTorch wraps what a fake kernel raises in an error of its own.
            if case.error and case.name.startswith("infer"):
                case = replace(case, error=("RuntimeError", case.error[1]))
            with self.subTest(case.name):
                self.check(case, torch.compile(function_of(case), backend="aot_eager", fullgraph=True))

    def test_every_op_has_a_case(self):
        self.assertEqual({case.op for case in CASES}, set(torch_conformance.__all__))
