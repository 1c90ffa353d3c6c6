"""The one name of a description that becomes C++. Those of tensors only ever stand in comments."""

from __future__ import annotations

import re

from opgen.cpp_globals import is_global_name, is_macro
from opgen.cpp_keywords import KEYWORDS
from opgen.nodes import Scalar
from opgen.words import Word

_MAX_LENGTH = 200  # It also names files.
_RESERVED = re.compile(
    r"_\w*|opgen|std|u_(char|short|int|long)|u(short|int|long)|(hto|be|le)\w*(16|32|64)(toh)?"
)
_LIKE_A_MACRO = re.compile(r"[A-Z0-9]+_[A-Z0-9_]*|EOF|NAN|INFINITY|BUFSIZ|NFDBITS|CSIGNAL|W(IF|NO)[A-Z]+")


def namespace_name(op: Scalar, what: str = "'op', which names the header's namespace,") -> str:
    name = Word(op.text, op).identifier(what)
    if name.text in KEYWORDS:
        raise name.error(f"{what} cannot be the C++ keyword {name.quoted}")
    if is_macro(name.text) or name.text == "NULL":
        raise name.error(f"{what} cannot be the macro {name.quoted}")
    return name.text


def function_name(op: Scalar) -> str:
    """A C function that took a name of the C library would replace it in the whole program."""
    what = "'op', which names the kernel's function,"
    name, word = namespace_name(op, what), Word(op.text, op)
    if len(name) > _MAX_LENGTH:
        raise word.error(f"{what} is over the limit of {_MAX_LENGTH} characters")
    if _RESERVED.fullmatch(name) or is_global_name(name):
        raise word.error(f"{what} cannot be {word.quoted}, which C or C++ already uses")
    if _LIKE_A_MACRO.fullmatch(name):
        raise word.error(f"{what} cannot be {word.quoted}, which is spelt like a macro; use some lower case")
    return name
