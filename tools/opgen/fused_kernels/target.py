"""`--target=fused-kernel`, and the actions of `fused_kernel_cc_library`."""

from __future__ import annotations

import contextlib
import json
import os

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import InputError, Location, Note
from opgen.fused_kernels.compiler.choices import Choices
from opgen.fused_kernels.compiler.emit import Emitter
from opgen.fused_kernels.compiler.graph import Kernel
from opgen.fused_kernels.compiler.listing import describe_program
from opgen.fused_kernels.compiler.passes import schedule
from opgen.fused_kernels.compiler.reader import read_kernel
from opgen.fused_kernels.fields import require
from opgen.fused_kernels.json_loader import load_json
from opgen.fused_kernels.tuning_file import define_tuning_flag, read_tuning
from opgen.targets import Target


def _read(run: Run, paths: list[str]) -> dict[str, Kernel]:
    """By the file that describes each."""
    kernels: dict[str, Kernel] = {}
    places: dict[str, Location] = {}
    for path in paths:
        with run.diagnostics.recover():
            root = load_json(run.sources.read(path), run.diagnostics)
            if kernel := read_kernel(root, run.diagnostics):
                at = require(root, "op", "a description").location
                if (first := places.setdefault(kernel.name, at)) is not at:
                    note = Note(first, "the first is here")
                    raise InputError(at, f"kernel '{kernel.name}' is defined twice", note)
                kernels[path] = kernel
    run.diagnostics.stop_on_errors()
    return kernels


def read_kernels(run: Run) -> dict[str, Kernel]:
    found = run.sources.find(run.paths, (".info", ".json"))
    return _read(run, [path for path in found if path in run.paths or not _is_metadata(run, path)])


def _is_metadata(run: Run, path: str) -> bool:
    """MindSpore keeps each kernel's launch metadata in the same folder as its description."""
    with contextlib.suppress(InputError, ValueError, RecursionError):  # Reading it in earnest reports these.
        keys = json.loads(run.sources.read(path).text) if path.endswith(".json") else None
        return isinstance(keys, dict) and "kernelName" in keys and "op_desc" not in keys
    return False


def _check(run: Run) -> None:
    read_kernels(run)
    read_tuning(run)


def _dump(run: Run) -> object:
    kernels, tuning = read_kernels(run), read_tuning(run)
    return {
        kernel.name: describe_program(schedule(kernel, tuning.get(kernel.name, Choices())))
        for kernel in kernels.values()
    }


def _generate(run: Run) -> dict[str, str]:
    kernels, tuning, emitter = read_kernels(run), read_tuning(run), Emitter(run)
    files = emitter.support()
    for path, kernel in kernels.items():
        choices = tuning.get(kernel.name, Choices())
        files[f"{kernel.name}.cc"] = emitter.source(kernel, choices, path, run.flags.for_fusion)
        files[f"opgen/fused/{kernel.name}.h"] = emitter.header(kernel, path)
    return files


def _write_kernel(run: Run) -> None:
    path, source, header = run.paths
    kernel, emitter = _read(run, [path])[path], Emitter(run)
    choices = read_tuning(run).get(kernel.name, Choices())
    run.write({source: emitter.source(kernel, choices, path), header: emitter.header(kernel, path)})


def _write_support(run: Run) -> None:
    texts = {os.path.basename(path): text for path, text in Emitter(run).support().items()}
    run.write({path: texts[os.path.basename(path)] for path in run.paths})


def _define_fusion_flag(values: flags.FlagValues) -> None:
    flags.DEFINE_bool("for_fusion", False, PRIVATE, values)  # For `opgen fuse`.


TARGET = Target(_check, _dump, _generate, (define_tuning_flag, _define_fusion_flag))
KERNEL = Command(
    "Writes one kernel.",
    "DESCRIPTION SOURCE HEADER",
    _write_kernel,
    (define_template_flags, define_tuning_flag),
)
SUPPORT = Command("Writes what kernels include.", "HEADER...", _write_support, (define_template_flags,))
