"""Checks of an op to which two libraries contribute. See rules/private/pyboost/origins.bzl."""

from __future__ import annotations

import json
import struct
from collections.abc import Iterator

from opgen.command import PRIVATE, Command, Run
from opgen.diagnostics import Location, Source
from opgen.mindspore.manifest import read_manifests

_ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_SECTION = struct.Struct("<4xIQ8xQQI20x")  # Its type, flags, offset, size and link.
_SYMBOL = struct.Struct("<IBxH16x")  # Its name, kind and section.
_SYMBOL_TABLE = 2
_IN_GROUP = 0x200
_WEAK_FUNCTION = 0x22


def _rows(cells: list[str], width: int) -> Iterator[list[str]]:
    return (cells[start : start + width] for start in range(0, len(cells), width))


def _compare_aclnn_entries(run: Run) -> None:
    passed, *cells = run.paths
    for name, op_file, manifest, first, first_slice, second, second_slice in _rows(cells, 7):
        classes = {op.name: op.class_name for op in read_manifests([run.sources.read_generated(manifest)])}
        one, other = (
            json.loads(run.sources.read_generated(path)).get(classes[name])
            for path in (first_slice, second_slice)
        )
        if one != other:
            message = f"op '{name}' is in both {first} and {second}, which differ in its aclnn entry"
            run.diagnostics.error(Location(Source(op_file)), message)
    run.write({passed: ""})


def _compare_hooks(run: Run) -> None:
    passed, *cells = run.paths
    definers: dict[tuple[str, str], str] = {}
    for name, hook, source, path in _rows(cells, 4):
        for function in _weak_functions((run.sources.base / path).read_bytes()):
            first = definers.setdefault((name, function), hook)
            if first != hook:
                message = f"op '{name}' has the hooks {first} and {hook}, which both define {function}"
                run.diagnostics.error(Location(Source(source)), message)
    run.write({passed: ""})


def _weak_functions(object_file: bytes) -> Iterator[str]:
    """The symbols of those that it defines. Inline functions and templates are left out: each has a group."""
    if not object_file.startswith(_ELF_64_LITTLE_ENDIAN):
        return
    start, count = struct.unpack_from("<40xQ12xH", object_file)
    sections = [_SECTION.unpack_from(object_file, start + index * _SECTION.size) for index in range(count)]
    ungrouped = {index for index, (_, flags, *_) in enumerate(sections) if index and not flags & _IN_GROUP}
    for kind, _, offset, size, link in sections:
        if kind == _SYMBOL_TABLE:
            names = sections[link][2]
            for name, binding, section in _SYMBOL.iter_unpack(object_file[offset : offset + size]):
                if binding == _WEAK_FUNCTION and section in ungrouped:
                    yield object_file[names + name : object_file.index(b"\0", names + name)].decode()


ACLNN_ENTRIES = Command(
    PRIVATE, "PASSED (OP FILE MANIFEST LABEL SLICE LABEL SLICE)...", _compare_aclnn_entries
)
HOOKS = Command(PRIVATE, "PASSED (OP LABEL SOURCE OBJECT)...", _compare_hooks)
