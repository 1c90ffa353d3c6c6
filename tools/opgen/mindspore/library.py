"""Reads a whole tree of op files, docs and the aclnn table."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from absl import flags

from opgen.command import COMMAND_LINE, Run
from opgen.diagnostics import Diagnostics, InputError, Location, Note, Source
from opgen.mindspore.cross_checks import check_aclnn_keys, check_clashes, check_docs, identity
from opgen.mindspore.model import Doc, Op
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import AclnnEntry, read_aclnn_entries, read_docs

OP_SUFFIX = "_op.yaml"
DOC_SUFFIX = "_doc.yaml"
ACLNN_TABLE = "aclnn_config.yaml"

_OPS, _DOCS, _TABLES = ((end, end.replace(".yaml", ".yml")) for end in (OP_SUFFIX, DOC_SUFFIX, ACLNN_TABLE))
_RETURNS = re.compile(r"""[\s{,]["']?returns["']?\s*:""")


@dataclass
class Library:
    """`ops` is sorted by name and holds each name once, so no output depends on the order of files."""

    ops: list[Op] = field(default_factory=list)
    docs: dict[str, Doc] = field(default_factory=dict)
    aclnn: dict[str, str] = field(default_factory=dict)


def define_aclnn_flag(values: flags.FlagValues) -> None:
    text = "A YAML file that maps a class to its Ascend kernel, where that is not aclnn<Class>"
    flags.DEFINE_multi_string("aclnn_config", [], text, values)


def define_builder_flag(values: flags.FlagValues) -> None:
    text = "Reads ops as CustomOpBuilder does: from any YAML file, and with no code generated for `dispatch`."
    flags.DEFINE_bool("custom_op_builder", False, text, values)


def load_library(run: Run, *, view_twins: bool, paths: Sequence[str] | None = None) -> Library:
    """Reads and checks `paths` (by default the run's), and stops the run if they have errors."""
    diagnostics = run.diagnostics
    paths = run.paths if paths is None else paths
    for_builder = "custom_op_builder" in run.flags and run.flags.custom_op_builder
    suffixes = (".yaml",) if for_builder else _OPS + _DOCS
    files = run.sources.find(paths, suffixes, lambda path: _looks_like_ops(run, path), _TABLES)
    flagged = run.flags.aclnn_config if "aclnn_config" in run.flags else []
    library = Library()
    ops: list[Op] = []
    docs: list[Doc] = []
    for path in _without_twins(sorted(files), paths, diagnostics):
        with diagnostics.recover():
            if path.endswith(_DOCS):
                docs += read_docs(run.sources.read(path), diagnostics)
            elif path not in flagged and not path.endswith(_TABLES):
                ops += read_ops(run.sources.read(path), diagnostics, for_builder)
    library.docs = {doc.op: doc for doc in reversed(docs)}
    aclnn = _aclnn_entries(run, flagged, paths, [path for path in files if path.endswith(_TABLES)])
    library.aclnn = {name: entry.kernel for name, entry in aclnn.items()}
    if not diagnostics.error_count:  # Else a broken op would make its doc look like an orphan.
        described = ((doc.op, doc.description, doc.location) for doc in docs)
        check_docs(described, {op.name for op in ops}, diagnostics)
        keys = {name: entry.location for name, entry in aclnn.items()}
        check_aclnn_keys(keys, {op.class_name for op in ops}, diagnostics)
    check_clashes(map(identity, ops), diagnostics, view_twins)
    diagnostics.stop_on_errors()
    library.ops = sorted({op.name: op for op in reversed(ops)}.values(), key=lambda op: op.name)
    return library


def _looks_like_ops(run: Run, path: str) -> bool:
    try:
        text = run.sources.read(path).text if path.lower().endswith((".yaml", ".yml")) else ""
    except InputError:
        return False
    return "dtype" in text and bool(_RETURNS.search(text))


def _without_twins(files: list[str], named: Sequence[str], diagnostics: Diagnostics) -> list[str]:
    """Of `x_op.yaml` and `x_op.yml` in one searched folder, the second is likely a leftover."""
    twins = {f"{path[:-5]}.yml" for path in files if path.endswith(".yaml")}.intersection(files) - {*named}
    for path in twins:
        message = "a .yaml file has the same name, so this one is not read"
        diagnostics.warn("skipped-file", Location(Source(path)), message)
    return [path for path in files if path not in twins]


def _aclnn_entries(
    run: Run, flagged: Sequence[str], paths: Sequence[str], found: Sequence[str]
) -> dict[str, AclnnEntry]:
    """Of the tables that are named, as a flag or a PATH; without any, of those in the searched folders."""
    if "" in flagged:
        run.diagnostics.warn("ignored-flag", COMMAND_LINE, "--aclnn_config is empty, so it has no effect")
    named = [*filter(None, reversed(flagged)), *(path for path in paths if path.endswith(_TABLES))]
    tables = {os.path.realpath(run.sources.base / path): path for path in named or found}
    for path in found:
        if os.path.realpath(run.sources.base / path) not in tables:
            message = "another aclnn table is named, so this one is not read; to add it, name it too"
            run.diagnostics.warn("skipped-file", Location(Source(path)), message)
    # A table that nobody named must not fail a strict build with a mere warning.
    diagnostics = run.diagnostics if named else Diagnostics()
    entries: dict[str, AclnnEntry] = {}
    for path in tables.values():
        with diagnostics.recover():
            for entry in read_aclnn_entries(run.sources.read(path), diagnostics):
                if (first := entries.setdefault(entry.class_name, entry)).kernel != entry.kernel:
                    message = f"another table has '{first.kernel}' for this class, and that one counts"
                    diagnostics.warn(
                        "unused-entry", entry.location, message, Note(first.location, "it is here")
                    )
    for diagnostic in () if named else diagnostics:
        run.diagnostics.adopt(diagnostic._replace(kind=diagnostic.kind and "unused-entry"))
    return entries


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
