"""The actions that read all the ops of a torch_extension. See rules/private/torch/."""

from __future__ import annotations

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import Diagnostics
from opgen.mindspore.model import Doc
from opgen.mindspore.releases.v2_10 import actions
from opgen.mindspore.tables import read_docs
from opgen.torch.checks import check_ops
from opgen.torch.python_file import python_file
from opgen.torch.target import RELEASE


def _package(run: Run) -> None:
    ops = actions._read_ops(run)
    check_ops(ops, run.diagnostics)
    run.diagnostics.stop_on_errors()
    docs: dict[str, Doc] = {}
    for path in run.flags.doc:
        docs = {doc.op: doc for doc in read_docs(run.sources.read(path), Diagnostics())} | docs
    text = python_file(run.renderer(*RELEASE.layout.templates), ops, docs)
    run.write({path: text if path.endswith(".py") else "" for path in run.flags.output})


PACKAGE = Command(PRIVATE, "OP_FILE...", _package, (actions._define_flags, define_template_flags))
ACLNN_ENTRIES = actions.ACLNN_ENTRIES
