"""Which of the framework's tensors a kernel receives, and whether a vendor's compiler takes the kernel."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from opgen.diagnostics import Diagnostics, did_you_mean
from opgen.fused_kernels.description import Description
from opgen.fused_kernels.json_loader import to_python
from opgen.nodes import Node, Scalar


class Launch(NamedTuple):
    """The framework's inputs are numbered from 0, and its outputs after them."""

    original_inputs: int
    original_outputs: int
    inputs: list[int]
    outputs: list[int]


def plan_launch(kernel: Description, diagnostics: Diagnostics) -> Launch:
    if not kernel.writes_in_place:
        count, total = len(kernel.inputs), len(kernel.inputs) + len(kernel.outputs)
        return Launch(count, len(kernel.outputs), list(range(count)), list(range(count, total)))
    inputs = {name: number for number, name in enumerate(kernel.original_inputs)}
    outputs = {name: number for number, name in enumerate(kernel.original_outputs, len(inputs))}

    def number(name: Scalar, known: dict[str, int], problem: str) -> int:
        if name.text not in known:
            diagnostics.error(name.location, f"{name.describe()} {problem}{did_you_mean(name.text, known)}")
        return known.get(name.text, 0)

    unknown_input = "is not in 'orig_input_names'"
    return Launch(
        len(inputs),
        len(outputs),
        [number(name, inputs, unknown_input) for name in kernel.inputs],
        [
            number(output.inplace_to, inputs, unknown_input)
            if output.inplace_to and output.name.text not in outputs
            else number(output.name, outputs, "is not in 'orig_output_names' and has no 'inplace_to'")
            for output in kernel.outputs
        ],
    )


def remap_metadata(
    root: Node, kernel: Description, launch: Launch, diagnostics: Diagnostics
) -> dict[str, object]:
    """The compiler's metadata, in terms of the framework's tensors."""
    body = root.as_mapping("the metadata")
    metadata = {key.text: to_python(value) for key, value in body}
    if not kernel.writes_in_place:
        return metadata
    if "args_remap" in body:
        at = body.entries["args_remap"][0].location
        diagnostics.error(at, "this metadata is remapped already; give the compiler's own file")
    metadata["args_remap"] = [launch.inputs, launch.outputs]
    if flags := body.get("parameters"):
        numbers = launch.inputs + launch.outputs
        zeroed = [0] * (launch.original_inputs + launch.original_outputs)
        for position, flag in enumerate(flags.as_list("'parameters'")):
            if not flag.as_int("a flag in 'parameters'"):
                continue
            if position >= len(numbers):
                diagnostics.error(
                    flag.location, f"this flag is past the last of the kernel's {len(numbers)} tensors"
                )
            elif numbers[position] >= launch.original_inputs:  # Zeroing an input would destroy it.
                zeroed[numbers[position]] = 1
        metadata["parameters"] = zeroed
    return metadata


def support(kernel: Description, table: Mapping[str, str]) -> dict[str, object]:
    missing = next((f"op:{op}" for op in kernel.ops if op not in table), None)
    if reason := kernel.special_fusion or (missing if kernel.inputs else "no_inputs"):
        return {"supported": False, "reason": reason}
    prefix = "" if len(kernel.ops) == 1 else "te_fusion"
    return {"supported": True, "fusion_name": prefix + "".join(f"_{table[op]}" for op in kernel.ops)}
