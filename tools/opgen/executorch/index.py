"""The kernel index: every (op, key) of a run's files, after overriding and selection."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from absl import flags

from opgen.command import Run
from opgen.diagnostics import Diagnostics, InputError, Note
from opgen.executorch.aten import AtenSchemas
from opgen.executorch.keys import rows_of
from opgen.executorch.model import Entry, Row
from opgen.executorch.reader import named_kernel, read_entries
from opgen.executorch.selection.choice import define_selection_flags, select
from opgen.executorch.selection.model import Selection
from opgen.sources import locate

MAX_ROWS = 50_000
_KERNELS_KEY = re.compile(r"^[ -]*(kernels):", re.M)


@dataclass(frozen=True)
class Index:
    paths: Sequence[str]
    entries: Sequence[Entry]
    rows: Sequence[Row]
    selection: Selection | None


def define_index_flags(values: flags.FlagValues) -> None:
    text = "PyTorch's native_functions.yaml, for the schemas of `op:` entries. A PATH of that name works too."
    flags.DEFINE_string("native_functions", None, text, values)
    flags.DEFINE_bool(
        "override", False, "Lets a later file replace the kernel of the same op and key.", values
    )
    define_selection_flags(values)
    text = "Spells keys as the `runtime` looks them up, or as the `upstream` generator writes them."
    flags.DEFINE_enum("keys", "runtime", ["runtime", "upstream"], text, values)


def load_index(run: Run, paths: Sequence[str]) -> Index:
    aten_path = run.flags.native_functions or _find_native_functions(run, paths)
    others = {os.path.abspath(path) for path in (aten_path, *run.flags.only_from) if path}
    paths = [path for path in paths if os.path.abspath(path) not in others]
    entries: list[Entry] = []
    for path in paths:
        with run.diagnostics.recover():
            entries += _without_repeats(
                read_entries(run.sources.read(path), run.diagnostics), run.diagnostics
            )
    if aten_path and not all(entry.schema for entry in entries):
        entries = _with_schemas(entries, AtenSchemas(run.sources.read(aten_path)), run.diagnostics)
    entries = _with_dispatched_kernels(entries, run.diagnostics)
    rows = _merge(entries, run.flags.override, run.flags.keys == "upstream", run.diagnostics)
    return Index(paths, *select(run, entries, rows))


def _find_native_functions(run: Run, paths: Sequence[str]) -> str | None:
    path = next((path for path in paths if os.path.basename(path).lower() == "native_functions.yaml"), None)
    if path and (kernels := _KERNELS_KEY.search((source := run.sources.read(path)).text)):
        message = "a file of this name gives only schemas; rename it to have its 'kernels' registered"
        run.diagnostics.warn("skipped-file", locate(source, kernels.start(1)), message)
    return path


def _without_repeats(entries: list[Entry], diagnostics: Diagnostics) -> list[Entry]:
    firsts: dict[str, Entry] = {}
    for entry in entries:
        if (first := firsts.setdefault(entry.op, entry)) is not entry:
            at, note = entry.written.location, Note(first.written.location, "the first entry is here")
            if _meaning(first) == _meaning(entry):
                diagnostics.warn("duplicate-op", at, f"'{entry.op}' is in this file twice", note)
            else:
                diagnostics.error(
                    at, f"'{entry.op}' is in this file twice; list its kernels in one entry", note
                )
    return list(firsts.values())


def _meaning(entry: Entry) -> object:
    if entry.dispatched and not entry.kernels:
        return entry.schema, entry.dispatched.text
    return entry.schema, [
        (
            kernel.written.text,
            [(m.argument.text, m.type_alias, m.dtypes, m.dim_order) for m in kernel.arg_meta],
        )
        for kernel in entry.kernels
    ]


def _with_schemas(entries: list[Entry], aten: AtenSchemas, diagnostics: Diagnostics) -> list[Entry]:
    found = []
    for entry in entries:
        with diagnostics.recover():
            found.append(entry if entry.schema else replace(entry, schema=aten.find(entry.op, entry.written)))
    return found


def _with_dispatched_kernels(entries: list[Entry], diagnostics: Diagnostics) -> list[Entry]:
    """`dispatch` gives the fallback of an op that has `kernels` in no file. Else it is there for PyTorch."""
    listed: dict[str, set[str]] = {}
    for entry in entries:
        listed.setdefault(entry.op, set()).update(kernel.written.text for kernel in entry.kernels)
    completed = []
    for entry in entries:
        with diagnostics.recover():
            name, kernels = entry.dispatched, entry.kernels
            if name and not listed[entry.op]:
                kernels = (named_kernel(name, "a kernel's name", ()),)
            elif name and name.text not in listed[entry.op]:
                message = f"{name.quoted} is not registered, as 'kernels' takes the place of 'dispatch'"
                diagnostics.warn("unused-entry", name.location, message, is_slip=False)
            completed.append(replace(entry, kernels=kernels))
    return completed


def _merge(entries: list[Entry], override: bool, upstream: bool, diagnostics: Diagnostics) -> list[Row]:
    index: dict[str, dict[str, Row]] = {}
    count = 0
    for entry in entries:
        rows = index.setdefault(entry.op, {})
        for kernel in entry.kernels:
            with diagnostics.recover():
                for row in rows_of(entry, kernel, upstream, diagnostics):
                    count += 1
                    _check_free(rows.get(row.key), row, override)
                    rows[row.key] = row
            if count > MAX_ROWS:
                raise kernel.written.error(f"this kernel takes the index over the limit of {MAX_ROWS:,} keys")
        _check_one_schema(entry, rows.values(), diagnostics)
    return [row for rows in index.values() for row in rows.values()]


def clash_message(op: str, key: str) -> str:
    return f"'{op}' has two kernels for the key '{key}'"


def _check_free(holder: Row | None, row: Row, override: bool) -> None:
    if holder and not (override and holder.path != row.path):
        advice = "; set 'override' if the later file should win" if holder.path != row.path else ""
        note = Note(holder.kernel.written.location, "the other one is here")
        raise InputError(row.kernel.written.location, clash_message(row.entry.op, row.key) + advice, note)


def _check_one_schema(entry: Entry, rows: Collection[Row], diagnostics: Diagnostics) -> None:
    """A model calls all of an op's kernels in the same way."""
    if not entry.schema or not any(row.entry is entry for row in rows):
        return
    for other in {row.path: row.entry for row in rows}.values():
        if other.schema and [a.type for a in other.schema.arguments] != [
            a.type for a in entry.schema.arguments
        ]:
            note = Note(other.written.location, "the other one is here")
            diagnostics.error(entry.written.location, f"'{entry.op}' has two different schemas", note)
