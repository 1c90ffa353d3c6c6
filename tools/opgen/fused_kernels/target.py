"""`--target=fused-kernel`, and the actions of `fused_kernel_cc_library`."""

from __future__ import annotations

import contextlib
import json
import os

from opgen.command import Command, Run, define_template_flags
from opgen.diagnostics import InputError, Location, Note
from opgen.fused_kernels.compiler.emit import Emitter
from opgen.fused_kernels.compiler.graph import Kernel
from opgen.fused_kernels.compiler.passes import schedule
from opgen.fused_kernels.compiler.reader import read_kernel
from opgen.fused_kernels.fields import require
from opgen.fused_kernels.json_loader import load_json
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


def _check(run: Run) -> dict[str, Kernel]:
    found = run.sources.find(run.paths, (".info", ".json"))
    return _read(run, [path for path in found if path in run.paths or not _is_metadata(run, path)])


def _is_metadata(run: Run, path: str) -> bool:
    """MindSpore keeps each kernel's launch metadata in the same folder as its description."""
    with contextlib.suppress(InputError, ValueError, RecursionError):  # Reading it in earnest reports these.
        keys = json.loads(run.sources.read(path).text) if path.endswith(".json") else None
        return isinstance(keys, dict) and "kernelName" in keys and "op_desc" not in keys
    return False


def _dump(run: Run) -> object:
    return {kernel.name: _summary(kernel) for kernel in _check(run).values()}


def _summary(kernel: Kernel) -> object:
    program = schedule(kernel)
    written = {write.to for write in kernel.writes}
    return {
        "tensors": [
            {"name": name, "dtype": buffer.dtype.value, "shape": shape, "written": buffer in written}
            for name, shape, buffer in kernel.parameters
        ],
        "stages": [{"tasks": nest.tasks, "sweeps": len(nest.sweeps)} for nest in program.nests],
        "workspace_bytes": program.workspace_bytes,
    }


def _generate(run: Run) -> dict[str, str]:
    kernels, emitter = _check(run), Emitter(run)
    files = emitter.support()
    for path, kernel in kernels.items():
        files[f"{kernel.name}.cc"] = emitter.source(kernel, path)
        files[f"opgen/fused/{kernel.name}.h"] = emitter.header(kernel, path)
    return files


def _write_kernel(run: Run) -> None:
    description, source, header = run.paths
    kernel, emitter = _read(run, [description])[description], Emitter(run)
    run.write({source: emitter.source(kernel, description), header: emitter.header(kernel, description)})


def _write_support(run: Run) -> None:
    texts = {os.path.basename(path): text for path, text in Emitter(run).support().items()}
    run.write({path: texts[os.path.basename(path)] for path in run.paths})


TARGET = Target(_check, _dump, _generate)
KERNEL = Command("Writes one kernel.", "DESCRIPTION SOURCE HEADER", _write_kernel, (define_template_flags,))
SUPPORT = Command("Writes what kernels include.", "HEADER...", _write_support, (define_template_flags,))
