"""The functions of single elements. Each has a namesake in the support headers."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from opgen.fused_kernels.compiler.dtypes import COMPLEX_PARTS, DType


class Takes(Enum):
    ANYTHING = "real numbers or bools"
    NUMBERS = "numbers"
    FLOATS = "floating-point numbers"
    BOOLS = "bools"
    COMPLEX = "complex numbers"

    def admits(self, dtype: DType) -> bool:
        if dtype in COMPLEX_PARTS or self is Takes.COMPLEX:
            return dtype in COMPLEX_PARTS and self is Takes.COMPLEX
        if dtype is DType.BOOL:
            return self in (Takes.ANYTHING, Takes.BOOLS)
        return dtype.is_float if self is Takes.FLOATS else self is not Takes.BOOLS


class Function(NamedTuple):
    name: str
    arity: int
    takes: Takes
    is_test: bool = False  # It gives a bool.
    is_exact: bool = False  # Its result never needs rounding.
    is_costly: bool = False  # Loading its result is cheaper than computing it again.

    def __str__(self) -> str:
        return self.name


def _family(names: str, arity: int, takes: Takes, **traits: bool) -> dict[str, Function]:
    return {name: Function(name, arity, takes, **traits) for name in names.split()}


# By the name that descriptions use.
ELEMENTWISE = {
    **_family("Abs Neg Relu Sign", 1, Takes.NUMBERS, is_exact=True),
    **_family("Square Reciprocal", 1, Takes.NUMBERS),
    **_family("Floor", 1, Takes.FLOATS, is_exact=True),
    **_family("Sqrt Rsqrt Exp Expm1 Log Tanh Gelu Erf Erfc", 1, Takes.FLOATS, is_costly=True),
    **_family("Sin Cos Asin ACos Atan Asinh Acosh", 1, Takes.FLOATS, is_costly=True),
    **_family("Add Sub Mul Div", 2, Takes.NUMBERS),
    **_family("Pow Mod FloorMod FloorDiv", 2, Takes.NUMBERS, is_costly=True),
    **_family("Atan2", 2, Takes.FLOATS, is_costly=True),
    **_family("Maximum Minimum", 2, Takes.ANYTHING, is_exact=True),
    **_family("Equal NotEqual Less LessEqual Greater GreaterEqual", 2, Takes.ANYTHING, is_test=True),
    **_family("IsNan IsInf IsFinite", 1, Takes.FLOATS, is_test=True),
    **_family("LogicalNot", 1, Takes.BOOLS, is_test=True),
    **_family("LogicalAnd LogicalOr", 2, Takes.BOOLS, is_test=True),
}
ADD, MUL, DIV, POW = (ELEMENTWISE[name] for name in ("Add", "Mul", "Div", "Pow"))
RECIPROCAL = ELEMENTWISE["Reciprocal"]
MAXIMUM, MINIMUM = ELEMENTWISE["Maximum"], ELEMENTWISE["Minimum"]
ELEMENTWISE |= {"TensorAdd": ADD, "RealDiv": DIV}

OF_BOOLS = {ADD: ELEMENTWISE["LogicalOr"], MUL: ELEMENTWISE["LogicalAnd"]}
PARTS = _family("CReal CImag", 1, Takes.COMPLEX, is_exact=True)
COMPLEX = Function("Complex", 2, Takes.FLOATS, is_exact=True)

REDUCTIONS = {"ReduceSum": ADD, "ReduceMax": MAXIMUM, "ReduceMin": MINIMUM}

CAST = Function("Cast", 1, Takes.ANYTHING, is_exact=True)  # To the same dtype, it is a copy.
SELECT = Function("Select", 3, Takes.ANYTHING, is_exact=True)
ROUND = Function("Round", 1, Takes.FLOATS, is_exact=True)  # A half goes to the even neighbour.
ROOT = Function("Root", 1, Takes.FLOATS, is_costly=True)  # The power 0.5.
