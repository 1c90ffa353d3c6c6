"""The two actions of `op_library`. See rules/private/op_library.bzl."""

from __future__ import annotations

import json
from collections import Counter
from typing import NamedTuple

from absl import flags

from opgen.command import PRIVATE, Command, Run
from opgen.diagnostics import Diagnostics, Location, Source
from opgen.mindspore import cross_checks
from opgen.mindspore.cross_checks import Identity, location_from_json, location_to_json
from opgen.mindspore.library import define_aclnn_flag
from opgen.mindspore.manifest import write_manifest
from opgen.mindspore.model import Doc, Op
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import read_aclnn_table, read_docs


class _OpFile(NamedTuple):
    path: str
    declared: list[str]  # The ops that Bazel has declared outputs for.
    slice: str | None
    ops: list[Op]


def _split(run: Run) -> None:
    files = []
    docs: list[Doc] = []
    aclnn = {}
    for path, declared, slice_path in zip(*[iter(run.paths)] * 3, strict=True):
        with run.diagnostics.recover():
            ops = read_ops(run.sources.read(path), run.diagnostics)
            names = [name for name in declared.removeprefix("=").split(",") if name]
            files.append(_OpFile(path, names, None if slice_path == "-" else slice_path, ops))
    for path in run.flags.doc:
        with run.diagnostics.recover():
            docs += read_docs(run.sources.read(path), run.diagnostics)
    if run.flags.aclnn_config:
        aclnn = read_aclnn_table(run.sources.read(run.flags.aclnn_config), run.diagnostics)
    run.diagnostics.stop_on_errors()
    _check_declared_names(files, run.diagnostics)

    ops = [op for file in files for op in file.ops]
    places = {
        "ops": [cross_checks.identity(op).to_json() for op in ops],
        "docs": [[doc.op, location_to_json(doc.location)] for doc in docs],
    }
    slices = {
        file.slice: json.dumps(
            {op.class_name: aclnn[op.class_name] for op in file.ops if op.class_name in aclnn}
        )
        for file in files
        if file.slice
    }
    run.write({run.flags.names: write_manifest(ops), run.flags.places: json.dumps(places), **slices})


def _check_declared_names(files: list[_OpFile], diagnostics: Diagnostics) -> None:
    wrong = [file for file in files if sorted(file.declared) != sorted(op.name for op in file.ops)]
    if not wrong:
        return
    base_names = Counter(file.path.rpartition("/")[2] for file in files)
    entries = []
    for file in files:
        base_name, names = file.path.rpartition("/")[2], [op.name for op in file.ops]
        if file in wrong or names != [base_name.rpartition(".")[0].removesuffix("_op")]:
            key = base_name if base_names[base_name] == 1 else _distinct_end(file.path, files)
            entries.append(f"        {json.dumps(key, ensure_ascii=False)}: {json.dumps(names)},\n")
    first = wrong[0]
    others = f" (and {len(wrong) - 1} more)" if len(wrong) > 1 else ""
    diagnostics.error(
        first.ops[0].location if first.ops else Location(Source(first.path)),
        f"Bazel expected this file{others} to define {_listed(first.declared)}, "
        f"not {_listed([op.name for op in first.ops])}. Set this in the op_library:\n\n"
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
    own_files = {location_from_json(row[-1]).source.path for row in own["ops"]}
    found = Diagnostics()
    cross_checks.check_clashes(ops, found, run.flags.view_twins)
    for diagnostic in found:
        if diagnostic.kind is None:
            run.diagnostics.add(diagnostic)
        elif diagnostic.location.source.path in own_files:
            run.diagnostics.warn(diagnostic.kind, diagnostic.location, diagnostic.message, *diagnostic.notes)

    docs = ((name, location_from_json(place)) for name, place in own["docs"])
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
