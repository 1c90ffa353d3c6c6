"""YAML as a tree of located nodes, with the shape checks that every reader needs.

A scalar stays text until a reader asks for a type. So an argument named `on` or `y` keeps its name, and a
wrong value is reported where it stands.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

from opgen.diagnostics import Diagnostics, InputError, Location, Source, did_you_mean, quoted

_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Node:
    """The `as_*` methods raise InputError for a node of another shape; `what` names it in the message."""

    __slots__ = ("column", "line", "source")
    source: Source
    line: int
    column: int

    @property
    def location(self) -> Location:
        return Location(self.source, self.line, self.column)

    @property
    def is_null(self) -> bool:
        return False

    def describe(self) -> str:
        raise NotImplementedError

    def equals(self, other: Node) -> bool:
        """Whether the two are written alike, apart from layout."""
        raise NotImplementedError

    def as_mapping(self, what: str) -> Mapping:
        raise self.mismatch(what, "a mapping")

    def as_list(self, what: str) -> list[Node]:
        raise self.mismatch(what, "a list")

    def as_text(self, what: str) -> str:
        raise self.mismatch(what, "text")

    def as_bool(self, what: str) -> bool:
        raise self.mismatch(what, "True or False")

    def as_int(self, what: str) -> int:
        raise self.mismatch(what, "an integer")

    def mismatch(self, what: str, expected: str) -> InputError:
        return InputError(self.location, f"{what} must be {expected}, not {self.describe()}")


class Scalar(Node):
    """`plain` is false for quoted and block text."""

    __slots__ = ("plain", "text")

    def __init__(self, source: Source, line: int, column: int, text: str, plain: bool) -> None:
        self.source, self.line, self.column = source, line, column
        self.text, self.plain = text, plain

    @property
    def is_null(self) -> bool:
        return self.plain and self.text in _NULLS

    def describe(self) -> str:
        return "empty" if self.is_null else quoted(self.text)

    def equals(self, other: Node) -> bool:
        return isinstance(other, Scalar) and (self.text, self.plain) == (other.text, other.plain)

    def as_text(self, what: str) -> str:
        return super().as_text(what) if self.is_null else self.text

    def as_bool(self, what: str) -> bool:
        value = _BOOLEANS.get(self.text.lower())
        return super().as_bool(what) if value is None else value

    def as_int(self, what: str) -> int:
        digits = self.text.removeprefix("-")
        is_integer = digits.isascii() and digits.isdigit() and len(digits) < 20
        return int(self.text) if is_integer else super().as_int(what)


class Sequence(Node):
    __slots__ = ("items",)

    def __init__(self, source: Source, line: int, column: int) -> None:
        self.source, self.line, self.column = source, line, column
        self.items: list[Node] = []

    def describe(self) -> str:
        return "a list"

    def equals(self, other: Node) -> bool:
        if not isinstance(other, Sequence) or len(self.items) != len(other.items):
            return False
        return all(item.equals(twin) for item, twin in zip(self.items, other.items, strict=True))

    def as_list(self, what: str) -> list[Node]:
        return self.items


class Mapping(Node):
    """Iterates as (key, value) nodes in written order, with merge keys already applied."""

    __slots__ = ("entries", "repeats")

    def __init__(self, source: Source, line: int, column: int) -> None:
        self.source, self.line, self.column = source, line, column
        self.entries: dict[str, tuple[Scalar, Node]] = {}
        self.repeats: list[tuple[Scalar, Scalar]] = []  # A key, and its next occurrence, which replaced it.

    def __iter__(self) -> Iterator[tuple[Scalar, Node]]:
        return iter(self.entries.values())

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def describe(self) -> str:
        return "a mapping"

    def equals(self, other: Node) -> bool:
        if not isinstance(other, Mapping) or list(self.entries) != list(other.entries):
            return False
        return all(value.equals(other.entries[key.text][1]) for key, value in self)

    def as_mapping(self, what: str) -> Mapping:
        return self

    def get(self, key: str) -> Node | None:
        """The value of `key`, or None if it is absent or null."""
        entry = self.entries.get(key)
        return None if entry is None or entry[1].is_null else entry[1]

    def require(self, key: str, what: str, at: Node | None = None) -> Node:
        """The value of `key`. Its absence is reported `at` another node, such as this mapping's name."""
        if key not in self.entries:
            raise InputError((at or self).location, f"{what} has no '{key}'")
        return self.entries[key][1]

    def flag(self, key: str, diagnostics: Diagnostics | None = None) -> bool:
        """False if it is absent. With `diagnostics`, one that is left blank is a slip."""
        name, node = self.entries.get(key, (None, None))
        if diagnostics is not None and name and isinstance(node, Scalar) and node.is_null and not node.text:
            diagnostics.warn("doubtful-value", name.location, f"'{key}' is empty; write True or False")
        node = self.get(key)
        return node is not None and node.as_bool(f"'{key}'")

    def warn_of_unknown_keys(self, known: Collection[str], diagnostics: Diagnostics) -> None:
        for name, (key, _) in self.entries.items():
            if name not in known:
                message = f"unknown key {key.describe()}{did_you_mean(name, known)}"
                diagnostics.warn("unknown-key", key.location, message)
