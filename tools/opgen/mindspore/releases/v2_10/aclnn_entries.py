"""The aclnn entry points that a package's ops have on the stand-in for CANN. See host_ascend/."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from opgen.diagnostics import InputError
from opgen.mindspore.aclnn_calls import AclnnCall
from opgen.mindspore.model import Backend, Op
from opgen.mindspore.pyboost.bodies import Kind, kind_of
from opgen.mindspore.pyboost.launches import aclnn_call, call_in_graphs
from opgen.mindspore.pyboost.release import Options

if TYPE_CHECKING:
    from opgen.rendering import Renderer


class Entry(NamedTuple):
    op: str
    call: AclnnCall


def _entries(op: Op, options: Options) -> Iterator[Entry]:
    kind = kind_of(op, Backend.ASCEND, calls_kernel_function=False)
    calls = []
    if kind is not None:
        # A customize function may launch any kernel of that name, and CANN's need not fit the op.
        with contextlib.suppress(InputError):
            calls.append(aclnn_call(op, options, has_table=True))
    if kind not in (None, Kind.ACLNN) and (in_graphs := call_in_graphs(op, options)) not in calls:
        calls.append(in_graphs)
    return (Entry(op.name, call) for call in calls if not call.impossible)


def aclnn_entries(renderer: Renderer, ops: Sequence[Op], options: Options, library: str) -> str:
    """`library` is the soname of the one that has the ops' host kernels."""
    entries = [entry for op in ops for entry in _entries(op, options)]
    kernels = sorted({entry.call.kernel for entry in entries})
    return renderer.render("entries.cc.j2", kernels=kernels, entries=entries, library=library)
