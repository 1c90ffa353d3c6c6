"""`opgen kernel-meta`, which is also the action of `fused_kernel_library`."""

from __future__ import annotations

import json

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import UsageError
from opgen.fused_kernels.description import Description, read_description, read_op_table
from opgen.fused_kernels.json_loader import load_json
from opgen.fused_kernels.launch import Launch, plan_launch, remap_metadata, support
from opgen.fused_kernels.names import namespace_name
from opgen.nodes import Node


def _run(run: Run) -> None:
    if run.paths:
        raise UsageError(f"unexpected argument '{run.paths[0]}'; name the files with --desc and --meta")
    run.required("desc")
    if not (run.flags.op_table or run.flags.header):
        run.required("meta")

    roots: dict[str, Node] = {}
    for flag in ("desc", "meta", "op_table"):
        with run.diagnostics.recover():
            if path := run.flags[flag].value:
                roots[flag] = load_json(run.sources.read(path), run.diagnostics)
    table = read_op_table(roots["op_table"], run.diagnostics) if "op_table" in roots else None
    if "desc" not in roots:
        return
    kernel = read_description(roots["desc"], run.diagnostics)
    run.diagnostics.stop_on_errors()

    launch = plan_launch(kernel, run.diagnostics)
    metadata = remap_metadata(roots["meta"], kernel, launch, run.diagnostics) if "meta" in roots else {}
    report = {} if table is None else support(kernel, table)
    files = {run.flags.header: _header(run, kernel, launch)} if run.flags.header else {}
    if run.flags.meta_out or run.flags.support_out:
        outputs = {run.flags.meta_out: metadata, run.flags.support_out: report}
        files |= {path: json.dumps(value, indent=2) + "\n" for path, value in outputs.items() if path}
    elif run.flags.meta or run.flags.op_table:
        run.print_json(metadata | report)
    run.write(files)


def _header(run: Run, kernel: Description, launch: Launch) -> str:
    name = namespace_name(kernel.name)
    return run.renderer("fused-kernels").render("launch.h.j2", run.flags.desc, name=name, launch=launch)


def _define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("desc", None, "The kernel's description.", values)
    flags.DEFINE_string("meta", None, "The metadata that the kernel's compiler wrote.", values)
    text = (
        "The ops that the compiler takes. Adds `supported`, and `fusion_name` or `reason`. Needs no --meta."
    )
    flags.DEFINE_string("op_table", None, text, values)
    flags.DEFINE_string(
        "header",
        None,
        "Writes a C++ header that picks the launch addresses to this file. Needs no --meta.",
        values,
    )
    flags.DEFINE_string("meta_out", None, PRIVATE, values)
    flags.DEFINE_string("support_out", None, PRIVATE, values)


COMMAND = Command(
    "Prints a fused kernel's launch metadata, as JSON.",
    "--desc=FILE [--meta=FILE] [--op_table=FILE] [--header=FILE]",
    _run,
    (_define_flags, define_template_flags),
)
