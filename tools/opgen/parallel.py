"""Spreads rendering over the cores.

A forked copy has the ops already. A process pool would take longer to import and to feed than it saves.
"""

from __future__ import annotations

import marshal
import os
import threading
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

_Item = TypeVar("_Item")

_MIN_SHARE = 100  # Fewer items are done before a fork has paid for itself.


def render_in_parallel(
    render: Callable[[Sequence[_Item]], dict[str, str]], items: Sequence[_Item]
) -> dict[str, str]:
    """Equal to `render(items)`, if that has no side effects and treats each item on its own."""
    count = min(os.cpu_count() or 1, len(items) // _MIN_SHARE)
    if count < 2 or threading.active_count() > 1:
        return render(items)
    first, *others = (items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count))
    children = [_start(render, share) for share in others]
    try:
        files = render(first)
    finally:
        results = [_finish(*child) if child else None for child in children]
    for share, result in zip(others, results, strict=True):
        files |= render(share) if result is None else result  # Which raises here what the child met.
    return files


def _start(
    render: Callable[[Sequence[_Item]], dict[str, str]], share: Sequence[_Item]
) -> tuple[int, BinaryIO] | None:
    reader, writer = os.pipe()
    with open(writer, "wb") as output:
        try:
            child = os.fork()
        except OSError:
            os.close(reader)
            return None
        if not child:
            try:
                os.close(reader)  # So that the write fails, and does not wait, if the parent is killed.
                output.write(marshal.dumps(render(share)))
                output.flush()
                os._exit(0)
            finally:
                os._exit(1)
    return child, open(reader, "rb")


def _finish(child: int, pipe: BinaryIO) -> dict[str, str] | None:
    with pipe:
        data = pipe.read()
    files: dict[str, str] | None = None if os.waitpid(child, 0)[1] else marshal.loads(data)
    return files
