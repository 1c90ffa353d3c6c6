"""Renders a kernel, and the headers that all kernels include."""

from __future__ import annotations

from opgen.command import Run
from opgen.fused_kernels.compiler import cpp
from opgen.fused_kernels.compiler.choices import Choices
from opgen.fused_kernels.compiler.graph import Kernel
from opgen.fused_kernels.compiler.passes import schedule

_SUPPORT = (
    "platform.h",
    "elements.h",
    "halves.h",
    "arithmetic.h",
    "series.h",
    "blocks.h",
    "threads.h",
    "runtime.h",
)


class Emitter:
    def __init__(self, run: Run) -> None:
        self._renderer = run.renderer("fused-kernels")

    def source(self, kernel: Kernel, choices: Choices, origin: str, for_fusion: bool = False) -> str:
        """`for_fusion` adds the function that MindSpore's fusion calls."""
        context = {"kernel": kernel, "program": schedule(kernel, choices), "for_fusion": for_fusion}
        return self._renderer.render("kernel.cc.j2", origin, cpp=cpp, **context)

    def header(self, kernel: Kernel, origin: str) -> str:
        return self._renderer.render("kernel.h.j2", origin, kernel=kernel)

    def support(self) -> dict[str, str]:
        """By the path that sources include them with."""
        return {f"opgen/fused_internal/{name}": self._renderer.render(f"{name}.j2") for name in _SUPPORT}
