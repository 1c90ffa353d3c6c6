"""Refuses the writes to a graph's arguments of which only each call can tell that they would go wrong."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import mindspore as ms

from . import native
from .nesting import flatten
from .write_rules import ArgumentUses

_IS_ELSEWHERE = "is on another device, so the graph would write to a copy. Move it with `to`"
_IS_SHARED = (
    "shares an element with another argument, which the graph takes for another tensor. Pass a `copy()`"
)
_IS_WEIGHT = "shares an element between an argument and a Parameter. Pass the Parameter itself, or a `copy()`"


class WrittenArguments:
    def __init__(self) -> None:
        self.just_compiled: ArgumentUses | None = None
        self._by_graph: dict[str, ArgumentUses] = {}

    def observe(self, graph: str, arguments: tuple[Any, ...]) -> None:
        if graph and self.just_compiled:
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
    read = tensors_at(uses.read_at_any_time)
    _refuse_shared(written, read, _IS_SHARED)
    # The compiler knows a Parameter that is passed in, and keeps its reads in order.
    plain = [(tensor, start) for tensor, start in written if not isinstance(tensor, ms.Parameter)]
    _refuse_shared(plain, uses.other_weights, _IS_WEIGHT)
    plain_read = [tensor for tensor in read if not isinstance(tensor, ms.Parameter)]
    _refuse_shared(list(uses.written_weights.items()), plain_read, _IS_WEIGHT)


def _refuse_shared(written: Sequence[tuple[Any, str]], read: list[Any], reason: str) -> None:
    if written and read and (shared := native.opgen.find_shared([it for it, _ in written], read)) >= 0:
        raise RuntimeError(f"{written[shared][1]} {reason}.")
