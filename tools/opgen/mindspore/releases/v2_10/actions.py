"""The actions that read all the ops of a target for the wheel. See rules/private/extension/ and pyboost/."""

from __future__ import annotations

import json

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import Diagnostics
from opgen.mindspore.model import Doc, Op
from opgen.mindspore.pyboost.options import define_built_in_flags, options_of
from opgen.mindspore.reader import read_ops
from opgen.mindspore.releases.v2_10 import RELEASE
from opgen.mindspore.releases.v2_10.aclnn_entries import aclnn_entries
from opgen.mindspore.releases.v2_10.checks import check_ops
from opgen.mindspore.releases.v2_10.package import own_ops
from opgen.mindspore.releases.v2_10.python_files import python_files
from opgen.mindspore.tables import read_docs


def _read_ops(run: Run) -> list[Op]:
    """Sorted, each name once. What is wrong with a file, its op_library has reported."""
    for_builder = set(run.flags.builder_file)
    ops = [
        op
        for path in run.paths
        for op in read_ops(run.sources.read(path), Diagnostics(), path in for_builder)
    ]
    wanted = set(run.flags.selected)
    return sorted({op.name: op for op in reversed(ops) if op.name in wanted}.values(), key=lambda op: op.name)


def _check(run: Run) -> None:
    wheel = json.loads(run.sources.read_generated(run.flags.wheel_index))
    check_ops(_read_ops(run), RELEASE, options_of(run, {}), wheel, run.diagnostics)
    run.write(dict.fromkeys(run.flags.output, ""))


def _package(run: Run) -> None:
    docs: dict[str, Doc] = {}
    for path in run.flags.doc:
        docs = {doc.op: doc for doc in read_docs(run.sources.read(path), Diagnostics())} | docs
    ops = own_ops(_read_ops(run), options_of(run, {}))
    files = python_files(run.renderer(*RELEASE.layout.templates), ops, docs, run.flags.built_for)
    run.write({path: files[path.rpartition("/")[2]] for path in run.flags.output})


def _aclnn_entries(run: Run) -> None:
    slices = [json.loads(run.sources.read_generated(path)) for path in run.flags.aclnn]
    options = options_of(run, {name: kernel for names in slices for name, kernel in names.items()})
    source = aclnn_entries(run.renderer("host-ascend"), _read_ops(run), options, run.flags.library)
    run.write(dict.fromkeys(run.flags.output, source))


def _define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_spaceseplist("selected", [], PRIVATE, flag_values=values)
    flags.DEFINE_string("wheel_index", None, PRIVATE, values)
    flags.DEFINE_string("library", None, PRIVATE, values)
    flags.DEFINE_multi_string("aclnn", [], PRIVATE, values)
    flags.DEFINE_string("built_for", None, PRIVATE, values)
    flags.DEFINE_multi_string("builder_file", [], PRIVATE, values)
    flags.DEFINE_multi_string("doc", [], PRIVATE, values)
    flags.DEFINE_multi_string("output", [], PRIVATE, values)


CHECK = Command(PRIVATE, "OP_FILE...", _check, (_define_flags, define_built_in_flags))
PACKAGE = Command(
    PRIVATE, "OP_FILE...", _package, (_define_flags, define_built_in_flags, define_template_flags)
)
ACLNN_ENTRIES = Command(
    PRIVATE, "OP_FILE...", _aclnn_entries, (_define_flags, define_built_in_flags, define_template_flags)
)
