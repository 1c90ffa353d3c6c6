"""Breaks long lines of generated C++ after commas, so that templates can write each statement on one line."""

from __future__ import annotations

import functools
import re

WIDTH = 120
_MAX_ALIGNMENT = 60

_LONG_LINE = re.compile(rf"\n(.{{{WIDTH + 1},}})")
# Each choice starts with a plain character, which lets the matcher skip all others quickly.
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\(|\[|\{|\)|\]|\}|, | (?:(?=<< )|(?<=\|\| ))')


def wrap_cpp(text: str) -> str:
    return _LONG_LINE.sub(lambda line: f"\n{_wrap(line[1])}", f"\n{text}")[1:]


@functools.lru_cache(maxsize=4096)  # Ops repeat each other's lines, and backends more so.
def _wrap(line: str) -> str:
    if line.lstrip().startswith(("//", "#")):
        return line
    hanging = len(line) - len(line.lstrip()) + 4
    brackets: list[int] = []
    breaks = []  # Where the next line would start, and where the innermost open bracket ends.
    for token in _TOKEN.finditer(line):
        text = token[0]
        if text[-1] == " ":
            breaks.append((token.end(), brackets[-1] if brackets else None))
        elif text in "([{":
            brackets.append(token.end())
        elif text in ")]}" and brackets:
            brackets.pop()

    pieces = []
    shifts = [(0, 0)]  # For each line so far: where it starts, and its column less that.
    for (position, bracket), (following, _) in zip(
        breaks, [*breaks[1:], (len(line) + 1, None)], strict=False
    ):
        start, shift = shifts[-1]
        if following - 1 + shift > WIDTH:
            column = bracket and bracket + next(s for at, s in reversed(shifts) if at < bracket)
            indent = column if column and column <= _MAX_ALIGNMENT else hanging
            pieces.append(line[start : position - 1] + "\n" + " " * indent)
            shifts.append((position, indent - position))
    return "".join(pieces) + line[shifts[-1][0] :]
