"""What a MindSpore 2.4 tree needs beside its ops' own files."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from absl import flags

from opgen.mindspore.manifest import names_of
from opgen.mindspore.model import BACKENDS, Backend
from opgen.mindspore.pyboost.aggregates import register_source, shared_files
from opgen.mindspore.pyboost.target import Job
from opgen.mindspore.releases.v2_4.python_files import python_files
from opgen.mindspore.releases.v2_4.shards import with_shards

if TYPE_CHECKING:
    from opgen.rendering import Renderer


def define_tree_flags(values: flags.FlagValues) -> None:
    text = "Also declares the hand-written functions, in hooks/. Search that include directory last."
    flags.DEFINE_bool("hook_headers", False, text, values)
    text = "Compiles each folder of per-op sources in this many translation units; 0 gives every op its own."
    flags.DEFINE_integer("shards", 0, text, lower_bound=0, upper_bound=1024, flag_values=values)


def complete_tree(job: Job, renderer: Renderer, op_files: dict[str, str]) -> dict[str, str]:
    layout = job.release.layout
    ops = [names_of(op) for op in job.library.ops]
    if job.run.flags.shards:
        op_files = with_shards(renderer, op_files, job.run.flags.shards)
    files = op_files | shared_files(renderer, job.release, ops, ops, beside_ops=True)
    if Backend.CPU not in job.backends:
        del files[layout.shared_files["cpu_fallback"].path]

    paths = layout.tree_registers
    definitions, gradients = functions = ["RegisterOpDefs", "RegisterGradientOps"]
    files[paths["definitions"]] = register_source(renderer, definitions, defined=ops)
    files[paths["gradients"]] = register_source(renderer, gradients, differentiated=ops)
    for backend in job.backends:
        functions.append(f"Register{BACKENDS[backend]}Ops")
        source = register_source(renderer, functions[-1], implemented=ops, backends=[backend])
        files[paths["classes"].format(backend=backend)] = source
    files[paths["header"]] = renderer.render("op_register.h.j2", functions=functions)

    python = python_files(renderer, job.library.ops, job.library.docs)
    return files | {file.path: python[PurePosixPath(file.path).name] for file in layout.python_files.values()}
