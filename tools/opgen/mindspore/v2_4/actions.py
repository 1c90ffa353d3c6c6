"""The actions of the PyBoost rules. See rules/private/pyboost_*.bzl.

An action finds its outputs from the path of one nearby file, as Bazel may map paths when it runs the action.
"""

from __future__ import annotations

import json
from pathlib import PurePosixPath

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import Diagnostics
from opgen.mindspore.manifest import read_manifests
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import read_docs
from opgen.mindspore.v2_4 import aggregates, op_files, python_files
from opgen.mindspore.v2_4.target import TEMPLATES


def _generate(run: Run) -> None:
    op_file, aclnn_slice, *owned = run.paths
    root = PurePosixPath(aclnn_slice).parent.parent
    aclnn = json.loads(run.sources.read_generated(aclnn_slice))
    renderer = run.renderer(TEMPLATES)
    ops = read_ops(run.sources.read(op_file), Diagnostics())  # The split action has reported on this file.
    run.write(
        {
            f"{root}/{file.path}": op_files.render(renderer, op, file)
            for op in ops
            if op.name in owned
            for file in op_files.plan(op, aclnn)
        }
    )


def _aggregate(run: Run) -> None:
    header, *manifests = run.paths
    ops = read_manifests(map(run.sources.read_generated, manifests))
    selected, defined, implemented = (
        [op for op in ops if op.name in names]
        for names in map(set, (run.flags.selected, run.flags.defined, run.flags.implemented))
    )
    renderer = run.renderer(TEMPLATES)
    files = aggregates.listings(renderer, ops if run.flags.declare_all else selected, selected)
    files["op_register.h"] = renderer.render("op_register.h.j2", functions=[run.flags.function])
    files["op_register.cc"] = aggregates.register_source(
        renderer,
        run.flags.function,
        defined=defined,
        differentiated=defined,
        implemented=implemented,
        backends=run.flags.backends,
        hook_anchors=run.flags.hook_anchors,
        dependencies=run.flags.dependencies,
    )
    run.write({f"{PurePosixPath(header).parent}/{path}": text for path, text in files.items()})


def _python(run: Run) -> None:
    reported = Diagnostics()  # op_library has reported on these files.
    ops = {op.name: op for path in run.paths for op in read_ops(run.sources.read(path), reported)}
    docs = {
        doc.op: doc for path in reversed(run.flags.doc) for doc in read_docs(run.sources.read(path), reported)
    }
    selected = [ops[name] for name in sorted(run.flags.selected)]
    files = python_files.python_files(run.renderer(TEMPLATES), selected, docs)
    by_name = {PurePosixPath(path).name: text for path, text in files.items()}
    run.write({path: by_name[PurePosixPath(path).name] for path in run.flags.output})


def _define_aggregate_flags(values: flags.FlagValues) -> None:
    for name in ("selected", "defined", "implemented", "backends", "hook_anchors", "dependencies"):
        flags.DEFINE_spaceseplist(name, [], PRIVATE, flag_values=values)
    flags.DEFINE_string("function", None, PRIVATE, values)
    flags.DEFINE_bool("declare_all", False, PRIVATE, values)


def _define_python_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_spaceseplist("selected", [], PRIVATE, flag_values=values)
    flags.DEFINE_multi_string("doc", [], PRIVATE, values)
    flags.DEFINE_multi_string("output", [], PRIVATE, values)


GENERATE = Command(PRIVATE, "OP_FILE SLICE OP...", _generate, (define_template_flags,))
AGGREGATE = Command(
    PRIVATE, "HEADER MANIFEST...", _aggregate, (define_template_flags, _define_aggregate_flags)
)
PYTHON = Command(PRIVATE, "OP_FILE...", _python, (define_template_flags, _define_python_flags))
