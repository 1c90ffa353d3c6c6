"""The action that writes the Python wrappers. See rules/private/pyboost/sources.bzl."""

from __future__ import annotations

from pathlib import PurePosixPath

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import Diagnostics
from opgen.mindspore.reader import read_ops
from opgen.mindspore.releases.v2_4 import RELEASE
from opgen.mindspore.releases.v2_4.python_files import python_files
from opgen.mindspore.tables import read_docs


def _python(run: Run) -> None:
    reported = Diagnostics()  # op_library has reported on these files.
    ops = {op.name: op for path in run.paths for op in read_ops(run.sources.read(path), reported)}
    docs = {
        doc.op: doc for path in reversed(run.flags.doc) for doc in read_docs(run.sources.read(path), reported)
    }
    selected = [ops[name] for name in sorted(run.flags.selected)]
    files = python_files(run.renderer(*RELEASE.layout.templates), selected, docs)
    run.write({path: files[PurePosixPath(path).name] for path in run.flags.output})


def _define_python_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_spaceseplist("selected", [], PRIVATE, flag_values=values)
    flags.DEFINE_multi_string("doc", [], PRIVATE, values)
    flags.DEFINE_multi_string("output", [], PRIVATE, values)


PYTHON = Command(PRIVATE, "OP_FILE...", _python, (define_template_flags, _define_python_flags))
