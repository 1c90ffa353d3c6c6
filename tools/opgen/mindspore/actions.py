"""The actions of `op_library`. See rules/private/op_library.bzl."""

from __future__ import annotations

import functools
import json
from collections import Counter
from typing import NamedTuple

from absl import flags

from opgen.command import PRIVATE, Command, Run
from opgen.diagnostics import Diagnostic, Diagnostics, Location, Note, Source
from opgen.mindspore import cross_checks
from opgen.mindspore.aclnn_tables import check_keys, complete_entries, define_aclnn_flag, read_tables
from opgen.mindspore.cross_checks import Identity
from opgen.mindspore.manifest import OpNames, names_of, read_manifests, write_manifest
from opgen.mindspore.reader import read_ops_once
from opgen.mindspore.tables import read_docs


class _Summary(NamedTuple):
    """What the split action needs of one file."""

    found: list[Diagnostic]
    ops: list[OpNames]
    places: list[list[object]]  # Each op's Identity, or each doc's name, fingerprint and place, as JSON.


class _OpFile(NamedTuple):
    path: str
    declared: list[str]  # The ops that Bazel has declared outputs for.
    slice: str | None
    summary: _Summary

    @property
    def defined(self) -> list[str]:
        return [op.name for op in self.summary.ops]


@functools.lru_cache(maxsize=8192)
def _summarize(path: str, text: str, is_doc: bool, for_builder: bool) -> _Summary:
    """Keyed on the text, so after an edit a worker parses one file again and never holds a stale one."""
    if not is_doc:
        ops, said = read_ops_once(path, text, for_builder)
        return _Summary([*said], [*map(names_of, ops)], [cross_checks.identity(op).to_json() for op in ops])
    docs, found = [], Diagnostics()
    with found.recover():
        docs = read_docs(Source(path, text), found)
    return _Summary([*found], [], [[d.op, cross_checks.fingerprint(d), d.location.pack()] for d in docs])


def _read(run: Run, path: str, is_doc: bool = False) -> _Summary:
    with run.diagnostics.recover():
        summary = _summarize(path, run.sources.read(path).text, is_doc, run.flags.custom_op_builder)
        for diagnostic in summary.found:
            run.diagnostics.adopt(diagnostic)
        return summary
    return _Summary([], [], [])


def _split(run: Run) -> None:
    files = [
        _OpFile(path, declared[1:].replace(",", " ").split(), None if out == "-" else out, _read(run, path))
        for path, declared, out in zip(*[iter(run.paths)] * 3, strict=True)
    ]
    docs = [place for path in run.flags.doc for place in _read(run, path, is_doc=True).places]
    own = [place for file in files for place in file.summary.places]
    ops = (
        [*map(Identity.from_json, own)]
        if run.flags.aclnn_config or run.flags.listed or run.flags.nearby
        else []
    )
    entries = read_tables(run, run.flags.listed, run.flags.nearby, ops)
    read = (
        read_ops_once(file.path, run.sources.read(file.path).text, run.flags.custom_op_builder)
        for file in files
        if file.defined
    )
    aclnn = complete_entries(run, entries, (op for found, _ in read for op in found))
    run.diagnostics.stop_on_gaps()
    if not run.flags.is_part:  # Validation would find these too, but only after the others are mended.
        check_keys(
            {name: entry.location for name, entry in entries.items()}, ops, run.diagnostics, slips_only=True
        )
    _check_declared_names(files, run)

    places = {
        "ops": own,
        "docs": docs,
        "aclnn": {name: entry.location.pack() for name, entry in entries.items()},
        "names_a_table": bool(run.flags.aclnn_config or run.flags.listed),
    }
    outputs = {
        run.flags.names: write_manifest(op for file in files for op in file.summary.ops),
        run.flags.places: json.dumps(places),
    }
    for file in files:
        if file.slice:
            classes = (op.class_name for op in file.summary.ops)
            outputs[file.slice] = json.dumps({name: aclnn[name] for name in classes if name in aclnn})
    run.write(outputs)


def _check_declared_names(files: list[_OpFile], run: Run) -> None:
    wrong = [file for file in files if sorted(file.declared) != sorted(file.defined)]
    if not wrong:
        return
    is_part = run.flags.is_part
    ends = Counter(end for file in files for end in _ends(file.path))
    entries = []
    for file in files:
        base_name, names = file.path.rpartition("/")[2], file.defined
        if names != file.declared or names != [base_name.rpartition(".")[0].removesuffix("_op")]:
            # One part of a library cannot tell whether another has a file of the same name.
            key = next((end for end in _ends(file.path) if ends[end] == 1 and not is_part), file.path)
            entries.append(f"        {json.dumps(key, ensure_ascii=False)}: {json.dumps(names)},\n")
    first = wrong[0]
    others = f" (and {len(wrong) - 1} more)" if len(wrong) > 1 else ""
    at = Identity.from_json(first.summary.places[0]).location if first.defined else None
    message = (
        f"Bazel expected this file{others} to define {_listed(first.declared)}, not {_listed(first.defined)}"
    )
    run.diagnostics.error(at or Location(Source(first.path)), message)
    comment = "  # Add these to any that it has." if is_part else ""
    run.missing_attributes.append(f"    op_names = {{{comment}\n{''.join(sorted(entries))}    }},\n")


def _listed(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names) or "no op"


def _ends(path: str) -> list[str]:
    """The shortest first."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


def _merge(run: Run) -> None:
    output, *parts = run.paths
    run.write({output: write_manifest(read_manifests(map(run.sources.read_generated, parts)))})


class _Places(NamedTuple):
    ops: list[Identity]
    docs: list[tuple[str, str, Location]]
    aclnn: dict[str, Location]
    names_a_table: bool


@functools.lru_cache(maxsize=64)
def _read_places(text: str) -> _Places:
    """An edit changes one part of a library, and the worker remembers the others."""
    places = json.loads(text)
    return _Places(
        [*map(Identity.from_json, places["ops"])],
        [(name, fingerprint, Location.unpack(place)) for name, fingerprint, place in places["docs"]],
        {name: Location.unpack(place) for name, place in places["aclnn"].items()},
        places["names_a_table"],
    )


def _validate(run: Run) -> None:
    parts = {path: _read_places(run.sources.read_generated(path)) for path in run.paths}
    ops = [op for part in parts.values() for op in part.ops]
    own = [parts[path] for path in run.flags.own]

    # A dependency has reported its own warnings, as strictly as it chose to.
    own_files = {op.location.source.path for part in own for op in part.ops}
    found = Diagnostics()
    cross_checks.check_clashes(ops, found, run.flags.view_twins)
    for diagnostic in found:
        if diagnostic.kind is None or diagnostic.location.source.path in own_files:
            run.diagnostics.adopt(diagnostic)

    if own:
        docs = (doc for part in own for doc in part.docs)
        cross_checks.check_docs(docs, {op.name for op in ops}, run.diagnostics)
        check_keys(own[0].aclnn, ops, run.diagnostics, slips_only=not own[0].names_a_table)
        _check_dependencies(own, [part for path, part in parts.items() if path not in run.flags.own], run)
    run.write({run.flags.passed: ""})


def _check_dependencies(own: list[_Places], others: list[_Places], run: Run) -> None:
    """A table reaches only the ops of its own library."""
    own_classes = {op.class_name for part in own for op in part.ops}
    missed = own[0].aclnn.keys() - own_classes
    for op in (op for part in others for op in part.ops if op.class_name not in part.aclnn):
        if op.launches_aclnn and op.class_name in missed:
            message = f"'{op.class_name}' is a class of a dependency; move this entry to that library's table"
            run.diagnostics.warn(
                "unused-entry", own[0].aclnn[op.class_name], message, Note(op.location, "the op is here")
            )


def _define_split_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_bool("custom_op_builder", False, PRIVATE, values)
    flags.DEFINE_string("names", None, PRIVATE, values)
    flags.DEFINE_string("places", None, PRIVATE, values)
    flags.DEFINE_multi_string("doc", [], PRIVATE, values)
    flags.DEFINE_multi_string("listed", [], PRIVATE, values)
    flags.DEFINE_multi_string("nearby", [], PRIVATE, values)
    flags.DEFINE_bool("is_part", False, PRIVATE, values)


def _define_validate_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_multi_string("own", [], PRIVATE, values)
    flags.DEFINE_string("passed", None, PRIVATE, values)
    flags.DEFINE_bool("view_twins", False, PRIVATE, values)


SPLIT = Command(PRIVATE, "(OP_FILE =OPS SLICE)...", _split, (_define_split_flags, define_aclnn_flag))
MERGE = Command(PRIVATE, "OUTPUT MANIFEST...", _merge)
VALIDATE = Command(PRIVATE, "PLACES...", _validate, (_define_validate_flags,))
