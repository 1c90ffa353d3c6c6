"""The actions of `mindspore_extension`. See rules/private/mindspore_extension.bzl."""

from __future__ import annotations

import json
from itertools import pairwise

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import Diagnostics
from opgen.mindspore.model import Doc, Op
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import read_docs
from opgen.mindspore.v2_10.definition import registered_name
from opgen.mindspore.v2_10.lowering import body_kind
from opgen.mindspore.v2_10.op_files import class_source, op_files
from opgen.mindspore.v2_10.python_files import check_python_names, python_files
from opgen.mindspore.v2_10.target import TEMPLATES, define_module_flag, module_name


def _read_ops(run: Run) -> list[Op]:
    """Sorted, each name once. What is wrong with a file, its op_library has reported."""
    ops = [op for path in run.paths for op in read_ops(run.sources.read(path), Diagnostics())]
    return sorted({op.name: op for op in reversed(ops)}.values(), key=lambda op: op.name)


def _generate(run: Run) -> None:
    module, renderer = module_name(run), run.renderer(TEMPLATES)
    aclnn = json.loads(run.sources.read_generated(run.flags.aclnn))
    files: dict[str, str] = {}
    for op in _read_ops(run):
        files |= op_files(renderer, op, module, aclnn)
        # The binding calls a kernel function itself, and a class would triple the op's compile time.
        if body_kind(op, "cpu") == "kernel_function" and not run.flags.cpu_classes:
            del files[class_source(op, "cpu")]
    unused = renderer.render("unused.j2")
    outputs = (output.partition("=") for output in run.flags.output)
    run.write({path: files.get(name, unused) for name, _, path in outputs})


def _check_fits_wheel(op: Op, built_in: set[str], diagnostics: Diagnostics) -> None:
    name = registered_name(op)
    if name in built_in:
        message = (
            f"MindSpore has a built-in op named '{name}'. Rename op '{op.name}', or keep its function's name "
            f"and add `class: {{name: My{name}}}`"
        )
        diagnostics.error(op.location, message)
    if op.dispatch and op.dispatch.is_comm_op:
        diagnostics.error(op.location, "an extension cannot have a communication op")
    for before, arg in pairwise(op.args):
        if before.prim_init and not arg.prim_init:
            message = (
                f"MindSpore passes 'prim_init' arguments last, so '{before.name}' must follow '{arg.name}'"
            )
            diagnostics.error(before.location, message)


def _package(run: Run) -> None:
    ops = _read_ops(run)
    built_in = set(run.sources.read_generated(run.flags.built_in_ops).split())
    for op in ops:
        _check_fits_wheel(op, built_in, run.diagnostics)
    check_python_names(ops, run.diagnostics)
    docs: dict[str, Doc] = {}
    for path in run.flags.doc:
        docs = {doc.op: doc for doc in read_docs(run.sources.read(path), Diagnostics())} | docs
    files = python_files(run.renderer(TEMPLATES), ops, docs)
    run.write({path: files[path.rpartition("/")[2]] for path in run.flags.output})


def _define_generate_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("aclnn", None, PRIVATE, values)
    flags.DEFINE_bool("cpu_classes", False, PRIVATE, values)
    flags.DEFINE_multi_string("output", [], PRIVATE, values)


def _define_package_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("built_in_ops", None, PRIVATE, values)
    flags.DEFINE_multi_string("doc", [], PRIVATE, values)
    flags.DEFINE_multi_string("output", [], PRIVATE, values)


GENERATE = Command(
    PRIVATE, "OP_FILE", _generate, (_define_generate_flags, define_module_flag, define_template_flags)
)
PACKAGE = Command(PRIVATE, "OP_FILE...", _package, (_define_package_flags, define_template_flags))
