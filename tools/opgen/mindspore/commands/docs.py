"""`opgen docs`, and the action of `op_docs`: a Markdown reference of MindSpore ops."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import NamedTuple

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import Diagnostics, UsageError
from opgen.mindspore.aclnn_tables import define_aclnn_flag
from opgen.mindspore.commands.outline import TEMPLATES, define_release_flags, outline
from opgen.mindspore.library import Library, load_library
from opgen.mindspore.model import Op
from opgen.mindspore.pyboost.bodies import Body
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import read_docs


class _Entry(NamedTuple):
    op: Op  # With the class name that the release registers.
    bodies: dict[str, Body | None]
    defaults: dict[str, str]  # As table cells, by argument.
    description: str | None  # As a fenced block: it is plain text or reStructuredText, never Markdown.


def _entry(run: Run, op: Op, library: Library) -> _Entry:
    found, doc = outline(run, op, library.aclnn), library.docs.get(op.name)
    defaults = {arg.name: _cell(arg.default.python) for arg in op.args if arg.default}
    return _Entry(
        replace(op, class_name=found.class_name),
        found.bodies,
        defaults,
        _block(doc.description) if doc else None,
    )


def _fence(text: str, shortest: int) -> str:
    """More backticks than `text` has in a row."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _cell(literal: str) -> str:
    return _fence(literal, 1) + literal.replace("|", "\\|") + _fence(literal, 1)


def _block(text: str) -> str:
    return "\n".join([_fence(text, 3) + "text", text.lstrip("\n").rstrip(), _fence(text, 3)])


def _reference(run: Run, library: Library) -> str:
    entries = [_entry(run, op, library) for op in library.ops]
    return run.renderer(TEMPLATES).render("reference.md.j2", title=run.flags.title, entries=entries)


def _docs(run: Run) -> None:
    if not run.paths:
        raise UsageError("name at least one file or folder to read")
    run.print(_reference(run, load_library(run, view_twins=False)))


def _action(run: Run) -> None:
    reported = Diagnostics()  # op_library has reported on these files.
    library = Library()
    output, *inputs = run.paths
    ops: dict[str, Op] = {}
    for op_file, aclnn_slice in zip(inputs[::2], inputs[1::2], strict=True):
        ops = {op.name: op for op in read_ops(run.sources.read(op_file), reported)} | ops
        library.aclnn = json.loads(run.sources.read_generated(aclnn_slice)) | library.aclnn
    library.ops = [ops[name] for name in sorted(ops)]
    for path in run.flags.doc:
        for doc in read_docs(run.sources.read(path), reported):
            library.docs.setdefault(doc.op, doc)
    run.write({output: _reference(run, library)})


def _define_title(values: flags.FlagValues) -> None:
    flags.DEFINE_string("title", "Operators", "The page's heading.", values)


def _define_doc(values: flags.FlagValues) -> None:
    flags.DEFINE_multi_string("doc", [], PRIVATE, values)


COMMAND = Command(
    "Prints a Markdown reference of MindSpore ops.",
    "[--target=T] PATH...",
    _docs,
    (_define_title, define_release_flags, define_aclnn_flag, define_template_flags),
)
ACTION = Command(
    PRIVATE,
    "OUTPUT (OP_FILE SLICE)...",
    _action,
    (_define_title, _define_doc, define_release_flags, define_template_flags),
)
