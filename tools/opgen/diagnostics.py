"""Located errors and warnings, collected over a whole run and printed as a compiler would."""

from __future__ import annotations

import bisect
import fnmatch
import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

# Users name kinds in --allow and in BUILD files, so a name never changes.
# A slip makes the output differ from what was plainly meant. It is an error, unless `allow` waives it.
SLIPS = {
    "unknown-key": "a key that the format does not have, so it would be ignored",
    "repeated-key": "a key that occurs twice in one mapping, so only the last would count",
    "empty-file": "a file that defines nothing",
    "skipped-file": "a file or linked folder that looks like input, but would not be read",
    "unused-entry": "an entry of a table that misses the op or the attribute that it is meant for",
    "doubtful-value": "a value that can be read, but probably not as it was meant",
    "ignored-flag": "a flag that is empty, as after an unset variable",
    "unusable-op": "an op that no extension for MindSpore 2.10 can have",
    "missing-grad-op": "a Paddle op whose `backward` names no entry, so it would get no method",
    "forward-mismatch": "a Paddle grad op whose `forward` differs from the op that it restates",
    "no-kernels": "an ExecuTorch entry that registers nothing",
    "missing-kernel": "a selected ExecuTorch op, or a model's call of it, that is left with no kernel",
    "foreign-op": "an op of an ExecuTorch selection that another library must register",
    "replaced-edit": "a generated file that was edited, and would be replaced",
    "foreign-file": "a file that opgen did not write, and that stands in the place of a generated one",
}
# A remark changes no generated code. It is a warning, unless `strict` makes it an error.
REMARKS = {
    "duplicate-op": "an op that is defined twice, identically; the first one counts",
    "orphan-doc": "a doc for an op that does not exist",
    "malformed-doc": "a doc of the wrong shape; it is ignored",
    "unimplemented-method": "a generated Paddle method that can only throw",
    "assumed-key": "an ExecuTorch key that `check` or `dump` worked out without the op's schema",
    "dropped-op": "an ExecuTorch op that `dtypes` leaves with no kernel, where no ops are selected",
    "leftover-file": "a file that is no longer generated, and stays because it may hold edits",
}
WARNING_KINDS = SLIPS | REMARKS

# What chat windows, word processors and input methods leave where ASCII was meant.
LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2007\u202f", "a no-break space"),
    "\u3000": "an ideographic space",
    "\u200b": "a zero-width space",
    "\ufeff": "a byte-order mark",
    "\uff1a": "a full-width colon",
    "\uff0c": "a full-width comma",
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "a curly quote"),
    **dict.fromkeys("\u2013\u2212", "a typographic dash"),
}

_EXCERPT_WIDTH = 160
_QUOTE_WIDTH = 40
_NEIGHBOURS = 4


class Source:
    """A decoded input file. `path` is the name that the user knows it by."""

    __slots__ = ("_line_starts", "path", "text")

    def __init__(self, path: str, text: str = "") -> None:
        self.path = path
        self.text = text
        self._line_starts: list[int] = []

    def line_starts(self) -> list[int]:
        """The offset of each line in the text, and last that of a line after the end."""
        if not self._line_starts:
            self._line_starts = [0, *itertools.accumulate(len(line) + 1 for line in self.text.split("\n"))]
        return self._line_starts

    def _span(self, line: int) -> tuple[int, int]:
        starts = self.line_starts()
        return (starts[line - 1], starts[line] - 1) if line < len(starts) else (0, 0)

    def line(self, number: int) -> str:
        return self.text[slice(*self._span(number))]

    def window(self, line: int, column: int) -> tuple[int, str]:
        """How many characters a message cuts from the start of a line, and the part that it shows."""
        start, end = self._span(line)
        cut = max(0, column - _EXCERPT_WIDTH // 2) if end - start > _EXCERPT_WIDTH else 0
        return cut, self.text[start + cut : min(end, start + cut + _EXCERPT_WIDTH)]


class _Window(Source):
    """What is left of a source in a packed location."""

    __slots__ = ("_cut",)

    def __init__(self, path: str, cut: int, text: str) -> None:
        super().__init__(path, text)
        self._cut = cut

    def window(self, line: int, column: int) -> tuple[int, str]:
        return self._cut, self.text


class Location(NamedTuple):
    """A place in a source. Lines and columns count from 1."""

    source: Source
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """The source line with a caret under the column, or nothing for a blank line."""
        start, text = self.source.window(self.line, self.column)
        if not text or text.isspace():
            return ""
        shown = "".join(c if c.isprintable() else " " for c in text)
        before = shown[: self.column - 1 - start]
        indent = sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in before)
        return f"\n  {shown.rstrip()}\n  {' ' * indent}^"

    def pack(self) -> list[object]:
        """As JSON for a later action, which can then show the line without reading the file."""
        return [self.source.path, self.line, self.column, *self.source.window(self.line, self.column)]

    @staticmethod
    def unpack(packed: list[Any]) -> Location:
        path, line, column, start, text = packed
        return Location(_Window(path, start, text), line, column)

    def to_json(self) -> dict[str, object]:
        return {"file": self.source.path, "line": self.line, "column": self.column}


class Note(NamedTuple):
    """A second place that explains a diagnostic, such as the other side of a clash."""

    location: Location
    message: str


class Diagnostic(NamedTuple):
    severity: str
    location: Location
    message: str
    kind: str | None = None
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        kind = f" [{self.kind}]" if self.kind else ""
        lines = [f"{self.location}: {self.severity}: {self.message}{kind}{self.location.excerpt()}"]
        lines += [f"{at}: note: {message}{at.excerpt()}" for at, message in self.notes]
        return "\n".join(lines)

    def to_json(self) -> dict[str, object]:
        return {
            **self.location.to_json(),
            "severity": self.severity,
            "kind": self.kind,
            "message": self.message,
            "notes": [{**at.to_json(), "message": message} for at, message in self.notes],
        }


class InputError(Exception):
    """Abandons one item of the input. `Diagnostics.recover` records it and carries on."""

    def __init__(self, location: Location, message: str, *notes: Note) -> None:
        super().__init__(f"{location}: {message}")
        self.diagnostic = Diagnostic("error", location, message, None, notes)


class UsageError(Exception):
    """The command line is wrong, as opposed to the files that it names."""


class Failed(Exception):
    """Ends a run whose errors are already recorded."""


class Diagnostics:
    """Collects what a run has to say. `allow` holds `KIND` or `KIND:GLOB` patterns to waive."""

    def __init__(self, strict: bool = False, allow: Sequence[str] = ()) -> None:
        self._strict = strict
        self._allowed = [(kind, glob or "*") for kind, _, glob in (item.partition(":") for item in allow)]
        self._found: dict[tuple[str, int, int, str], Diagnostic] = {}
        # Only of those without a kind, which leave gaps in what was read. After a slip the input is whole.
        self.error_count = 0
        self.has_failed = False
        for kind, _ in self._allowed:
            if kind not in WARNING_KINDS:
                raise UsageError(f"unknown kind of warning '{kind}'{did_you_mean(kind, WARNING_KINDS)}")

    def __iter__(self) -> Iterator[Diagnostic]:
        return (self._found[key] for key in sorted(self._found))

    def error(self, location: Location, message: str, *notes: Note) -> None:
        self.add(Diagnostic("error", location, message, None, notes))

    def warn(
        self, kind: str, location: Location, message: str, *notes: Note, is_slip: bool | None = None
    ) -> None:
        """Reports what `allow` can waive. The kind says whether it is a slip, unless the caller can tell."""
        assert kind in WARNING_KINDS, kind
        is_slip = kind in SLIPS if is_slip is None else is_slip
        self.adopt(Diagnostic("error" if is_slip else "warning", location, message, kind, notes))

    def allows(self, kind: str, location: Location) -> bool:
        """Whether such a diagnostic would be waived, so that a costly message need not be made."""
        path = location.source.path
        return any(kind == allowed and _matches(path, glob) for allowed, glob in self._allowed)

    def adopt(self, diagnostic: Diagnostic) -> None:
        """Applies `strict` and `allow`, also to what a Diagnostics without them has found."""
        if diagnostic.kind is None or not self.allows(diagnostic.kind, diagnostic.location):
            self.add(diagnostic._replace(severity="error") if self._strict else diagnostic)

    def add(self, diagnostic: Diagnostic) -> None:
        # Keyed, because a YAML alias brings the same mistake up once for each use.
        at = diagnostic.location
        self._found[at.source.path, at.line, at.column, diagnostic.message] = diagnostic
        self.error_count += diagnostic.kind is None
        self.has_failed |= diagnostic.severity == "error"

    @contextmanager
    def recover(self) -> Iterator[None]:
        """Records an InputError raised in the block, so that the run can go on to find the next."""
        try:
            yield
        except InputError as error:
            self.add(error.diagnostic)

    def stop_on_errors(self) -> None:
        if self.has_failed:
            raise Failed

    def stop_on_gaps(self) -> None:
        """Goes on after slips, so that one run finds them all."""
        if self.error_count:
            raise Failed


def _matches(path: str, glob: str) -> bool:
    return path == glob or fnmatch.fnmatchcase(path, glob) or fnmatch.fnmatchcase(path, f"*/{glob}")


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line, and with any character that deceives the eye named."""
    shown = repr(text if len(text) <= _QUOTE_WIDTH else text[: _QUOTE_WIDTH - 3] + "...")
    odd = None if text.isascii() else next((c for c in text if c in LOOKALIKES), None)
    return f"{shown} (with {LOOKALIKES[odd]}, U+{ord(odd):04X})" if odd else shown


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """The end of a message that suggests the closest candidate, or nothing if none is close."""
    import difflib  # Only failing runs pay for the import.

    by_lower_case = {candidate.lower(): candidate for candidate in sorted(candidates, reverse=True)}
    closest = difflib.get_close_matches(unicodedata.normalize("NFKC", word[:100]).lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[closest[0]]!r}?" if closest else ""


class Vocabulary:
    """`did_you_mean` for many words among many names, at a cost for each word that does not grow with them.

    A slip leaves the start or the end of a name alone. So the right one is near it in the alphabet, read
    either forwards or backwards.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names = names
        self._orders: list[list[tuple[str, str]]] = []

    def did_you_mean(self, word: str, other_than: str | None = None) -> str:
        return did_you_mean(word, (name for name in self._near(word) if name != other_than))

    def misspelt_as(self, word: str) -> str | None:
        """The name that `word` is plainly a misspelling of."""
        return next((name for name in sorted(self._near(word)) if is_misspelling(word, name)), None)

    def _near(self, word: str) -> set[str]:
        if not self._orders:  # Most runs never ask.
            forwards = sorted((name.lower(), name) for name in self._names)
            self._orders = [forwards, sorted((key[::-1], name) for key, name in forwards)]
        near: set[str] = set()
        for order, key in zip(self._orders, (word.lower(), word.lower()[::-1]), strict=True):
            place = bisect.bisect(order, (key,))
            near.update(name for _, name in order[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS])
        return near


def is_misspelling(word: str, name: str) -> bool:
    """Whether they differ by one slip of the finger at most, apart from case and underscores.

    `Sum` and `Sub`, `Cos` and `Acos`, or `Conv2D` and `Conv3D`, are rather two names.
    """
    one, other = (text.lower().replace("_", "") for text in (word, name))
    may_differ_in_a_letter = min(len(one), len(other)) > 3 and one[0] == other[0]
    if abs(len(one) - len(other)) > 1:
        return False
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        one, other = one[:-1], other[:-1]
    if len(one) == 2:
        return one == other[::-1]
    is_one_letter = len(one) < 2 and len(other) < 2 and (one + other).isalpha()
    return one == other or (is_one_letter and may_differ_in_a_letter)
