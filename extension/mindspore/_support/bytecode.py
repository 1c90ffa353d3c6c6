"""The writes of a function that has capture_mode="bytecode"."""

from __future__ import annotations

import collections
import weakref
from collections.abc import Iterable
from types import FrameType

from .internals import BYTECODE_WRAPPER


def frames_below(frame: FrameType | None) -> int | None:
    """How far it is from the call of such a function. At 0, the first graph is being compiled."""
    count = 0
    while frame is not None and frame.f_code is not BYTECODE_WRAPPER:
        frame, count = frame.f_back, count + 1
    return None if frame is None else count


def refusal(op: str) -> str:
    """What an earlier graph has passed on may be a copy, and nothing tells. On Ascend it loses writes too."""
    return (
        f"For '{op}', capture_mode=\"bytecode\" can write in place only on the CPU, and only in a "
        'function\'s first graph. Use capture_mode="ast", or pass fullgraph=True to see why that graph ended.'
    )


class DroppedWrites:
    """Finds the writes that the compiler has read in a function, and then left out of its graph."""

    def __init__(self) -> None:
        self._awaited: collections.Counter[str] = collections.Counter()
        self._by_function: weakref.WeakKeyDictionary[object, str] = weakref.WeakKeyDictionary()

    def note_read(self, op: str) -> None:
        self._awaited[op] += 1

    def note_compiled(self, ops: Iterable[str]) -> None:
        self._awaited -= collections.Counter(ops)

    def check(self, function: object, has_raised: bool) -> None:
        """At the end of each call. A graph that does not write reaches no pass of ours that could refuse."""
        if self._awaited and not has_raised:
            self._by_function[function] = next(iter(self._awaited))
        self._awaited.clear()
        if function in self._by_function and not has_raised:
            raise RuntimeError(
                f"For '{self._by_function[function]}', capture_mode=\"bytecode\" has dropped a write in "
                "place, as nothing needs its result. Call the op in a statement of its own."
            )
