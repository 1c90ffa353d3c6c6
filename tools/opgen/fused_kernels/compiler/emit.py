"""Renders a kernel, and the headers that all kernels include."""

from __future__ import annotations

from opgen.command import Run
from opgen.fused_kernels.compiler import cpp
from opgen.fused_kernels.compiler.graph import Kernel
from opgen.fused_kernels.compiler.passes import schedule

_SUPPORT = ("platform.h", "elements.h", "halves.h", "arithmetic.h", "series.h", "runtime.h")


class Emitter:
    def __init__(self, run: Run) -> None:
        self._renderer = run.renderer("fused-kernels")

    def source(self, kernel: Kernel, origin: str) -> str:
        return self._renderer.render("kernel.cc.j2", origin, kernel=kernel, program=schedule(kernel), cpp=cpp)

    def header(self, kernel: Kernel, origin: str) -> str:
        return self._renderer.render("kernel.h.j2", origin, kernel=kernel)

    def support(self) -> dict[str, str]:
        """By the path that sources include them with."""
        return {f"opgen/fused_internal/{name}": self._renderer.render(f"{name}.j2") for name in _SUPPORT}
