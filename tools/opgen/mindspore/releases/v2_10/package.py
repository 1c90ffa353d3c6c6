"""What an extension needs beside its ops' own files."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from absl import flags

from opgen.command import PRIVATE
from opgen.mindspore.model import Op
from opgen.mindspore.pyboost.aggregates import shared_files
from opgen.mindspore.pyboost.bodies import Kind
from opgen.mindspore.pyboost.lowering import lower
from opgen.mindspore.pyboost.release import Options
from opgen.mindspore.pyboost.target import Job
from opgen.mindspore.releases.v2_10.python_files import python_files

if TYPE_CHECKING:
    from opgen.rendering import Renderer


def own_ops(ops: Iterable[Op], options: Options) -> list[Op]:
    """Those that the package exports. One that replaces a built-in op is called as that was."""
    return [options.prefixed(op) for op in ops if op.name not in options.replaces]


def define_package_flags(values: flags.FlagValues) -> None:
    """For cmake/opgen-mindspore.cmake."""
    flags.DEFINE_string("built_for", "2.10.0", PRIVATE, values)
    flags.DEFINE_bool("prefer_tables", False, PRIVATE, values)


def _needless_classes(job: Job) -> set[str]:
    """The files of the classes that do only what the support library does with an op's table."""
    path = job.release.layout.op_files["backend_source"].path
    return {
        path.format(op=op.name, backend=backend)
        for op in job.library.ops
        if op.name not in job.options.replaces
        for backend, body in lower(op, job.release, job.options).bodies.items()
        if body.kind in (Kind.ACLNN, Kind.KERNEL_FUNCTION)
    }


def complete_package(job: Job, renderer: Renderer, op_files: dict[str, str]) -> dict[str, str]:
    ops = own_ops(job.library.ops, job.options)
    python = python_files(renderer, ops, job.library.docs, job.run.flags.built_for)
    needless = _needless_classes(job) if job.run.flags.prefer_tables else set()
    files = {path: text for path, text in op_files.items() if path not in needless} | {
        file.path.format(module=job.options.module): python[PurePosixPath(file.path).name]
        for file in job.release.layout.python_files.values()
    }
    # Only a class that replaces a built-in one selects among MindSpore's CPU kernels.
    return files | shared_files(renderer, job.release, [], []) if job.options.replaces else files
