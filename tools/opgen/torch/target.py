"""`--target=torch`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from opgen.mindspore.pyboost.target import Job, make_target
from opgen.mindspore.releases import v2_10
from opgen.torch.checks import check_ops
from opgen.torch.python_file import python_file

if TYPE_CHECKING:
    from opgen.rendering import Renderer

# Only tables are rendered, so what a release says of PyBoost classes is never read.
RELEASE = replace(v2_10.RELEASE, name="torch", as_registered=lambda op: op)


def _complete_package(job: Job, renderer: Renderer, op_files: dict[str, str]) -> dict[str, str]:
    path = RELEASE.layout.python_files["package"].path.format(module=job.options.module)
    return op_files | {path: python_file(renderer, job.library.ops, job.library.docs)}


TARGET = make_target(
    RELEASE, finish=_complete_package, check=lambda job: check_ops(job.library.ops, job.run.diagnostics)
)
