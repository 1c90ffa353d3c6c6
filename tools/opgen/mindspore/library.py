"""Reads a whole tree of op files, docs and the aclnn table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from absl import flags

from opgen.command import Run
from opgen.diagnostics import Diagnostics, InputError, Location, Source
from opgen.mindspore.aclnn_calls import Entry
from opgen.mindspore.aclnn_tables import TABLE_NAMES, AclnnEntry, check_keys, complete_entries, read_tables
from opgen.mindspore.cross_checks import Identity, check_clashes, check_docs, identity
from opgen.mindspore.model import Doc, Op
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import read_docs
from opgen.sources import is_named

OP_SUFFIXES = ("_op.yaml", "_op.yml")
DOC_SUFFIXES = ("_doc.yaml", "_doc.yml")

_RETURNS = re.compile(r"""[\s{,]["']?returns["']?\s*:""")


@dataclass
class Library:
    """`ops` is sorted by name and holds each name once, so no output depends on the order of files."""

    ops: list[Op] = field(default_factory=list)
    docs: dict[str, Doc] = field(default_factory=dict)
    aclnn: dict[str, Entry] = field(default_factory=dict)


def define_builder_flag(values: flags.FlagValues) -> None:
    text = "Reads ops as CustomOpBuilder does: from any YAML file, and with no code generated for `dispatch`."
    flags.DEFINE_bool("custom_op_builder", False, text, values)


def load_library(
    run: Run, *, view_twins: bool, paths: Sequence[str] | None = None, takes_all: bool = True
) -> Library:
    """Reads and checks `paths` (by default the run's), and stops the run if they cannot be read whole.

    Unless it `takes_all`, the run names its ops, and would miss none of a file that is not read.
    """
    diagnostics = run.diagnostics
    paths = run.paths if paths is None else paths
    for_builder = "custom_op_builder" in run.flags and run.flags.custom_op_builder
    files = run.sources.find(
        paths,
        (".yaml",) if for_builder else OP_SUFFIXES + DOC_SUFFIXES,
        lambda path: looks_like_ops(run, path),
        TABLE_NAMES,
        may_matter=lambda path: (
            is_named(path, TABLE_NAMES) or (takes_all and not is_named(path, DOC_SUFFIXES))
        ),
    )
    ops: list[Op] = []
    docs: list[Doc] = []
    for path in _without_twins(sorted(files), paths, diagnostics):
        with diagnostics.recover():
            if is_named(path, DOC_SUFFIXES):
                docs += read_docs(run.sources.read(path), diagnostics)
            elif path not in run.flags.aclnn_config and not is_named(path, TABLE_NAMES):
                ops += read_ops(run.sources.read(path), diagnostics, for_builder)
    identities = [*map(identity, ops)]
    aclnn = complete_entries(run, load_aclnn(run, paths, files, identities), ops)
    if not diagnostics.error_count:  # Else a broken op would make its doc look like an orphan.
        described = ((doc.op, doc.description, doc.location) for doc in docs)
        check_docs(described, {op.name for op in ops}, diagnostics)
    check_clashes(identities, diagnostics, view_twins)
    diagnostics.stop_on_gaps()
    by_name = {op.name: op for op in reversed(ops)}
    return Library(
        [by_name[name] for name in sorted(by_name)], {doc.op: doc for doc in reversed(docs)}, aclnn
    )


def load_aclnn(
    run: Run, paths: Sequence[str], files: Sequence[str], ops: Sequence[Identity], slips_only: bool = False
) -> dict[str, AclnnEntry]:
    """By class. `files` are what a search of `paths` gave."""
    searched = [path for path in files if is_named(path, TABLE_NAMES)]
    listed = [path for path in searched if path in paths]
    entries = read_tables(run, listed, searched + run.sources.nearby(paths, TABLE_NAMES), ops)
    if not run.diagnostics.error_count:
        keys = {name: entry.location for name, entry in entries.items()}
        check_keys(
            keys, ops, run.diagnostics, slips_only=slips_only or not (searched or run.flags.aclnn_config)
        )
    return entries


def looks_like_ops(run: Run, path: str) -> bool:
    try:
        text = run.sources.read(path).text if is_named(path, (".yaml", ".yml")) else ""
    except InputError:
        return False
    return "dtype" in text and bool(_RETURNS.search(text))


def _without_twins(files: list[str], named: Sequence[str], diagnostics: Diagnostics) -> list[str]:
    """Of `x_op.yaml` and `x_op.yml` in one searched folder, the second is likely a leftover."""
    twins = {f"{path[:-5]}.yml" for path in files if path.endswith(".yaml")}.intersection(files) - {*named}
    twins = {path for path in twins if not is_named(path, TABLE_NAMES)}
    for path in twins:
        message = "a .yaml file has the same name, so this one is not read"
        is_doc = is_named(path, DOC_SUFFIXES)
        diagnostics.warn("skipped-file", Location(Source(path)), message, is_slip=not is_doc)
    return [path for path in files if path not in twins]


def dump_library(library: Library) -> dict[str, object]:
    """The model as JSON, by op name."""

    def plain(value: object) -> object:
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, Location):
            return value.to_json()
        if type(value) is tuple:
            return [plain(item) for item in value]
        return getattr(value, "python", str(value)) if isinstance(value, tuple) else value

    return {op.name: plain(asdict(op)) for op in library.ops}
