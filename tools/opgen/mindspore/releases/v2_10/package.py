"""What an extension needs beside its ops' own files."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from opgen.mindspore.model import Op
from opgen.mindspore.pyboost.aggregates import shared_files
from opgen.mindspore.pyboost.release import Options
from opgen.mindspore.pyboost.target import Job
from opgen.mindspore.releases.v2_10.python_files import python_files

if TYPE_CHECKING:
    from opgen.rendering import Renderer


def own_ops(ops: Iterable[Op], options: Options) -> list[Op]:
    """Those that the package exports. One that replaces a built-in op is called as that was."""
    return [options.prefixed(op) for op in ops if op.name not in options.replaces]


def complete_package(job: Job, renderer: Renderer, op_files: dict[str, str]) -> dict[str, str]:
    python = python_files(renderer, own_ops(job.library.ops, job.options), job.library.docs)
    files = op_files | {
        file.path.format(module=job.options.module): python[PurePosixPath(file.path).name]
        for file in job.release.layout.python_files.values()
    }
    # Only a class that replaces a built-in one selects among MindSpore's CPU kernels.
    return files | shared_files(renderer, job.release, [], []) if job.options.replaces else files
