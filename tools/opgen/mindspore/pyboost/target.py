"""`opgen generate`, `check` and `dump`, for any release."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from opgen.command import FlagDefiner, Run
from opgen.mindspore.aclnn_tables import define_aclnn_flag
from opgen.mindspore.library import Library, dump_library, load_library
from opgen.mindspore.model import Backend, Op
from opgen.mindspore.pyboost import op_files
from opgen.mindspore.pyboost.lowering import lower
from opgen.mindspore.pyboost.options import define_module_flag, options_of
from opgen.mindspore.pyboost.release import Options, Release
from opgen.mindspore.pyboost.selection import (
    define_selection_flags,
    selected_backends,
    selected_ops,
    takes_all_ops,
)
from opgen.parallel import render_in_parallel
from opgen.targets import Target

if TYPE_CHECKING:
    from opgen.rendering import Renderer


class Job(NamedTuple):
    """One run's checked input."""

    run: Run
    release: Release
    library: Library
    options: Options
    backends: list[Backend]


def make_target(
    release: Release,
    *,
    finish: Callable[[Job, Renderer, dict[str, str]], dict[str, str]],
    check: Callable[[Job], None] = lambda job: None,
    define_flags: Sequence[FlagDefiner] = (),
) -> Target:
    """`finish` takes the ops' own files, and gives the whole output. `check` adds the release's checks."""

    def read(run: Run) -> Job:
        backends, options = selected_backends(run), options_of(run, {})
        library = load_library(run, view_twins=release.layout.has_view_twins, takes_all=takes_all_ops(run))
        library.ops = list(selected_ops(run, library.ops))
        return Job(run, release, library, options._replace(aclnn=library.aclnn), backends)

    def checked(run: Run) -> Job:
        job = read(run)
        check(job)
        run.diagnostics.stop_on_errors()
        return job

    def generate(run: Run) -> dict[str, str]:
        job = checked(run)
        renderer = run.renderer(*release.layout.templates)
        with_hooks = "hook_headers" in run.flags and run.flags.hook_headers

        def render(ops: Sequence[Op]) -> dict[str, str]:
            return {
                file.path: op_files.render(renderer, lowered, file)
                for lowered in (lower(op, release, job.options) for op in ops)
                for file in op_files.plan(lowered, job.backends)
                if file.context is not None and (with_hooks or not file.is_hook_header)
            }

        return finish(job, renderer, render_in_parallel(render, job.library.ops))

    module_flag = partial(define_module_flag, default=release.default_module)
    return Target(
        check=checked,
        dump=lambda run: dump_library(read(run).library),
        generate=generate,
        define_flags=(define_aclnn_flag, define_selection_flags, module_flag, *define_flags),
        module=lambda run: run.flags.module if release.default_module else "",
    )
