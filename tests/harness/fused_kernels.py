"""Writes, evaluates and calls fused kernels. The tests and the benchmark share this."""

import ctypes
import functools
import importlib
import math
import os
import subprocess
import sys

import ml_dtypes
import numpy

from harness.paths import ROOT

FLOATS = ["float16", "bfloat16", "float32", "float64"]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = ["bool", *INTEGERS, *FLOATS]

# The ops that are one function of NumPy, which JAX spells the same way.
UFUNCS = dict(
    pair.split("=")
    for pair in """
    Abs=abs ACos=arccos Acosh=arccosh Add=add Asin=arcsin Asinh=arcsinh Atan=arctan Atan2=arctan2 Cos=cos
    Equal=equal Exp=exp Expm1=expm1 Floor=floor FloorDiv=floor_divide FloorMod=mod Greater=greater
    GreaterEqual=greater_equal IsFinite=isfinite IsInf=isinf IsNan=isnan Less=less LessEqual=less_equal
    Log=log LogicalAnd=logical_and LogicalNot=logical_not LogicalOr=logical_or Maximum=maximum Minimum=minimum
    Mod=fmod Mul=multiply Neg=negative NotEqual=not_equal Pow=power Round=rint Select=where Sign=sign Sin=sin
    Sqrt=sqrt Square=square Sub=subtract Tanh=tanh TensorAdd=add
    """.split()  # noqa: SIM905
)
REDUCTIONS = {"ReduceSum": "sum", "ReduceMax": "max", "ReduceMin": "min"}


def is_float(array):
    return array.dtype.name in FLOATS


def tensor(name, shape, dtype="float32", **more):
    return {"tensor_name": name, "shape": list(shape), "data_type": dtype, **more}


def op(name, operands, result, **attributes):
    return {
        "name": name,
        "input_desc": [[operand] for operand in operands],
        "output_desc": [result],
        "attr": [{"name": key, "value": value} for key, value in attributes.items()],
    }


def describe(name, inputs, ops, outputs):
    return {"op": name, "input_desc": [[t] for t in inputs], "op_desc": ops, "output_desc": outputs}


def inputs_of(item):
    return [t for group in item["input_desc"] or [] for t in group]


def largest_tensor(description):
    tensors = inputs_of(description) + [item["output_desc"][0] for item in description["op_desc"]]
    return max(math.prod(t["shape"]) for t in tensors)


def evaluate(description, arrays, xp=numpy):
    """The new value of each tensor that the kernel writes, by its position. `xp` is NumPy, or JAX's."""
    names = [t["tensor_name"] for t in inputs_of(description)]
    values, written, tokens = dict(zip(names, arrays, strict=True)), {}, set()
    for item in description["op_desc"]:
        declared, result = inputs_of(item), item["output_desc"][0]
        attributes = {attribute["name"]: attribute["value"] for attribute in item.get("attr") or []}
        operands = [
            xp.full(t["shape"], t["value"], t["data_type"])
            if "value" in t
            else values[t["tensor_name"]].reshape(t["shape"])
            for t in declared
        ]
        if item["name"].endswith("Assign"):
            assigned = xp.broadcast_to(operands[1], operands[0].shape)
            written[names.index(declared[0]["tensor_name"])] = assigned
            value = assigned if item["name"] == "Assign" else operands[-1]
            if attributes.get("fake_output") or math.prod(result["shape"]) != value.size:
                tokens.add(result["tensor_name"])
        else:
            with numpy.errstate(all="ignore"):
                value = _compute(xp, item["name"], _in_blocks(xp, operands, declared), attributes, result)
                value = xp.asarray(value).astype(result["data_type"], copy=False)
        values[result["tensor_name"]] = value
    for position, t in enumerate(description["output_desc"], len(names)):
        if t["tensor_name"] not in tokens:
            written[position] = values[t["tensor_name"]].reshape(t["shape"])
    return written


def _in_blocks(xp, operands, declared):
    """Gives each plain operand beside a FRACTAL_NZ one that order too."""
    rank = max((len(t["shape"]) for t in declared if t.get("format") == "FRACTAL_NZ"), default=0)
    for x in operands:
        if rank and x.ndim <= rank - 2:
            *batch, m, n = xp.atleast_2d(x).shape
            x = xp.einsum(
                "...aibj->...baij", x.reshape(*batch, -(-m // 16), min(m, 16), -(-n // 16), min(n, 16))
            )
        yield x


def _compute(xp, name, operands, attributes, result):
    x, *rest = operands
    if name in UFUNCS:
        return getattr(xp, UFUNCS[name])(x, *rest)
    wide = "float32" if is_float(x) and x.dtype.itemsize == 2 else x.dtype
    if name in REDUCTIONS:
        axes = tuple(int(axis) for axis in numpy.ravel(attributes["axis"])) or None
        options = {"dtype": wide} if name == "ReduceSum" else {}
        return getattr(xp, REDUCTIONS[name])(x, axes, **options).reshape(result["shape"])
    match name:
        case "Div" | "RealDiv":
            return x / rest[0] if is_float(x) else (x - xp.fmod(x, rest[0])) // rest[0]
        case "Reciprocal":
            return 1 / x if is_float(x) else xp.where(abs(x) == 1, x, 0)
        case "Rsqrt":
            return 1 / xp.sqrt(x.astype(wide, copy=False))
        case "Relu":
            return xp.maximum(x, xp.zeros((), x.dtype))
        case "Erf" if xp is not numpy:
            return importlib.import_module("jax.lax").erf(x)
        case "Erf" | "Erfc":
            return numpy.vectorize(getattr(math, name.lower()))(x.astype("float64"))
        case "Gelu":  # (1 + tanh(u)) / 2 is the logistic function of 2u.
            x = x.astype("float64")
            return x / (1 + xp.exp(-2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
        case "AddN":
            return functools.reduce(xp.add, rest, x)
        case "Cast" | "Reshape":
            return x.reshape(result["shape"])
        case "BroadcastTo":
            return xp.broadcast_to(x, result["shape"])
        case "StridedSlice":
            return x[tuple(map(slice, attributes["begin"], attributes["end"], attributes["strides"]))]
        case "Tile":
            return xp.tile(x, attributes["dims"])
        case "Transpose":
            return x.transpose(attributes["perm"])
    assert name.endswith("MatMul"), name
    a, b = (m.mT if attributes.get(key) else m for m, key in ((x, "transpose_a"), (rest[0], "transpose_b")))
    return sum(rest[1:], a.astype(wide, copy=False) @ b.astype(wide, copy=False))


def empty_outputs(description):
    return [numpy.empty(t["shape"], t["data_type"]) for t in description["output_desc"]]


class Compiled:
    """A kernel in a shared library. The shapes and dtypes that it is told are those of `like`."""

    def __init__(self, library, name, like):
        self.function = getattr(ctypes.CDLL(str(library)), name)
        self._shapes = [numpy.array(array.shape, "int64") for array in like]
        self.description = [
            numpy.array([array.ndim for array in like], "int32").ctypes,
            numpy.array([shape.ctypes.data for shape in self._shapes], "uintp").ctypes,
            (ctypes.c_char_p * len(like))(*(array.dtype.name.encode() for array in like)),
        ]

    def __call__(self, arrays):
        addresses = (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
        return self.function(len(arrays), addresses, *self.description, None, None)


def fuse(folder, *arguments, **environment):
    """Starts `opgen fuse` in a folder, which also gets the cache. Its command cannot import opgen."""
    start = f"import sys; sys.path.append({str(ROOT / 'tools')!r}); import opgen.__main__"
    return subprocess.Popen(
        [sys.executable, "-c", start, "fuse", "--cache=cache", *arguments],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def epsilon(dtype):
    return float(ml_dtypes.finfo(dtype).eps)
