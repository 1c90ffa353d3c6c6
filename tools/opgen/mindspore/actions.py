"""The two actions of `op_library`. See rules/private/op_library.bzl."""

from __future__ import annotations

import functools
import json
from collections import Counter
from typing import NamedTuple

from absl import flags

from opgen.command import PRIVATE, Command, Run
from opgen.diagnostics import Diagnostic, Diagnostics, Location, Source
from opgen.mindspore import cross_checks
from opgen.mindspore.cross_checks import Identity
from opgen.mindspore.library import define_aclnn_flag
from opgen.mindspore.manifest import OpNames, names_of, write_manifest
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import read_aclnn_table, read_docs


class _Summary(NamedTuple):
    """What the split action needs of one file."""

    found: list[Diagnostic]
    ops: list[OpNames]
    places: list[list[object]]  # Each op's Identity, or each doc's name and location, as JSON.


class _OpFile(NamedTuple):
    path: str
    declared: list[str]  # The ops that Bazel has declared outputs for.
    slice: str | None
    summary: _Summary

    @property
    def defined(self) -> list[str]:
        return [op.name for op in self.summary.ops]


@functools.lru_cache(maxsize=8192)
def _summarize(path: str, text: str, is_doc: bool) -> _Summary:
    """Keyed on the text, so after an edit a worker parses one file again and never holds a stale one."""
    found = Diagnostics()
    names: list[OpNames] = []
    places: list[list[object]] = []
    with found.recover():
        if is_doc:
            places = [[doc.op, doc.location.pack()] for doc in read_docs(Source(path, text), found)]
        else:
            ops = read_ops(Source(path, text), found)
            names, places = [*map(names_of, ops)], [cross_checks.identity(op).to_json() for op in ops]
    return _Summary(list(found), names, places)


def _read(run: Run, path: str, is_doc: bool = False) -> _Summary:
    with run.diagnostics.recover():
        summary = _summarize(path, run.sources.read(path).text, is_doc)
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
    table = run.flags.aclnn_config
    aclnn = read_aclnn_table(run.sources.read(table), run.diagnostics) if table else {}
    run.diagnostics.stop_on_errors()
    _check_declared_names(files, run.diagnostics)

    places = {"ops": [place for file in files for place in file.summary.places], "docs": docs}
    outputs = {
        run.flags.names: write_manifest(op for file in files for op in file.summary.ops),
        run.flags.places: json.dumps(places),
    }
    for file in files:
        if file.slice:
            classes = (op.class_name for op in file.summary.ops)
            outputs[file.slice] = json.dumps({name: aclnn[name] for name in classes if name in aclnn})
    run.write(outputs)


def _check_declared_names(files: list[_OpFile], diagnostics: Diagnostics) -> None:
    wrong = [file for file in files if sorted(file.declared) != sorted(file.defined)]
    if not wrong:
        return
    base_names = Counter(file.path.rpartition("/")[2] for file in files)
    entries = []
    for file in files:
        base_name, names = file.path.rpartition("/")[2], file.defined
        if names != file.declared or names != [base_name.rpartition(".")[0].removesuffix("_op")]:
            key = base_name if base_names[base_name] == 1 else _distinct_end(file.path, files)
            entries.append(f"        {json.dumps(key, ensure_ascii=False)}: {json.dumps(names)},\n")
    first = wrong[0]
    others = f" (and {len(wrong) - 1} more)" if len(wrong) > 1 else ""
    at = Identity.from_json(first.summary.places[0]).location if first.defined else None
    diagnostics.error(
        at or Location(Source(first.path)),
        f"Bazel expected this file{others} to define {_listed(first.declared)}, "
        f"not {_listed(first.defined)}. Set this in the op_library:\n\n"
        f"    op_names = {{\n{''.join(sorted(entries))}    }},\n",
    )


def _listed(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names) or "no op"


def _distinct_end(path: str, files: list[_OpFile]) -> str:
    parts = path.split("/")
    ends = ("/".join(parts[start:]) for start in reversed(range(len(parts))))
    return next(
        (end for end in ends if sum(f"/{file.path}".endswith(f"/{end}") for file in files) == 1), path
    )


def _validate(run: Run) -> None:
    places = {path: json.loads(run.sources.read_generated(path)) for path in run.paths}
    ops = [Identity.from_json(row) for library in places.values() for row in library["ops"]]
    own = places.get(run.flags.own, {"ops": [], "docs": []})

    # A dependency has reported its own warnings, as strictly as it chose to.
    own_files = {Location.unpack(row[-1]).source.path for row in own["ops"]}
    found = Diagnostics()
    cross_checks.check_clashes(ops, found, run.flags.view_twins)
    for diagnostic in found:
        if diagnostic.kind is None or diagnostic.location.source.path in own_files:
            run.diagnostics.adopt(diagnostic)

    docs = ((name, Location.unpack(place)) for name, place in own["docs"])
    cross_checks.check_docs(docs, {op.name for op in ops}, run.diagnostics)
    run.write({run.flags.passed: ""})


def _define_split_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("names", None, PRIVATE, values)
    flags.DEFINE_string("places", None, PRIVATE, values)
    flags.DEFINE_multi_string("doc", [], PRIVATE, values)


def _define_validate_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("own", None, PRIVATE, values)
    flags.DEFINE_string("passed", None, PRIVATE, values)
    flags.DEFINE_bool("view_twins", False, PRIVATE, values)


SPLIT = Command(PRIVATE, "(OP_FILE =OPS SLICE)...", _split, (_define_split_flags, define_aclnn_flag))
VALIDATE = Command(PRIVATE, "PLACES...", _validate, (_define_validate_flags,))
