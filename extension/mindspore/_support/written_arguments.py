"""Refuses the writes to a graph's arguments of which only each call can tell that they would go wrong."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import mindspore as ms

from . import native
from .nesting import flatten
from .write_rules import ArgumentUses

_IS_ELSEWHERE = "is on another device, so the graph would write to a copy. Move it with `to`"
_IS_SHARED = (
    "shares an element with another argument, which the graph takes for another tensor. Pass a `copy()`"
)


class WrittenArguments:
    def __init__(self) -> None:
        self.just_compiled: ArgumentUses | None = None
        self._by_graph: dict[str, ArgumentUses] = {}

    def observe(self, graph: str, arguments: tuple[Any, ...]) -> None:
        if graph and self.just_compiled and self.just_compiled.written:
            self._by_graph[graph] = self.just_compiled
        self.just_compiled = None
        if arguments and graph in self._by_graph:
            _check(self._by_graph[graph], arguments)


def _check(uses: ArgumentUses, arguments: tuple[Any, ...]) -> None:
    def tensors_at(positions: Iterable[int]) -> list[ms.Tensor]:
        tensors: list[ms.Tensor] = []
        flatten([arguments[position : position + 1] for position in positions], tensors)
        return tensors

    written = [
        (tensor, start) for position, start in uses.written.items() for tensor in tensors_at([position])
    ]
    device = ms.get_context("device_target")
    for tensor, start in written:
        if not tensor.device.startswith(device):
            raise RuntimeError(f"{start} {_IS_ELSEWHERE}.")
    shared = native.opgen.find_shared([tensor for tensor, _ in written], tensors_at(uses.read_at_any_time))
    if shared >= 0:
        raise RuntimeError(f"{written[shared][1]} {_IS_SHARED}.")
