"""Pieces of a YAML scalar, for formats that write a whole signature in one string."""

from __future__ import annotations

import re
from typing import NamedTuple

from opgen.diagnostics import InputError, Location
from opgen.nodes import Node
from opgen.sources import locate

MAX_LENGTH = 10_000

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_STRUCTURE = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[][(){},"']""")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Word(NamedTuple):
    """`text` starts at `offset` in the text of `node`. Only a diagnostic pays for finding its place."""

    text: str
    node: Node
    offset: int = 0

    @staticmethod
    def of(node: Node, what: str) -> Word:
        text = node.as_text(what)
        if len(text) > MAX_LENGTH:
            raise InputError(node.location, f"{what} is over the limit of {MAX_LENGTH:,} characters")
        return Word(text, node).cut(0)

    @property
    def location(self) -> Location:
        """Follows the scalar's characters through the source, past quotes and folded lines."""
        source = self.node.source
        starts = source.line_starts()  # YAML knows more kinds of line break, so its count may run past these.
        start = starts[min(self.node.line, len(starts)) - 1] + self.node.column - 1
        position = start - 1
        for character in "".join(self.node.as_text("text")[: self.offset + 1].split()):
            position = source.text.find(character, position + 1)
            if position < 0:  # It was written as an escape.
                break
        return locate(source, max(start, position))

    @property
    def quoted(self) -> str:
        return repr(self.text if len(self.text) <= 60 else self.text[:57] + "...")

    def error(self, message: str) -> InputError:
        return InputError(self.location, message)

    def cut(self, start: int, end: int | None = None) -> Word:
        """A slice, without the space around it."""
        text = self.text[start:end].lstrip()
        skipped = len(self.text[start:end]) - len(text)
        return Word(text.rstrip(), self.node, self.offset + start + skipped)

    def group(self, match: re.Match[str], name: str) -> Word:
        return self.cut(*match.span(name))

    def identifier(self, what: str) -> Word:
        if not _IDENTIFIER.fullmatch(self.text):
            raise self.error(f"{what} must be an identifier, not {self.quoted}")
        return self

    def split(self) -> list[Word]:
        """The items between the commas that are outside brackets and quotes."""
        ends = [index for index, depth in self._marks() if not depth and self.text[index] == ","]
        if not self.text:
            return []
        return [self.cut(start + 1, end) for start, end in zip([-1, *ends], [*ends, None], strict=True)]

    def parenthesized(self, what: str) -> tuple[Word, Word]:
        """What is inside the parentheses that this starts with, and what follows them."""
        if not self.text.startswith("("):
            raise self.error(f"{what} must be in parentheses")
        end = next(index for index, depth in self._marks() if not depth)
        return self.cut(1, end), self.cut(end + 1)

    def _marks(self) -> list[tuple[int, int]]:
        """The index of each bracket and comma, with the number of brackets that are open after it."""
        marks, opened = [], []
        for match in _STRUCTURE.finditer(self.text):
            index, mark = match.start(), match[0][0]
            if match[0] in ("'", '"'):
                raise self.cut(index).error("this quote is never closed")
            if mark in _CLOSERS:
                opened.append(index)
            elif mark in ")]}" and not (opened and _CLOSERS[self.text[opened.pop()]] == mark):
                raise self.cut(index).error(f"this '{mark}' closes nothing")
            marks.append((index, len(opened)))
        if opened:
            raise self.cut(opened[-1]).error(f"this '{self.text[opened[-1]]}' is never closed")
        return marks
