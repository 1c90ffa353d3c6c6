"""`opgen new`: starts an op. Its files are the user's from then on, so none is ever overwritten."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable

from absl import flags

from opgen.command import Command, Run, define_template_flags
from opgen.diagnostics import Diagnostics, InputError, Location, Source, UsageError
from opgen.mindspore.aclnn_tables import TABLE_NAMES, complete_entries, define_aclnn_flag
from opgen.mindspore.commands.outline import TEMPLATES, Outline, define_author_flags, outline
from opgen.mindspore.cross_checks import check_clashes, identity
from opgen.mindspore.library import DOC_SUFFIXES, OP_SUFFIXES, load_aclnn, looks_like_ops
from opgen.mindspore.model import Op, default_class_name
from opgen.mindspore.op_checks import name_problem
from opgen.mindspore.reader import read_ops
from opgen.mindspore.values import identifier_problem
from opgen.nodes import Mapping
from opgen.sources import is_named
from opgen.wrapping import wrap_cpp
from opgen.yaml_loader import load_yaml


def _new(run: Run) -> None:
    name = _op_name(run)
    renderer = run.renderer(TEMPLATES)

    def place(path: str) -> str:
        return os.path.normpath(os.path.join(run.flags.out, path))

    def exists(path: str) -> bool:
        return os.path.lexists(run.sources.base / path)

    present = sorted(map(os.path.normpath, run.sources.walk(run.flags.out))) if exists(run.flags.out) else []
    op_files = _readable(
        run, (path for path in present if is_named(path, OP_SUFFIXES) or looks_like_ops(run, path))
    )
    doc_files = _readable(run, (path for path in present if is_named(path, DOC_SUFFIXES)))
    op_file = _file_with(name, op_files) or place(name + OP_SUFFIXES[0])
    doc_file = _file_with(name, doc_files) or place(f"doc/{name}{DOC_SUFFIXES[0]}")

    # The skeletons follow the YAML, so a user can write that first.
    source = run.sources.read(op_file) if exists(op_file) else _starter(run, name, op_file)
    op = _read_op(source, name, run.diagnostics)
    others = [other for file in op_files for other in _sound_ops(file) if other.name != name]
    _check_clashes(op, others, run.diagnostics)
    tables = [path for path in present if is_named(path, TABLE_NAMES)]
    aclnn = load_aclnn(run, [op_file], tables, [*map(identity, [op, *others])], slips_only=True)
    found = outline(run, op, complete_entries(run, aclnn, [op]))

    files = {op_file: source.text, doc_file: renderer.render("new_doc.yaml.j2", **found.context)}
    for folder, template in _skeletons(found).items():
        files[place(f"{folder}/{name}.cc")] = wrap_cpp(renderer.render(template, **found.context))
    missing = {path: text for path, text in files.items() if not exists(path)}
    run.write(missing)
    for path in files:
        run.print(f"wrote {path}" if path in missing else f"kept  {path}")
    if found.functions and run.flags.module is None and place(f"kernels/{name}.cc") in missing:
        run.print(f"The kernel is for the module {found.lowered.module}; --module names another.")


def _readable(run: Run, paths: Iterable[str]) -> list[Source]:
    """What is wrong with the files of other ops is for `check` to say."""
    sources = []
    for path in paths:
        with contextlib.suppress(InputError):
            sources.append(run.sources.read(path))
    return sources


def _sound_ops(source: Source) -> list[Op]:
    try:
        return read_ops(source, Diagnostics())
    except InputError:
        return []


def _file_with(name: str, sources: Iterable[Source]) -> str | None:
    """The file that has `name` as a key at its top, or that is broken and seems to."""
    for source in sources:
        if name in source.text:
            try:
                root = load_yaml(source, Diagnostics())
                has_it = isinstance(root, Mapping) and name in root
            except InputError:
                has_it = f"\n{name}:" in f"\n{source.text}"
            if has_it:
                return source.path
    return None


def _check_clashes(op: Op, others: list[Op], diagnostics: Diagnostics) -> None:
    found = Diagnostics()
    check_clashes(map(identity, [*others, op]), found, view_twins=False)
    for diagnostic in found:
        if diagnostic.location == op.location:
            diagnostics.adopt(diagnostic)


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
    diagnostics.stop_on_gaps()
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
    (_define_flags, define_author_flags, define_aclnn_flag, define_template_flags),
)
