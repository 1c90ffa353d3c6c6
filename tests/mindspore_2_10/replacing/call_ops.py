"""Calls MindSpore's built-in ops on made-up arguments, and records what came of each call.

    call_ops.py DEVICE OPS.json OUTCOMES.json [PACKAGE...]

OPS.json is from `opgen dump`. The packages are imported first. On Ascend an outcome is the trace of the
stand-in, and on the CPU it is the results. An op for which the device has no kernel gets null.
"""

import ast
import contextlib
import faulthandler
import importlib
import json
import os
import sys
import time
from pathlib import Path

import mindspore as ms
import numpy as np
from mindspore import _c_expression
from mindspore.ops import Primitive
from mindspore.ops._utils import arg_handler
from samples import DTYPES, SAMPLES, SHAPES, TENSOR_DTYPES, VALUES

REFUSALS = (RuntimeError, TypeError, ValueError, IndexError, AttributeError, KeyError)


def tensor(name, shape, dtype, position):
    """Each argument has its own values, and on Ascend its own offset, so that a swap of two shows."""
    chance = np.random.default_rng(position)
    dtype, size = TENSOR_DTYPES.get(name, dtype), int(np.prod(shape))
    values = chance.uniform(0.1, 0.9, size) if "float" in dtype else chance.integers(1, 4, size)
    values = values > 1 if dtype == "bool" else values
    if DEVICE == "CPU":
        return ms.Tensor(values.astype(dtype).reshape(shape))
    skip = 8 * (position + 1)
    storage = ms.Tensor(np.concatenate([np.zeros(skip), values]).astype(dtype)).to("Ascend")
    return storage.narrow(0, skip, size).view(shape)


def argument(op, position, shape, dtype, with_optionals):
    arg = op["args"][position]
    name, kind, given = arg["name"], arg["dtype"], SAMPLES.get(op["name"], {}).get(arg["name"])
    if arg["default"] == "None" and not with_optionals and not isinstance(given, list):
        return None
    if kind == "tensor":
        return tensor(name, shape if given is None else given, dtype, position)
    if kind.endswith("[tensor]"):
        return tuple(tensor(name, shape, dtype, position + 10 * item) for item in range(3))
    if given:
        value = given[0]
    elif arg["default"] not in (None, "None"):
        is_dtype = arg["default"].startswith("mstype.")
        value = getattr(ms, arg["default"][7:]) if is_dtype else ast.literal_eval(arg["default"])
    else:
        value = {"dtype_to_type_id": ms.float32, "str_to_enum": "mean"}.get(arg["handler"]) or VALUES[kind]
    if kind == "number" and not given and with_optionals:
        value += position  # Which tells two numbers apart.
    if arg["handler"] and arg["handler"] != "dtype_to_type_id" and value is not None:
        value = getattr(arg_handler, arg["handler"])(op["name"], name, value)
    return (value,) if kind == "tuple[int]" and isinstance(value, int) else value


def describe(result):
    if isinstance(result, (tuple, list)):
        return [describe(item) for item in result]
    values = result.asnumpy().tobytes().hex() if DEVICE == "CPU" else None
    return [str(result.dtype), result.shape, values]


def lines_of(path):
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return lines


class NoKernel(Exception):
    pass


def await_recovery():
    """After an error, MindSpore's worker fails each task that it finds, until it finds its queue empty."""
    for pause in (0, 0.01, 0.1, 1, 10):
        time.sleep(pause)
        with contextlib.suppress(*REFUSALS):
            ms.mint.neg(ms.Tensor([1.0])).asnumpy()
            return
    sys.exit("MindSpore still fails every op.")


def outcome(op, *choices):
    """None if MindSpore refuses the arguments."""
    try:
        arguments = [argument(op, position, *choices) for position in range(len(op["args"]))]
        ms.runtime.synchronize()
        lines_of(TRACE), lines_of(CALLS)
        result = getattr(_c_expression, f"pyboost_{op['name']}")(Primitive(op["class_name"]), arguments)
        ms.runtime.synchronize()
        launches = [json.loads(line) for line in lines_of(TRACE)]
        # The arguments show what was written in place.
        tensors = [item for item in arguments if isinstance(item, ms.Tensor)] if DEVICE == "CPU" else []
        calls = lines_of(CALLS).count(op["name"])
        return {"results": describe([result, tensors]), "launches": launches, "calls_of_ours": calls}
    except REFUSALS as error:
        await_recovery()
        if f"The kernel {op['class_name']} unregistered" in str(error):
            raise NoKernel from None
        return None


def outcomes(op):
    """For every dtype, with the first shape that the op takes."""
    for shape in SHAPES:
        found = {
            f"{dtype}, {shape}, {with_optionals}": outcome(op, shape, dtype, with_optionals)
            for dtype in DTYPES[DEVICE]
            for with_optionals in (False, True)
        }
        if any(found.values()):
            return found
    return {}


DEVICE, ops_file, outcomes_file, *packages = sys.argv[1:]
TRACE, CALLS = Path(outcomes_file + ".trace"), Path(outcomes_file + ".calls")
os.environ.update(OPGEN_HOST_ASCEND_TRACE=str(TRACE), OPGEN_HOST_ASCEND_TRACE_ONLY="1", TEST_CALLS=str(CALLS))
faulthandler.enable()
ms.set_device(DEVICE)
for package in packages:
    importlib.import_module(package)
found = {}
for name, op in json.loads(Path(ops_file).read_text()).items():
    print(name, file=sys.stderr, flush=True)  # For whoever reads of a crash.
    try:
        found[name] = outcomes(op)
    except NoKernel:
        found[name] = None
Path(outcomes_file).write_text(json.dumps(found))
