"""The frameworks that opgen generates for. Each is imported only when it is asked for."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from opgen.command import FlagDefiner, Run
from opgen.diagnostics import UsageError, did_you_mean

DEFAULT = "mindspore-2.4"

# Each of these modules has a `TARGET`.
MODULES = {
    "mindspore-2.4": "opgen.mindspore.releases.v2_4",
    "mindspore-2.10": "opgen.mindspore.releases.v2_10",
    "torch": "opgen.torch.target",
    "executorch": "opgen.executorch.target",
    "paddle": "opgen.paddle.target",
    "fused-kernel": "opgen.fused_kernels.target",
}


@dataclass(frozen=True)
class Target:
    """What `check`, `dump` and `generate` do. Each reads `run.paths` and reports to `run.diagnostics`."""

    check: Callable[[Run], object]
    dump: Callable[[Run], object]  # Gives what to print as JSON.
    generate: Callable[[Run], dict[str, str]]  # Gives text by path below --out.
    define_flags: Sequence[FlagDefiner] = ()
    module: Callable[[Run], str] = lambda run: ""  # Outputs that differ in this may share a folder.


def load(name: str) -> Target:
    if name not in MODULES:
        hint = did_you_mean(name, MODULES) or f"; the targets are {', '.join(MODULES)}"
        raise UsageError(f"unknown target '{name}'{hint}")
    target: Target = importlib.import_module(MODULES[name]).TARGET
    return target
