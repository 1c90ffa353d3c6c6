"""The tables of Ascend kernels: which of them count, and whether each entry reaches its op."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from absl import flags

from opgen.command import COMMAND_LINE, PRIVATE, Run
from opgen.diagnostics import Diagnostics, InputError, Location, Note, Source
from opgen.mindspore.aclnn_calls import Entry, resolve
from opgen.mindspore.aclnn_headers import Declaration, Headers
from opgen.mindspore.aclnn_syntax import EntryError, parse_entry
from opgen.mindspore.cross_checks import Identity, identity
from opgen.mindspore.model import Op
from opgen.unused_entries import report_unused_entries
from opgen.yaml_loader import load_yaml

TABLE_NAMES = ("aclnn_config.yaml", "aclnn_config.yml")


class AclnnEntry(NamedTuple):
    """The Ascend kernel of a class, and perhaps what it is passed."""

    class_name: str
    text: str
    location: Location
    text_location: Location

    def error(self, error: EntryError) -> InputError:
        """YAML may have folded the text over several lines, or quoted it."""
        source, line, column = self.text_location
        start = source.line_starts()[line - 1] + column - 1
        end = start + (source.text[start] in "\"'>|")
        for character in "".join(self.text[: error.offset + 1].split()):
            end = max(end, source.text.find(character, end) + 1)
        line = source.text.count("\n", 0, end - 1) + 1
        return InputError(Location(source, line, end - source.line_starts()[line - 1]), str(error))


def define_aclnn_flag(values: flags.FlagValues) -> None:
    text = "A YAML file that maps a class to its Ascend kernel and what that is passed"
    flags.DEFINE_multi_string("aclnn_config", [], text, values)
    flags.DEFINE_multi_string("aclnn_headers", [], "A C header that declares Ascend kernels", values)
    flags.DEFINE_multi_string("cann_headers", None, PRIVATE, values)


def read_aclnn_entries(source: Source, diagnostics: Diagnostics) -> list[AclnnEntry]:
    root = load_yaml(source, diagnostics)
    entries = []
    for name, node in root.as_mapping("the aclnn table") if root else ():
        with diagnostics.recover():
            entry = AclnnEntry(
                name.text, node.as_text("an aclnn kernel").strip(), name.location, node.location
            )
            try:
                parse_entry(entry.text)
            except EntryError as error:
                raise entry.error(error) from None
            entries.append(entry)
    return entries


def complete_entries(run: Run, entries: Mapping[str, AclnnEntry], ops: Iterable[Op]) -> dict[str, Entry]:
    """Adds what the headers declare, and checks each op's call. It reads `ops` only if it must."""
    completed = {name: Entry(entry.text) for name, entry in entries.items()}
    own, canns = _own_headers(run), _cann_headers(run)
    if not (own or canns or any("(" in entry.text for entry in entries.values())):
        return completed
    for op in (op for op in ops if op.dispatch):
        with run.diagnostics.recover():
            if entry := _completed(op, entries.get(op.class_name), own, canns):
                completed[op.class_name] = entry
    return completed


def _completed(op: Op, written: AclnnEntry | None, own: Headers, canns: Headers) -> Entry | None:
    text = written.text if written else f"aclnn{op.class_name}"
    kernel, items, _ = parse_entry(text)
    declaration: Declaration | None = own.find(kernel)
    is_from_cann = declaration is None
    if is_from_cann:
        with contextlib.suppress(InputError):  # A kernel that no op can call is as good as undeclared.
            declaration = canns.find(kernel)
    if declaration is None and items is None:
        return None
    entry = Entry(
        text, declaration.parameters if declaration else None, is_from_cann and declaration is not None
    )
    # MindSpore's own ops need not fit CANN's headers, and only generating tells which those are.
    if items is None and is_from_cann:
        return entry
    try:
        resolve(op, entry)
    except EntryError as error:
        if items is None and not identity(op).launches_aclnn:  # A customize function passes what it likes.
            return None
        at = (written.error(error).diagnostic if written else op).location
        notes = [Note(declaration.location, "the kernel is declared here")] if declaration else []
        raise InputError(at, str(error), *notes) from None
    return entry


def _own_headers(run: Run) -> Headers:
    sources = []
    for path in dict.fromkeys(run.flags.aclnn_headers):
        with run.diagnostics.recover():
            sources.append(run.sources.read(path))
    headers = Headers(sources)
    if sources and not headers:
        run.diagnostics.error(
            Location(sources[0]), "no header of `aclnn_headers` declares a <kernel>GetWorkspaceSize"
        )
    return headers


def _cann_headers(run: Run) -> Headers:
    """Bazel names them, so that an action reads only its inputs."""
    paths, home = run.flags.cann_headers, os.environ.get("ASCEND_HOME_PATH")
    if paths is None:
        paths = sorted(map(str, Path(home, "include/aclnnop").rglob("*.h"))) if home else []
    return Headers(
        [Source(path, (run.sources.base / path).read_text("utf-8", "replace")) for path in paths if path]
    )


def read_tables(
    run: Run, listed: Sequence[str], found: Sequence[str], ops: Sequence[Identity]
) -> dict[str, AclnnEntry]:
    """By class. The tables that --aclnn_config names or that are `listed` count, or else the `found`."""
    flagged = run.flags.aclnn_config
    if "" in flagged:
        run.diagnostics.warn("ignored-flag", COMMAND_LINE, "--aclnn_config is empty, so it has no effect")
    tables = _each_once(run, [*filter(None, reversed(flagged)), *listed] or found)
    entries: dict[str, AclnnEntry] = {}
    for path in tables.values():
        with run.diagnostics.recover():
            for entry in read_aclnn_entries(run.sources.read(path), run.diagnostics):
                if (first := entries.setdefault(entry.class_name, entry)).text.split() != entry.text.split():
                    message = f"another table has '{first.text}' for this class, and that one counts"
                    note, is_meant = Note(first.location, "it is here"), first.location.source.path in flagged
                    run.diagnostics.warn("unused-entry", entry.location, message, note, is_slip=not is_meant)
    unclaimed = {op.class_name for op in ops if op.launches_aclnn} - entries.keys()
    for real_path, path in _each_once(run, found).items():
        if real_path not in tables:
            _report_lost_entries(run, path, unclaimed)
    return entries


def _each_once(run: Run, paths: Sequence[str]) -> dict[str, str]:
    tables: dict[str, str] = {}
    for path in paths:
        tables.setdefault(os.path.realpath(run.sources.base / path), path)
    return tables


def _report_lost_entries(run: Run, path: str, unclaimed: set[str]) -> None:
    try:
        entries = read_aclnn_entries(run.sources.read(path), Diagnostics())
    except InputError:  # Nobody asked for this table.
        return
    if lost := next((entry for entry in entries if entry.class_name in unclaimed), None):
        message = "another aclnn table is named, so this one is not read; to add it, name it too"
        run.diagnostics.warn("skipped-file", lost.location, message)


def check_keys(
    keys: Mapping[str, Location], ops: Sequence[Identity], diagnostics: Diagnostics, *, slips_only: bool
) -> None:
    """With `slips_only`, as for a table that only lies nearby, entries for other ops go unmentioned."""
    classes = {op.class_name for op in ops}
    unused = ((name, location) for name, location in keys.items() if name not in classes)
    unclaimed = {
        name: op.class_name
        for op in ops
        if op.launches_aclnn and op.class_name not in keys
        for name in (op.name, op.class_name)
    }
    report_unused_entries(unused, unclaimed, "class", diagnostics, slips_only=slips_only)
