"""The file that `opgen tune` writes: for each kernel, the choices that differ from the defaults."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from absl import flags

from opgen import nodes
from opgen.command import Run
from opgen.diagnostics import InputError, did_you_mean
from opgen.fused_kernels.compiler.choices import ALTERNATIVES, Choices
from opgen.fused_kernels.json_loader import load_json


def define_tuning_flag(values: flags.FlagValues) -> None:
    flags.DEFINE_string("tuning", None, "The kernels' schedules, as `opgen tune` writes them.", values)


def read_tuning(run: Run) -> dict[str, Choices]:
    """By the kernel's name. One file may serve many libraries, so an entry need not be used."""
    if not run.flags.tuning:
        return {}
    entries = {}
    for name, node in load_json(run.sources.read(run.flags.tuning), run.diagnostics).as_mapping(
        "a tuning file"
    ):
        with run.diagnostics.recover():
            chosen = node.as_mapping(f"the entry of {name.describe()}")
            entries[name.text] = Choices(**{key.text: _read_choice(key, value) for key, value in chosen})
    run.diagnostics.stop_on_errors()
    return entries


def _read_choice(key: nodes.Scalar, node: nodes.Node) -> Any:
    if key.text not in ALTERNATIVES:
        hint = did_you_mean(key.text, ALTERNATIVES) or f"; the choices are {', '.join(ALTERNATIVES)}"
        raise InputError(key.location, f"unknown choice {key.describe()}{hint}")
    allowed = [json.dumps(value) for value in ALTERNATIVES[key.text]]
    if not isinstance(node, nodes.Scalar) or node.text not in allowed:
        raise node.mismatch(key.describe(), f"{', '.join(allowed[:-1])} or {allowed[-1]}")
    return json.loads(node.text)


def changes(choices: Choices) -> dict[str, object]:
    defaults = Choices()._asdict()
    return {name: value for name, value in choices._asdict().items() if value != defaults[name]}


def tuning_text(entries: Mapping[str, Choices]) -> str:
    """A line for each kernel, so that a change is easy to review."""
    lines = [f"\n  {json.dumps(name)}: {json.dumps(changes(entries[name]))}" for name in sorted(entries)]
    return "{" + ",".join(lines) + "\n}\n"
