"""The actions of the PyBoost rules. See rules/private/pyboost/generate.bzl.

An action finds its outputs from the path of one of them, as Bazel may map paths when it runs the action.
"""

from __future__ import annotations

import json

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.mindspore import releases
from opgen.mindspore.manifest import read_manifests
from opgen.mindspore.model import Backend
from opgen.mindspore.pyboost import aggregates, op_files
from opgen.mindspore.pyboost.bodies import Kind
from opgen.mindspore.pyboost.layout import REGISTER_FILES
from opgen.mindspore.pyboost.lowering import Lowered, lower
from opgen.mindspore.pyboost.options import define_built_in_flags, define_module_flag, options_of
from opgen.mindspore.reader import read_ops_once


def _generate(run: Run) -> None:
    op_file, aclnn_slice, definition, *owned = run.paths
    release = releases.load(run.flags.release)
    options = options_of(run, json.loads(run.sources.read_generated(aclnn_slice)))
    root = definition.removesuffix(release.layout.op_files["definition"].path.format(op=owned[0]))
    renderer = run.renderer(*release.layout.templates)
    files = {}
    # The split action has reported on it.
    ops, _ = read_ops_once(op_file, run.sources.read(op_file).text, run.flags.custom_op_builder)
    for op in ops:
        if op.name in owned:
            lowered = lower(op, release, options)
            for file in op_files.plan(lowered):
                is_needless = run.flags.prefer_tables and _table_serves(lowered, file)
                files[root + file.path] = op_files.render(
                    renderer, lowered, file._replace(context=None) if is_needless else file
                )
    run.write(files)


def _table_serves(lowered: Lowered, file: op_files.Planned) -> bool:
    """Whether the file holds a class that does only what the support library does with the op's table."""
    body = file.context and file.context["body"]
    served = (other for other in lowered.bodies.values() if other.kind in (Kind.ACLNN, Kind.KERNEL_FUNCTION))
    return not lowered.is_built_in and any(body is other for other in served)


def _aggregate(run: Run) -> None:
    header, *manifests = run.paths
    release = releases.load(run.flags.release)
    ops = read_manifests(map(run.sources.read_generated, manifests))
    selected, defined, implemented = (
        [op for op in ops if op.name in names]
        for names in map(set, (run.flags.selected, run.flags.defined, run.flags.implemented))
    )
    renderer = run.renderer(*release.layout.templates)
    files = aggregates.shared_files(renderer, release, ops if run.flags.declare_all else selected, selected)
    register_header, register_source = REGISTER_FILES.values()
    files[register_header.path] = renderer.render(register_header.template, functions=[run.flags.function])
    files[register_source.path] = aggregates.register_source(
        renderer,
        run.flags.function,
        defined=defined,
        differentiated=defined if release.has_gradient_entries else [],
        implemented=implemented,
        backends=[*map(Backend, run.flags.backends)],
        hook_anchors=run.flags.hook_anchors,
        dependencies=run.flags.dependencies,
    )
    root = header.removesuffix(register_header.path)
    run.write({root + path: text for path, text in files.items()})


def _define_release(values: flags.FlagValues) -> None:
    flags.DEFINE_string("release", None, PRIVATE, values)


def _define_generate_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_bool("custom_op_builder", False, PRIVATE, values)
    flags.DEFINE_bool("prefer_tables", False, PRIVATE, values)


def _define_aggregate_flags(values: flags.FlagValues) -> None:
    for name in ("selected", "defined", "implemented", "backends", "hook_anchors", "dependencies"):
        flags.DEFINE_spaceseplist(name, [], PRIVATE, flag_values=values)
    flags.DEFINE_string("function", None, PRIVATE, values)
    flags.DEFINE_bool("declare_all", False, PRIVATE, values)


_COMMON = (define_template_flags, _define_release)
GENERATE = Command(
    PRIVATE,
    "OP_FILE SLICE FIRST_DEFINITION OP...",
    _generate,
    (*_COMMON, _define_generate_flags, define_module_flag, define_built_in_flags),
)
AGGREGATE = Command(PRIVATE, "HEADER MANIFEST...", _aggregate, (*_COMMON, _define_aggregate_flags))
