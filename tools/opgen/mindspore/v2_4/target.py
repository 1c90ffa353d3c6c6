"""`opgen generate`, `check` and `dump` for MindSpore 2.4."""

from __future__ import annotations

from absl import flags

from opgen.command import Run
from opgen.mindspore.library import Library, define_aclnn_flag, dump_library, load_library
from opgen.mindspore.manifest import names_of
from opgen.mindspore.v2_4.selection import define_selection_flags, selected_backends, selected_ops
from opgen.targets import Target

TEMPLATES = "mindspore-2.4"


def _check(run: Run) -> Library:
    library = load_library(run, view_twins=True)
    library.ops = list(selected_ops(run, library.ops))
    return library


def _generate(run: Run) -> dict[str, str]:
    # These bring Jinja, which checking does without.
    from opgen.mindspore.v2_4 import aggregates, op_files, python_files

    backends = selected_backends(run)
    library = _check(run)
    renderer = run.renderer(TEMPLATES)
    with_hooks = run.flags.hook_headers
    files = {
        file.path: op_files.render(renderer, op, file)
        for op in library.ops
        for file in op_files.plan(op, library.aclnn, backends)
        if file.context is not None and (with_hooks or not file.is_hook_header)
    }
    files.update(aggregates.tree_aggregates(renderer, [names_of(op) for op in library.ops], backends))
    files.update(python_files.python_files(renderer, library.ops, library.docs))
    return files


def _define_hook_flag(values: flags.FlagValues) -> None:
    text = "Also declares the hand-written functions, in hooks/. Search that include directory last."
    flags.DEFINE_bool("hook_headers", False, text, values)


TARGET = Target(
    check=_check,
    dump=lambda run: dump_library(_check(run)),
    generate=_generate,
    define_flags=(define_aclnn_flag, define_selection_flags, _define_hook_flag),
)
