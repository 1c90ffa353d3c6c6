"""The cases on MindSpore's current device, eagerly and in graphs."""

import builtins
import importlib
import re
import sys
import tempfile
import unittest
from pathlib import Path

import mindspore as ms
import numpy as np
from cases import DType, View, read_cases

import conformance

DEVICE = ms.get_context("device_target")
WRITERS = {"reverse_into", "bump_both", "bump_all"}
CASES = read_cases(is_ascend=DEVICE == "Ascend")


def dtype_name(name):
    return "bool_" if name == "bool" else name


def spelled(argument, views):
    if isinstance(argument, View):
        return f"t{views.index(argument)}"
    if isinstance(argument, DType):
        return f"ms.{dtype_name(argument.name)}"
    if isinstance(argument, tuple):
        return "(" + "".join(spelled(item, views) + ", " for item in argument) + ")"
    return (
        f"{argument + 1} - 1" if argument == -(2**63) else repr(argument)
    )  # ms.jit cannot read that literal.


def functions():
    """One for each case, which takes its tensors. ms.jit needs them in a file."""
    lines = ["import conformance", "import mindspore as ms"]
    for number, case in enumerate(CASES):
        views = case.views()
        lines.append(f"def case_{number}({', '.join(spelled(view, views) for view in views)}):")
        lines.append(f"    return conformance.{case.op}{spelled(case.arguments, views)}")
    sys.path.append(tempfile.mkdtemp())
    Path(sys.path[-1], "calls.py").write_text("\n".join(lines))
    return [getattr(importlib.import_module("calls"), f"case_{number}") for number in range(len(CASES))]


FUNCTIONS = functions()


def values_of(tensor):
    return (
        (tensor.float() if tensor.dtype == ms.bfloat16 else tensor).asnumpy().astype(float).ravel().tolist()
    )


def tensors_of(case):
    """The storages by name, and the arguments."""
    whole = {view.storage: view.shape for view in case.views() if view.strides is None}
    storages = {
        name: ms.Tensor(np.reshape(values, whole.get(name, -1)), getattr(ms, dtype_name(dtype))).to(DEVICE)
        for name, (dtype, values) in case.storages.items()
    }
    return storages, [
        ms.ops.auto_generate.as_strided(storages[view.storage], *view[1:])
        if view.strides
        else storages[view.storage]
        for view in case.views()
    ]


class Conformance(unittest.TestCase):
    def check(self, case, function):
        storages, tensors = tensors_of(case)

        def run():
            result = function(*tensors)
            outputs = result if isinstance(result, tuple) else (result,)
            return [(str(out.dtype).lower(), out.shape, values_of(out)) for out in outputs]

        if case.error:
            kind, text = case.error
            # CANN's interface has one kind of failure for all that a kernel does.
            kinds = getattr(builtins, kind), *([RuntimeError] if DEVICE == "Ascend" else [])
            with self.assertRaisesRegex(kinds, f"For '{case.op}', .*{re.escape(text)}"):
                run()
        else:
            self.assertEqual(run(), case.outputs)
        self.assertEqual(
            {name: values_of(tensor) for name, tensor in storages.items()}, case.expected_storages()
        )

    def test_eagerly(self):
        for case, function in zip(CASES, FUNCTIONS, strict=True):
            with self.subTest(case.name):
                self.check(case, function)

    def test_in_graphs(self):
        for case, function in zip(CASES, FUNCTIONS, strict=True):
            with self.subTest(case.name):
                if DEVICE == "CPU" and case.op in WRITERS and any(view.strides for view in case.views()):
                    self.check_or_refuse(case, ms.jit(function))
                else:
                    self.check(case, ms.jit(function))

    def check_or_refuse(self, case, function):
        """MindSpore itself lets no CPU graph write to a strided argument."""
        try:
            self.check(case, function)
        except (RuntimeError, AssertionError) as error:
            self.assertRegex(
                str(error), r"Conformance\w+-op\d+ is an inplace op and does not support view input"
            )

    def test_every_op_has_a_case(self):
        self.assertEqual(
            {case.op for case in CASES},
            {name for name in conformance.__all__ if name + "_op" in conformance.__all__},
        )
