"""Gathers the files of a run into one table of ops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from opgen.command import Run
from opgen.diagnostics import Diagnostics, Note
from opgen.paddle.compat import Compat, read_compat, tensor_attributes
from opgen.paddle.model import Entry, texts
from opgen.paddle.reader import read_entries

COMPAT_NAMES = ("op_compat.yaml", "op_compat.yml")

# The first op to claim a key of the attribute table wins, so Paddle's own files are read in Paddle's order.
_FILE_ORDER = ("ops", "backward", "fused_ops", "fused_backward", "static_ops", "static_backward")


@dataclass(frozen=True)
class Library:
    entries: Mapping[str, Entry | None]  # None for an entry whose errors are reported already.
    tensor_attributes: Mapping[str, frozenset[str]]

    def mutable_attributes(self, op: Entry) -> list[str]:
        """The attributes that become operands, after the op's inputs and in this order."""
        listed = self.tensor_attributes.get(op.name.text, ())
        return [name for name in texts(op.signature.attributes) if name in listed]


def load_library(
    run: Run, paths: Sequence[str], compat_paths: Sequence[str], nearby: Sequence[str]
) -> Library:
    """A file in `paths` whose name ends in `compat` is one of `compat_paths`. Without any, `nearby` count."""
    compat = dict.fromkeys([*compat_paths, *(path for path in paths if _stem(path).endswith("compat"))])
    is_named = bool(compat)
    compat = compat or dict.fromkeys(nearby)
    entries: dict[str, Entry | None] = {}
    table: list[Compat] = []
    unread = dict.fromkeys([*sorted(paths, key=_rank), *compat])
    for path in list(unread):
        with run.diagnostics.recover():
            source = run.sources.read(path)
            if path in compat:
                table += read_compat(source, run.diagnostics)
            else:
                for name, entry in read_entries(source, run.diagnostics):
                    if (first := entries.setdefault(name, entry)) and entry and first is not entry:
                        _report_duplicate(first, entry, run.diagnostics)
            del unread[path]
    if unread:  # Every reference into such a file would be reported as well.
        run.diagnostics.stop_on_gaps()
    return Library(entries, tensor_attributes(table, entries, run.diagnostics, slips_only=not is_named))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0].lower()


def _rank(path: str) -> int:
    return _FILE_ORDER.index(_stem(path)) if _stem(path) in _FILE_ORDER else len(_FILE_ORDER)


def _report_duplicate(first: Entry, second: Entry, diagnostics: Diagnostics) -> None:
    at, note = second.name.location, Note(first.name.location, "the first definition is here")
    if _meaning(first) == _meaning(second):
        diagnostics.warn("duplicate-op", at, f"op {second.name.quoted} is defined twice", note)
    else:
        diagnostics.error(at, f"op {second.name.quoted} is defined twice, differently", note)


def _meaning(op: Entry) -> object:
    signatures = [s for s in (op.signature, op.forward and op.forward.signature) if s]
    names = [texts(words) for s in signatures for words in (s.inputs, s.attributes, s.outputs)]
    return names, texts(op.kernels), op.backward and op.backward.text, op.has_inplace_variant
