"""`opgen new`: starts an op. Its files are the user's from then on, so none is ever overwritten."""

from __future__ import annotations

import os

from absl import flags

from opgen.command import Command, Run, define_template_flags
from opgen.diagnostics import Diagnostics, InputError, Location, Source, UsageError
from opgen.mindspore.commands.outline import TEMPLATES, Outline, define_release_flags, outline
from opgen.mindspore.library import ACLNN_TABLE, DOC_SUFFIX, OP_SUFFIX
from opgen.mindspore.model import Op, default_class_name
from opgen.mindspore.op_checks import name_problem
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import read_aclnn_table
from opgen.mindspore.values import identifier_problem
from opgen.wrapping import wrap_cpp


def _new(run: Run) -> None:
    name = _op_name(run)
    renderer = run.renderer(TEMPLATES)

    def place(path: str) -> str:
        return os.path.normpath(os.path.join(run.flags.out, path))

    def exists(path: str) -> bool:
        return os.path.lexists(run.sources.base / path)

    # The skeletons follow the YAML, so a user can write that first.
    op_file = place(name + OP_SUFFIX)
    source = run.sources.read(op_file) if exists(op_file) else _starter(run, name, op_file)
    table = place(ACLNN_TABLE)
    aclnn = read_aclnn_table(run.sources.read(table), run.diagnostics) if exists(table) else {}
    found = outline(run, _read_op(source, name, run.diagnostics), aclnn)

    files = {
        op_file: source.text,
        place(f"doc/{name}{DOC_SUFFIX}"): renderer.render("new_doc.yaml.j2", **found.context),
    }
    for folder, template in _skeletons(found).items():
        files[place(f"{folder}/{name}.cc")] = wrap_cpp(renderer.render(template, **found.context))
    missing = {path: text for path, text in files.items() if not exists(path)}
    run.write(missing)
    for path in files:
        run.print(f"wrote {path}" if path in missing else f"kept  {path}")


def _skeletons(found: Outline) -> dict[str, str]:
    """The template for each folder. With opgen/kernel.h, `kernels` has nothing of any release."""
    if found.functions:
        templates = {"kernels": "new_functions.cc.j2"} | ({"views": "new_view.cc.j2"} if found.view else {})
    else:
        templates = {"kernels": "new_kernel.cc.j2" if found.has_infer_header else "new_func_impl.cc.j2"}
    return templates | ({"customize": "new_customize.cc.j2"} if found.customized else {})


def _op_name(run: Run) -> str:
    if len(run.paths) != 1:
        raise UsageError("name exactly one op")
    if problem := identifier_problem(run.paths[0]):
        raise UsageError(f"an op's name {problem}")
    return run.paths[0]


def _starter(run: Run, name: str, path: str) -> Source:
    class_name = default_class_name(name)
    if problem := name_problem(name, class_name):
        raise UsageError(problem)
    renderer = run.renderer(TEMPLATES)
    return Source(
        path, renderer.render("new_op.yaml.j2", name=name, class_name=class_name, body=run.flags.body)
    )


def _read_op(source: Source, name: str, diagnostics: Diagnostics) -> Op:
    ops = {op.name: op for op in read_ops(source, diagnostics)}
    diagnostics.stop_on_errors()
    if name not in ops:
        raise InputError(Location(source), f"this file does not define the op '{name}'")
    return ops[name]


def _define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("out", ".", "The folder of the op files.", values)
    text = "What the op does in a new op file: launch a kernel, make a view, or call your function."
    flags.DEFINE_enum("body", "kernel", ["kernel", "view", "customize"], text, values)


COMMAND = Command(
    "Starts a MindSpore op: its YAML, doc and skeletons of its hooks.",
    "[--target=T] [--module=NAME] [--out=DIR] [--body=kernel|view|customize] OP",
    _new,
    (_define_flags, define_release_flags, define_template_flags),
)
