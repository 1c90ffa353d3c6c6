"""Each random program gives what NumPy gives, or raises."""

import collections
import importlib.util
import os
import re
import sys
import tempfile
import unittest
from pathlib import Path

import mindspore as ms
import numpy as np
import programs
import write_ops
from steps import DEVICE, forget_failure

SEEDS = range(int(os.environ.get("PROGRAMS", "8")))  # For each mode.
FOLDER = tempfile.TemporaryDirectory()  # ms.jit needs a function's source in a file.
NAMES_AN_OP = re.compile(r"For '(add_to|store|exchange|bump_each)'")


def capturing(mode):
    return lambda function: ms.jit(function, capture_mode=mode)


VALUES = {"eager": lambda function: function} | {
    mode: capturing(mode) for mode in ("ast", "bytecode", "trace")
}
GRADIENTS = {
    "grad": ms.grad,
    "jit(grad)": lambda function: ms.jit(ms.grad(function)),
    "grad(ast)": lambda function: ms.grad(ms.jit(function)),
    "grad(bytecode)": lambda function: ms.grad(capturing("bytecode")(function)),
}


def load(source, name, **names):
    path = Path(FOLDER.name, f"{name}.py")
    path.write_text(source)
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module).update({key: getattr(write_ops, key) for key in write_ops.__all__}, **names)
    spec.loader.exec_module(module)
    return module.program


def found(source, name, wrap, seed):
    """Odd seeds pass a plain list, and leave their tensors on the CPU."""
    state = [ms.Tensor(array, ms.float32) for array in programs.initial_state()]
    state = state if seed % 2 else [tensor.to(DEVICE) for tensor in state]
    state[4] = ms.Parameter(state[4], name=name, requires_grad=False)
    a, b, item, shared, weight = state
    function = wrap(
        load(source, name, shared=shared, weight=weight, ops=ms.ops, mint=ms.mint, Tensor=ms.Tensor)
    )
    is_plain = seed % 2 and "> 0:" not in source  # MindSpore can hang on a plain list's item in a branch.
    results = []
    for _ in range(2):
        result = function(a, b, [item] if is_plain else ms.mutable([item]), ms.Tensor(2))
        results += [tensor.asnumpy().copy() for tensor in (result if isinstance(result, tuple) else [result])]
    return results + [tensor.asnumpy() for tensor in state]


def outcome(mode, seed):
    """Gives its kind, and what to show of it. A program has "failed" if the error is MindSpore's own."""
    has_gradient = mode in GRADIENTS
    source = programs.Writer(seed, has_gradient, has_branches=DEVICE == "CPU" and mode != "trace").source()
    name = re.sub(r"\W", "_", f"program_{mode}_{seed}")
    try:
        results = found(source, name, (VALUES | GRADIENTS)[mode], seed)
    except Exception as error:
        forget_failure()
        return "refused" if NAMES_AN_OP.search(
            str(error)
        ) else "failed", f"{source}{str(error).strip()[:400]}"
    for index, (got, wanted) in enumerate(zip(results, programs.expected(source, has_gradient), strict=True)):
        if not np.allclose(got, wanted, rtol=1e-3, atol=1e-3):
            return "wrong", f"{source}result {index} is {got.tolist()}, not {wanted.tolist()}"
    return "right", source


class Differential(unittest.TestCase):
    def test_programs(self):
        for mode in VALUES | GRADIENTS:
            counts = collections.Counter()
            for seed in SEEDS:
                kind, text = outcome(mode, seed)
                counts[kind] += 1
                with self.subTest(mode=mode, seed=seed):
                    self.assertNotEqual(kind, "wrong", text)
            print(DEVICE, mode, dict(counts))
            if mode in (
                "eager",
                "ast",
            ):  # The others refuse most programs. allowed.py has some that work.
                self.assertGreater(counts["right"], 0, mode)
