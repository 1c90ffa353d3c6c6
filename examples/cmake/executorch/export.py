"""Writes model.pte. Needs the packages torch and executorch, which nothing else here does."""

from pathlib import Path

import torch
from executorch.exir import EdgeCompileConfig, to_edge

library = torch.library.Library("demo", "DEF")
library.define("scale(Tensor x, Scalar factor) -> Tensor")
library.define("scale.out(Tensor x, Scalar factor, *, Tensor(a!) out) -> Tensor(a!)")
library.impl("scale", lambda x, factor: x * factor, "CompositeExplicitAutograd")


class Model(torch.nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        tripled = torch.ops.demo.scale(x, 3)  # A vector, which has a kernel of its own.
        rows = tripled.view(2, 3)  # A prim op, which belongs to the runtime.
        return torch.ops.demo.scale(rows, 0.5)  # A matrix, which takes the fallback.


if __name__ == "__main__":
    x = torch.arange(6.0)
    edge = to_edge(
        torch.export.export(Model(), (x,)), compile_config=EdgeCompileConfig(_check_ir_validity=False)
    )
    Path(__file__).with_name("model.pte").write_bytes(edge.to_executorch().buffer)
    print(Model()(x))
