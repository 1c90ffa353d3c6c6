"""Builds located nodes from the YAML parser's events.

PyYAML's own composer recurses in C, expands aliases without bound and forgets repeated keys. Working from
events lets us refuse a hostile file early, and is faster too.
"""

from __future__ import annotations

import math
import re
from collections.abc import Container
from typing import Any

import yaml

from opgen.diagnostics import LOOKALIKES, Diagnostics, InputError, Location, Note, Source
from opgen.nodes import Mapping, Node, Scalar, Sequence
from opgen.sources import locate

MAX_DEPTH = 64
MAX_NODES = 200_000  # With every alias counted at its full size.
MAX_ALIASED_TEXT = 16 << 20

_Entry = tuple[Scalar, Node]

_TOO_DEEP = f"nesting is over the limit of {MAX_DEPTH} levels"
_Parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

# Pasted text that the parser would misread, and that it would refuse without naming the cause.
_ODD_SPACE = r" *(?:- +)?(?:[\w.-]+: *)?(?P<odd>[\u00a0\u2007\u202f\u3000\u200b\ufeff])"
_MISREAD = re.compile(f"^{_ODD_SPACE}", re.MULTILINE)
_MISREPORTED = re.compile(
    rf"^(?:{_ODD_SPACE}| *(?P<fence>```|~~~)| *[A-Za-z0-9_]+(?P<colon>\uff1a))", re.MULTILINE
)
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def load_yaml(source: Source, diagnostics: Diagnostics, *, ignored_keys: Container[str] = ()) -> Node | None:
    """The file's one document, or None, with a diagnostic, if it is empty. Raises InputError.

    It is no slip to repeat one of `ignored_keys`, on which no output depends.
    """
    builder = _Builder(source)
    try:
        root = builder.document()
    except yaml.YAMLError as error:
        found = _syntax_error(source, error)
        last_line = found.diagnostic.location.line
        raise _pasted_text_error(source, _MISREPORTED, builder.prose, last_line) or found from None
    except (ValueError, OverflowError):  # Without libyaml, a number that Python's chr() or int() refuses.
        raise InputError(builder.position(), "invalid YAML: this number is out of range") from None
    if not source.text.isascii() and (pasted := _pasted_text_error(source, _MISREAD, builder.prose)):
        raise pasted
    # Only now, so that a file that is refused costs no more than that.
    for (first, lost), (key, value) in builder.repeated:
        message, ignored = f"key {key.describe()} is repeated", Note(first.location, "this one is ignored")
        is_slip = key.text not in ignored_keys and not lost.equals(value)
        diagnostics.warn("repeated-key", key.location, message, ignored, is_slip=is_slip)
    if root is None or root.is_null:
        diagnostics.warn("empty-file", Location(source), "the file is empty")
        return None
    return root


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._anchors: dict[str, tuple[Node, int, int, int]] = {}  # The node; its nodes, text and height.
        self._nodes = 0
        self._text = 0
        self._deepest = 0
        self.repeated: list[tuple[_Entry, _Entry]] = []  # An entry, and the next with its key.
        self.prose: list[range] = []  # The later lines of block and quoted text, where anything goes.

    def document(self) -> Node | None:
        self._parser = _Parser(self._source.text)
        self._next = self._parser.get_event
        self._next()
        if type(self._next()) is yaml.StreamEndEvent:
            return None
        root = self._node(self._next(), 0)
        self._next()
        while type(start := self._next()) is not yaml.StreamEndEvent:
            if not self._node(self._next(), 0).is_null:
                raise InputError(self._at(start), "a second YAML document starts here; a file holds one")
            self._next()
        return root

    def position(self) -> Location:
        """How far the pure Python parser has read."""
        return Location(self._source, self._parser.line + 1, self._parser.column + 1)

    def _at(self, event: Any) -> Location:
        return Location(self._source, event.start_mark.line + 1, event.start_mark.column + 1)

    def _node(self, event: Any, depth: int) -> Node:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.anchor is not None:
            return self._anchored(event, depth)
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise InputError(self._at(event), f"the file is over the limit of {MAX_NODES:,} YAML nodes")
        mark = event.start_mark
        if kind is yaml.ScalarEvent:
            self._text += len(event.value)
            if event.style:
                self._styled(event)
            return Scalar(self._source, mark.line + 1, mark.column + 1, event.value, not event.style)
        self._descend(event, depth + 1)
        if kind is yaml.MappingStartEvent:
            return self._fill(Mapping(self._source, mark.line + 1, mark.column + 1), depth + 1)
        sequence = Sequence(self._source, mark.line + 1, mark.column + 1)
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            sequence.items.append(self._node(event, depth + 1))
        return sequence

    def _styled(self, scalar: Any) -> None:
        start, end = scalar.start_mark, scalar.end_mark
        self.prose.append(range(start.line + 2, end.line + 1 + bool(end.column)))
        if scalar.style == '"' and _SURROGATE.search(scalar.value):  # libyaml refuses these itself.
            raise InputError(self._at(scalar), "invalid YAML: found invalid Unicode character escape code")

    def _descend(self, event: Any, depth: int) -> None:
        if depth > self._deepest:
            self._deepest = depth
            if depth > MAX_DEPTH:
                raise InputError(self._at(event), _TOO_DEEP)

    def _anchored(self, event: Any, depth: int) -> Node:
        anchor, event.anchor = event.anchor, None
        nodes, text, deepest = self._nodes, self._text, self._deepest
        self._deepest = depth
        node = self._node(event, depth)
        self._anchors[anchor] = node, self._nodes - nodes, self._text - text, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return node

    def _alias(self, event: Any, depth: int) -> Node:
        if event.anchor not in self._anchors:
            raise InputError(
                self._at(event), f"alias '*{event.anchor}' refers to no finished anchor above it"
            )
        node, nodes, text, height = self._anchors[event.anchor]
        self._nodes += nodes
        self._text += text
        if self._nodes > MAX_NODES or self._text > MAX_ALIASED_TEXT:
            limit = f"{MAX_NODES:,} YAML nodes or {MAX_ALIASED_TEXT >> 20} MiB"
            raise InputError(self._at(event), f"aliases expand the file over the limit of {limit}")
        self._descend(event, depth + height)
        return node

    def _fill(self, mapping: Mapping, depth: int) -> Mapping:
        entries = mapping.entries
        merged: set[str] = set()
        while type(event := self._next()) is not yaml.MappingEndEvent:
            key = self._node(event, depth)
            value = self._node(self._next(), depth)
            if not isinstance(key, Scalar):
                raise key.mismatch("a key", "text")
            if key.text == "<<" and key.plain:
                for other in value.items if isinstance(value, Sequence) else [value]:
                    added = {k: v for k, v in other.as_mapping("a merge").entries.items() if k not in entries}
                    entries.update(added)
                    merged.update(added)
                continue
            if key.text in merged:
                merged.remove(key.text)
            elif key.text in entries:
                mapping.repeats.append((entries[key.text][0], key))
                self.repeated.append((entries[key.text], (key, value)))
            entries[key.text] = key, value
        return mapping


def _pasted_text_error(
    source: Source, pattern: re.Pattern[str], prose: list[range], last_line: float = math.inf
) -> InputError | None:
    exempt = {line for lines in prose for line in lines}
    line, position = 1, 0
    for match in pattern.finditer(source.text):
        line += source.text.count("\n", position, match.start())
        position = match.start()
        if line > last_line:
            break
        if line not in exempt:
            kind = match.lastgroup or ""
            at = Location(source, line, match.start(kind) - position + 1)
            if kind == "fence":
                return InputError(at, "a Markdown code fence is not YAML; delete this line")
            needed = "a plain ': '" if kind == "colon" else "plain spaces"
            name = f"{LOOKALIKES[match[kind]]} (U+{ord(match[kind]):04X})"
            return InputError(at, f"{name} stands here; YAML needs {needed}")
    return None


def _syntax_error(source: Source, error: yaml.YAMLError) -> InputError:
    if isinstance(error, yaml.reader.ReaderError):
        control = yaml.reader.Reader.NON_PRINTABLE.search(source.text)
        at = locate(source, control.start() if control else 0)
        return InputError(at, f"YAML does not allow the control character U+{error.character:04X}")
    assert isinstance(error, yaml.MarkedYAMLError) and error.problem_mark is not None
    at = Location(source, error.problem_mark.line + 1, error.problem_mark.column + 1)
    if "nesting depth" in (error.problem or ""):  # Newer libyaml has a limit too, and reads ahead of ours.
        return InputError(at, _TOO_DEEP)
    if tab := re.match(r" *\t", source.line(at.line)):
        return InputError(at._replace(column=tab.end()), "a tab indents this line; YAML needs spaces")
    if source.line(at.line)[at.column - 1 : at.column] == "\t":
        return InputError(at, "a tab stands here; YAML needs spaces")
    if re.fullmatch(r"\w\[", source.line(at.line)[max(at.column - 2, 0) : at.column]):
        return InputError(at, "inside { } or [ ], text with a bracket needs quotes, as in 'tuple[int]'")
    notes = []
    if error.context and error.context_mark and error.context_mark.line + 1 != at.line:
        start = Location(source, error.context_mark.line + 1, error.context_mark.column + 1)
        notes.append(Note(start, f"{error.context} that starts here"))
    return InputError(at, f"invalid YAML: {error.problem}", *notes)
