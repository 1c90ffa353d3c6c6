"""Reads the parameters of aclnn kernels from their C headers.

An op's code gets just the declaration of its own kernel. So no compile reads a header, which would need
CANN and would be in the cache key of every op.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opgen.diagnostics import InputError, Location, Note, Source
from opgen.mindspore.aclnn_syntax import POINTER_TYPES, TYPES

_COMMENT = re.compile(r'/\*.*?\*/|//(?:\\\n|[^\n])*|"(?:\\.|[^"\\\n])*"', re.S)
_MENTION = re.compile(r"\b(\w+)GetWorkspaceSize\s*\(")
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\([^()]*\)\)|\[\[[^\]]*\]\]")
_QUALIFIER = re.compile(r"\b(?:const|volatile|struct|enum|signed|__restrict\w*|restrict)\b|(?:\bstd)?::")
_ALIASES = (
    re.compile(r"\btypedef\s(?P<type>[\w\s*:]+?)\b(?P<name>\w+)\s*;"),
    re.compile(r"\busing\s+(?P<name>\w+)\s*=(?P<type>[\w\s*:]+);"),
    re.compile(r"#[ \t]*define[ \t]+(?P<name>\w+)[ \t]+(?P<type>[A-Za-z_][\w \t*:]*)$", re.M),
    re.compile(r"\benum\s+(?:class\s+)?(?P<name>\w+)\s*(?::(?P<type>[\w\s:]+))?\{"),
    re.compile(r"\btypedef\s+enum\s*\w*\s*(?::(?P<type>[\w\s:]+))?\{[^{}]*\}\s*(?P<name>\w+)"),
)
_SPELLINGS = {
    **{f"{name} *" if name in POINTER_TYPES else name: name for name in TYPES if name != "string"},
    "char *": "string",
    "_Bool": "bool",
    "unsigned char": "uint8_t",
    "short": "int16_t",
    **dict.fromkeys(["int", "aclFormat"], "int32_t"),
    **dict.fromkeys(["unsigned", "unsigned int"], "uint32_t"),
    **dict.fromkeys(["long", "long int", "long long"], "int64_t"),
    **dict.fromkeys(["size_t", "unsigned long", "unsigned long long"], "uint64_t"),
    "uint64_t *": "workspace",
    "aclOpExecutor * *": "executor",
}

Declared = tuple[tuple[str, str], ...]  # Each parameter's type and name, but for the last two.


class _Header(NamedTuple):
    code: str  # With blanks for its comments.
    mentions: Mapping[str, list[int]]  # Where each kernel's parameters start.
    aliases: Mapping[str, str]


class Declaration(NamedTuple):
    parameters: Declared
    location: Location


@functools.lru_cache(maxsize=4096)
def _scan(text: str) -> _Header:
    code = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    mentions: dict[str, list[int]] = {}
    for mention in _MENTION.finditer(code):
        mentions.setdefault(mention[1], []).append(mention.end())
    aliases = {
        found["name"]: found["type"] or "int" for pattern in _ALIASES for found in pattern.finditer(code)
    }
    return _Header(code, mentions, {name: type for name, type in aliases.items() if name not in TYPES})


class Headers:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._aliases: dict[str, str] = {}
        self._places: dict[str, list[tuple[Source, int]]] = {}
        for source in sources:
            header = _scan(source.text)
            self._aliases |= header.aliases
            for kernel, starts in header.mentions.items():
                self._places.setdefault(kernel, []).extend((source, start) for start in starts)

    def __bool__(self) -> bool:
        return bool(self._places)

    def find(self, kernel: str) -> Declaration | None:
        found = [self._read(kernel, source, start) for source, start in self._places.get(kernel, ())]
        for other in found[1:]:
            if [type for type, _ in other.parameters] != [type for type, _ in found[0].parameters]:
                message = (
                    f"{kernel} is declared twice, differently; name a header that has only the one in use"
                )
                raise InputError(other.location, message, Note(found[0].location, "the other is here"))
        return found[0] if found else None

    def _read(self, kernel: str, source: Source, start: int) -> Declaration:
        code = _scan(source.text).code
        at = Location(
            source, source.text.count("\n", 0, start) + 1, start - source.text.rfind("\n", 0, start) - 1
        )
        listed = _ATTRIBUTE.sub("", code[start : code.find(";", start)]).partition(")")[0]
        parameters = [self._parameter(kernel, text, at) for text in listed.split(",")]
        types = [type for type, _ in parameters]
        if types[-2:] != ["workspace", "executor"] or not set(types[:-2]) <= set(TYPES):
            raise InputError(
                at, f"{kernel} must end its parameters with a uint64_t * and an aclOpExecutor **"
            )
        return Declaration(tuple(parameters[:-2]), at)

    def _parameter(self, kernel: str, text: str, at: Location) -> tuple[str, str]:
        words = _words(text.partition("=")[0])
        for type_words, name in ((words, ""), (words[:-1], "".join(words[-1:]))):
            for _ in range(8):  # An alias may name another, or itself.
                type_words = [
                    part for word in type_words[:8] for part in _words(self._aliases.get(word, word))
                ]
            if type := _SPELLINGS.get(" ".join(type_words)):
                return type, name
        raise InputError(at, f"{kernel} takes '{' '.join(text.split())[:80]}', which no op can pass")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|\S", _QUALIFIER.sub(" ", text))
