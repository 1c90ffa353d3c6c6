"""How C++ spells the parts of a nest. Templates get this module as `cpp`."""

from __future__ import annotations

import math

from opgen.fused_kernels.compiler.dtypes import DType, Number
from opgen.fused_kernels.compiler.functions import CAST
from opgen.fused_kernels.compiler.graph import Buffer
from opgen.fused_kernels.compiler.nest import Apply, Element, Step

_STORED_TYPES = {
    DType.BOOL: "Bool",
    DType.FLOAT16: "Half",
    DType.BFLOAT16: "BFloat",
    DType.FLOAT32: "float",
    DType.FLOAT64: "double",
    DType.COMPLEX64: "Pair<float>",
    DType.COMPLEX128: "Pair<double>",
}


def stored_type(dtype: DType) -> str:
    return _STORED_TYPES.get(dtype, f"{dtype.value}_t")


def value_type(dtype: DType) -> str:
    return "bool" if dtype is DType.BOOL else stored_type(dtype.computed_as)


def name(buffer: Buffer) -> str:
    return f"{'local' if buffer.is_local else 'buffer'}{buffer.number}"


def element(place: Element) -> str:
    terms = [f"i{loop.number}" + f" * {stride}" * (stride != 1) for loop, stride in place.strides.items()]
    terms += [str(place.start)] * (place.start != 0)
    return f"{name(place.buffer)}[{' + '.join(terms + ['lane'] * place.by_lane) or 0}]"


def first_lane(place: Element) -> str:
    return f"&{element(place._replace(by_lane=False))}"


def literal(number: Number, dtype: DType) -> str:
    kind = value_type(dtype)
    if dtype is DType.BOOL:
        return "true" if number else "false"
    if not dtype.is_float:  # The least int64_t is no literal, and the greatest uint64_t needs a suffix.
        return "INT64_MIN" if number == -(1 << 63) else f"{kind}{{{number}{'u' * (number >= 1 << 63)}}}"
    if math.isnan(number):
        return f"kNan<{kind}>"
    if math.isinf(number):
        return f"{'-' * (number < 0)}kInfinity<{kind}>"
    return f"{float(number)!r}{'f' * (kind == 'float')}"


def expression(step: Step) -> str:
    match step.source:
        case Element() as place:
            return f"Load({element(place)})"
        case Apply(function, operands):
            callee = f"Cast<{stored_type(step.dtype)}>" if function is CAST else function.name
            return f"{callee}({', '.join(f'v{operand.number}' for operand in operands)})"
        case number:
            return literal(number, step.dtype)
