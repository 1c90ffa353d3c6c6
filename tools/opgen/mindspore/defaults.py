"""Checks that an argument's default is a value of its type, so that a slip is not taken for another value."""

from __future__ import annotations

import ast
import re

from opgen.diagnostics import Diagnostics, did_you_mean
from opgen.mindspore.model import Argument, DType, Element
from opgen.nodes import Node, Scalar

# What `mindspore.common.dtype` defines, from 2.4 to 2.10.
MSTYPES = frozenset(
    f"mstype.{name}"
    for name in """
    bool bool_ int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 bfloat16 complex64
    complex128 qint4x2 float8_e4m3fn float8_e5m2 hifloat8 byte short int intc long intp ubyte ushort uintc
    uintp half float single double cfloat cdouble int_ uint float_ number string list_ tuple_ tensor_type
    type_none
    """.split()  # noqa: SIM905
)

_FITTING: dict[Element, tuple[type, ...]] = {
    Element.TENSOR: (),
    Element.INT: (int,),
    Element.TYPE_ID: (int,),
    Element.FLOAT: (float, int),
    Element.BOOL: (bool,),
    Element.STR: (str,),
    Element.NUMBER: (int, float, bool),
}
_INT64 = range(-(2**63), 2**63)
_THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?")


def check_default(arg: Argument, node: Node, diagnostics: Diagnostics) -> None:
    """`node` holds the default as it was written."""
    if arg.default is None or arg.is_optional or arg.dtype.element is Element.ANY:
        return
    text = node.text.strip() if isinstance(node, Scalar) else ""
    if arg.default.is_mstype:
        if text not in MSTYPES:
            names = (name.removeprefix("mstype.") for name in MSTYPES)
            hint = did_you_mean(text.removeprefix("mstype."), names).replace(" '", " 'mstype.")
            diagnostics.error(node.location, f"MindSpore has no dtype {node.describe()}{hint}")
        elif not arg.handler and arg.dtype.element not in (Element.TYPE_ID, Element.INT):
            diagnostics.error(
                node.location, f"a dtype cannot be the default of an argument of type {arg.dtype}"
            )
        return
    value = ast.literal_eval(arg.default.python)
    if problem := _contradiction(arg, value, text):
        diagnostics.error(node.location, problem)
    elif not _is_accepted(arg, value):
        message = f"this default is not of type {arg.dtype}, so a call that relies on it may be refused"
        diagnostics.warn("doubtful-value", node.location, message, is_slip=False)


def _contradiction(arg: Argument, value: object, text: str) -> str | None:
    """Why `value` cannot be what was meant. A number that the framework might convert is not such a case."""
    dtype = arg.dtype
    is_sequence = isinstance(value, (tuple, list))
    items = list(value) if isinstance(value, (tuple, list)) else [value]
    if _THOUSANDS.fullmatch(text) and (",000" in text or not (dtype.container or _is_accepted(arg, value))):
        return f"a comma makes a tuple of {text}; for a number, write {text.replace(',', '')}"
    if dtype.element is not Element.FLOAT and any(type(item) is int and item not in _INT64 for item in items):
        return "this default does not fit in 64 bits"
    if _is_accepted(arg, value):
        return None
    wrong = f"this default is not of type {dtype}"
    if dtype.container and not is_sequence and text.startswith("("):
        return f"{wrong}; a tuple of one needs a comma, as in ({value!a},)"
    if dtype == DType(Element.STR) and not is_sequence:
        return f"{wrong}; for text, write \"'{text}'\""
    are_numbers = all(isinstance(item, (int, float)) for item in items) and dtype.element is not Element.STR
    loses_fraction = dtype.element not in (Element.FLOAT, Element.NUMBER, Element.TENSOR) and any(
        isinstance(item, float) and not item.is_integer() for item in items
    )
    takes_sequence = dtype.container or dtype.element is Element.TENSOR
    return wrong if not are_numbers or loses_fraction or (is_sequence and not takes_sequence) else None


def _is_accepted(arg: Argument, value: object) -> bool:
    """A handler may take anything."""
    return bool(arg.handler) or any(_fits(value, dtype) for dtype in (arg.dtype, *arg.type_cast))


def _fits(value: object, dtype: DType) -> bool:
    if dtype.container:
        return isinstance(value, (tuple, list)) and all(_fits(item, DType(dtype.element)) for item in value)
    return dtype.element is Element.ANY or type(value) in _FITTING[dtype.element]
