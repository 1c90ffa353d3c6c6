"""Reads JSON into the located nodes that YAML gets, under the same limits."""

from __future__ import annotations

import json
import re

from opgen.diagnostics import Diagnostics, InputError, Location, Note, Source
from opgen.nodes import Mapping, Node, Scalar, Sequence
from opgen.sources import locate
from opgen.yaml_loader import MAX_DEPTH, MAX_NODES

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[][{}\n]|[^][{}\s,:]+')
_SUSPECTS = {
    "`": "a Markdown code fence is not JSON; delete this line",
    "\u00a0": "a no-break space (U+00A0) stands here; JSON needs plain spaces",
    "\u201c": "a typographic quote stands here; JSON needs plain ones",
    "/": "JSON has no comments",
    "#": "JSON has no comments",
}


def load_json(source: Source, diagnostics: Diagnostics) -> Node:
    """Strings are the scalars that are not `plain`. Raises InputError."""
    try:
        json.loads(source.text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise _syntax_error(source, error) from None
    except RecursionError:
        raise _too_deep(Location(source)) from None
    return _build(source, diagnostics)


def _syntax_error(source: Source, error: json.JSONDecodeError) -> InputError:
    if not source.text.strip():
        return InputError(Location(source), "the file is empty")
    comma = len(source.text[: error.pos + 1].removesuffix("]").removesuffix("}").rstrip()) - 1
    if source.text[comma] == "," and source.text[comma + 1 :].lstrip().startswith(("]", "}")):
        return InputError(locate(source, comma), "JSON allows no comma after the last item")
    problem = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
    message = _SUSPECTS.get(source.text[error.pos : error.pos + 1], f"invalid JSON: {problem}")
    return InputError(locate(source, error.pos), message)


def _build(source: Source, diagnostics: Diagnostics) -> Node:
    """The text is valid, so commas and colons need no attention."""
    top = Sequence(source, 1, 1)
    parents: list[Mapping | Sequence] = [top]
    key: Scalar | None = None
    line, line_start, count = 1, -1, 0
    for match in _TOKEN.finditer(source.text):
        token, parent = match[0], parents[-1]
        if token == "\n":
            line, line_start = line + 1, match.start()
            continue
        if token in "]}":
            parents.pop()
            continue
        node = _node(token, source, line, match.start() - line_start)
        if (count := count + 1) > MAX_NODES:
            raise InputError(node.location, f"the file is over the limit of {MAX_NODES:,} JSON values")
        if isinstance(parent, Sequence):
            parent.items.append(node)
        elif key is None:
            assert isinstance(node, Scalar)
            key = node
        else:
            if key.text in parent:
                first = Note(parent.entries[key.text][0].location, "this one is ignored")
                diagnostics.warn("repeated-key", key.location, f"key {key.describe()} is repeated", first)
            parent.entries[key.text], key = (key, node), None
        if not isinstance(node, Scalar):
            parents.append(node)
            if len(parents) > MAX_DEPTH + 1:
                raise _too_deep(node.location)
    return top.items[0]


def _node(token: str, source: Source, line: int, column: int) -> Mapping | Sequence | Scalar:
    if token in "[{":
        return Mapping(source, line, column) if token == "{" else Sequence(source, line, column)
    if token.startswith('"'):
        return Scalar(source, line, column, json.loads(token) if "\\" in token else token[1:-1], plain=False)
    return Scalar(source, line, column, token, plain=True)


def _too_deep(at: Location) -> InputError:
    return InputError(at, f"nesting is over the limit of {MAX_DEPTH} levels")


def to_python(node: Node) -> object:
    """The value, as `json.loads` gives it."""
    if isinstance(node, Mapping):
        return {key.text: to_python(value) for key, value in node}
    if not isinstance(node, Scalar):
        return [to_python(item) for item in node.as_list("a value")]
    try:
        return json.loads(node.text) if node.plain else node.text
    except ValueError:
        raise InputError(node.location, "this number has too many digits") from None
