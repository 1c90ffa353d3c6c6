"""Keeps names from YAML clear of C++'s own, and of MindSpore's."""

from __future__ import annotations

import re
from collections.abc import Iterable

KEYWORDS = frozenset(
    """alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return
    co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do
    double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template
    this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile
    while xor xor_eq""".split()  # noqa: SIM905
)
_MACROS = frozenset(("errno", "i386", "linux", "stderr", "stdin", "stdout", "unix"))

# What generated code refers to, unqualified, from the namespace that the op classes are in.
_TAKEN_CLASS_NAMES = frozenset(
    """BaseTensor BaseTensorPtr BoolImmPtr Call ConvertValueTupleToVector DeviceContext EOF FP32ImmPtr
    GetCubeMathType GetValue InferOutput Int64ImmPtr MsContext NULL NativeFunc OpDef OpFactory OpPtr OpRegister
    OpRunner PrimitivePtr PyBoostUtils ScalarPtr StringImmPtr TypeId ValuePtr ValueTuplePtr kernel mindspore ops
    prim pyboost runtime std tensor""".split()  # noqa: SIM905
)

# Types, macros, constants, members and the implementation's own names look like these.
_RESERVED_SHAPE = re.compile(r"[A-Z_].*|k[A-Z].*|.*_t?")


def is_taken_class_name(name: str) -> bool:
    return name in KEYWORDS or name in _MACROS or name in _TAKEN_CLASS_NAMES


class Scope:
    """Hands out the names of one C++ function's parameters and locals, each distinct and legal."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def claim(self, wish: str) -> str:
        name = wish
        if name in KEYWORDS or name in _MACROS or name in self._taken or _RESERVED_SHAPE.fullmatch(name):
            name = f"arg_{wish.strip('_')}_in" if wish.endswith(("_", "_t")) else f"arg_{wish.lstrip('_')}"
        while name in self._taken:
            name += "2"
        self._taken.add(name)
        return name
