"""The small languages inside op YAML's scalars: names, dtypes, lists of names, and defaults."""

from __future__ import annotations

import ast
import keyword
import math
import re
import warnings
from collections.abc import Collection

from opgen.diagnostics import InputError, did_you_mean, quoted
from opgen.mindspore.model import Container, Default, DType, Element
from opgen.nodes import Node, Scalar, Sequence
from opgen.yaml_loader import MAX_DEPTH

MAX_NAME_LENGTH = 128
MAX_LITERAL_LENGTH = 4096

_ELEMENTS = [element for element in Element if element is not Element.TYPE_ID]
DTYPES = {
    str(dtype): dtype
    for dtype in (
        DType(Element.TYPE_ID),
        *(DType(element, container) for container in (None, *Container) for element in _ELEMENTS),
    )
}
_DTYPES_IN_ANY_CASE = {name.lower(): dtype for name, dtype in DTYPES.items()}
# What other frameworks call them, where that is too far off for a guess by spelling.
_FOREIGN_DTYPES = {
    "scalar": "number",
    "double": "float",
    "long": "int",
    "int[]": "tuple[int]",
    "dtype": "TypeId",
}
_MSTYPE = re.compile(r"mstype\.[a-z][a-z0-9_]*")
_GROUPS = re.compile(r"(?:\([^()]*\)\s*(?:,\s*)?)+")


def identifier(node: Node, what: str) -> str:
    return _identifier(node.as_text(what), node, what)


def key_identifier(key: Scalar, what: str) -> str:
    """A key is text even if it is spelled `null`."""
    return _identifier(key.text, key, what)


def _identifier(name: str, node: Node, what: str) -> str:
    if problem := identifier_problem(name):
        raise InputError(node.location, f"{what} {problem}")
    return name


def identifier_problem(name: str) -> str | None:
    """Names become file names and C++ identifiers, so this also keeps them inside the output folder."""
    if not (name.isascii() and name.isidentifier()):
        return f"must be an identifier (ASCII letters, digits and _), not {quoted(name)}"
    return f"is over the limit of {MAX_NAME_LENGTH} characters" if len(name) > MAX_NAME_LENGTH else None


def dtype(node: Node) -> DType:
    return _dtype(node.as_text("'dtype'"), node)


def dtypes(node: Node) -> tuple[DType, ...]:
    return tuple(_dtype(text, at) for text, at in _items(node, "'type_cast'"))


def _dtype(text: str, node: Node) -> DType:
    found = DTYPES.get(text) or _DTYPES_IN_ANY_CASE.get(text.replace(" ", "").lower())
    if found is None:
        raise InputError(node.location, f"unknown dtype {quoted(text)}{_dtype_hint(text)}")
    return found


def _dtype_hint(text: str) -> str:
    if text.lower() in _FOREIGN_DTYPES:
        return f"; did you mean '{_FOREIGN_DTYPES[text.lower()]}'?"
    return (
        did_you_mean(text, DTYPES) or f"; the dtypes are {', '.join(_ELEMENTS)}, TypeId, tuple[T] and list[T]"
    )


def argument_names(node: Node, key: str, known: Collection[str]) -> tuple[str, ...]:
    return tuple(argument_name(text, at, key, known) for text, at in _items(node, f"'{key}'"))


def argument_name(name: str, node: Node, key: str, known: Collection[str]) -> str:
    if name not in known:
        message = f"'{key}' names {quoted(name)}, which is no argument{did_you_mean(name, known)}"
        raise InputError(node.location, message)
    return name


def dtype_groups(node: Node, known: Collection[str]) -> tuple[tuple[str, ...], ...]:
    text = node.as_text("'dtype_group'")
    if not _GROUPS.fullmatch(text.strip()):
        raise node.mismatch("'dtype_group'", "groups of arguments, such as (a, b), (c)")
    groups = tuple(
        tuple(argument_name(name, node, "dtype_group", known) for name in _split(group))
        for group in re.findall(r"\(([^()]*)\)", text)
    )
    seen: set[str] = set()
    for name in (name for group in groups for name in group):
        if name in seen:
            raise InputError(node.location, f"'dtype_group' names '{name}' twice")
        seen.add(name)
    return tuple(group for group in groups if group)


def _split(text: str) -> list[str]:
    return [item for item in map(str.strip, text.split(",")) if item]


def _items(node: Node, what: str) -> list[tuple[str, Node]]:
    """A comma list, or a YAML list of the same."""
    nodes = node.items if isinstance(node, Sequence) else [node]
    return [(text, item) for item in nodes for text in _split(item.as_text(what))]


def default(node: Node) -> Default:
    if (
        isinstance(node, Scalar)
        and _MSTYPE.fullmatch(node.text)
        and not keyword.iskeyword(node.text.partition(".")[2])
    ):
        return Default(node.text)
    return Default(literal(node, "a default", "a Python literal or mstype.x"))


def literal(node: Node, what: str, expected: str = "a Python literal") -> str:
    """Python's spelling of the value, printed afresh so that nothing of the user's text runs as code."""
    if isinstance(node, Sequence):
        return f"[{', '.join(literal(item, what, expected) for item in node.items)}]"
    if not isinstance(node, Scalar) or (node.is_null and not node.text):
        raise node.mismatch(what, expected)
    text = node.text.strip()
    if text in ("None", "True", "False"):
        return text
    if node.is_null or text in ("true", "false", "TRUE", "FALSE"):
        return "None" if node.is_null else text.capitalize()
    if len(text) > MAX_LITERAL_LENGTH:
        raise InputError(node.location, f"{what} is over the limit of {MAX_LITERAL_LENGTH} characters")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of escapes that Python does not know.
            return _spell(ast.literal_eval(text), MAX_DEPTH)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        hint = f"; for text, write \"'{text}'\"" if re.fullmatch(r"[\w -]{1,40}", text) else ""
        raise InputError(node.location, f"{what} must be {expected}, not {node.describe()}{hint}") from None


def _spell(value: object, levels: int) -> str:
    """Python's own parser refuses deep nesting, so only `levels` of it are a literal."""
    if isinstance(value, (tuple, list)) and levels:
        items = ", ".join(_spell(item, levels - 1) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' if len(value) == 1 else ''})"
    if isinstance(value, float) and math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    if value is None or isinstance(value, (int, float, str)):
        return ascii(value)
    raise ValueError(value)  # No dtype holds a set, dict, bytes or complex number.
