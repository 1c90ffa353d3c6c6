"""`opgen explain`: the path that each backend takes for one op, its files, and the functions to write."""

from __future__ import annotations

from collections.abc import Sequence

from opgen.command import Command, Run, define_template_flags
from opgen.diagnostics import UsageError, did_you_mean, quoted
from opgen.mindspore.aclnn_tables import define_aclnn_flag
from opgen.mindspore.commands.outline import TEMPLATES, define_author_flags, outline
from opgen.mindspore.library import load_library
from opgen.mindspore.model import Op
from opgen.mindspore.pyboost.op_files import plan


def _explain(run: Run) -> None:
    if not run.paths:
        raise UsageError("name the op to explain")
    name, *paths = run.paths
    library = load_library(run, view_twins=False, paths=paths or ["."], takes_all=False)
    op = _find(name, library.ops)
    found = outline(run, op, library.aclnn)
    files = [file for file in plan(found.lowered) if file.context and not file.is_hook_header]
    run.print(
        run.renderer("mindspore/common", TEMPLATES).render("explain.txt.j2", files=files, **found.context)
    )


def _find(name: str, ops: Sequence[Op]) -> Op:
    by_name = {op.class_name: op for op in ops} | {op.name: op for op in ops}
    if name not in by_name:
        raise UsageError(f"there is no op {quoted(name)}{did_you_mean(name, (op.name for op in ops))}")
    return by_name[name]


COMMAND = Command(
    "Shows a MindSpore op's backends, files and hook signatures.",
    "[--target=T] [--module=NAME] OP [PATH...]",
    _explain,
    (define_author_flags, define_aclnn_flag, define_template_flags),
)
