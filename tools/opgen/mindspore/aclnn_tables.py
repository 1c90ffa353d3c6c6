"""The tables of Ascend kernels: which of them count, and whether each entry reaches its op."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from absl import flags

from opgen.command import COMMAND_LINE, Run
from opgen.diagnostics import Diagnostics, InputError, Location, Note, Source
from opgen.mindspore import values
from opgen.mindspore.cross_checks import Identity
from opgen.unused_entries import report_unused_entries
from opgen.yaml_loader import load_yaml

TABLE_NAMES = ("aclnn_config.yaml", "aclnn_config.yml")


class AclnnEntry(NamedTuple):
    """The Ascend kernel of a class that does not use `aclnn<Class>`."""

    class_name: str
    kernel: str
    location: Location


def define_aclnn_flag(values: flags.FlagValues) -> None:
    text = "A YAML file that maps a class to its Ascend kernel, where that is not aclnn<Class>"
    flags.DEFINE_multi_string("aclnn_config", [], text, values)


def read_aclnn_entries(source: Source, diagnostics: Diagnostics) -> list[AclnnEntry]:
    root = load_yaml(source, diagnostics)
    entries = []
    for name, kernel in root.as_mapping("the aclnn table") if root else ():
        with diagnostics.recover():
            entries.append(AclnnEntry(name.text, values.identifier(kernel, "an aclnn kernel"), name.location))
    return entries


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
                if (first := entries.setdefault(entry.class_name, entry)).kernel != entry.kernel:
                    message = f"another table has '{first.kernel}' for this class, and that one counts"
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
