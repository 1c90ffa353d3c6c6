"""Which writes a compiled graph may make: those that land, and that leave no stale copy to be read.

Note on writes in graphs. MindSpore's compiler takes a tensor for a value. It turns a view into a copy, merges
tensors that are equal, and runs an op at any time after its inputs. Only an op with the input `state` has its
place in the program's order. One such is a `Load`, with which the compiler reads a tensor that it knows to be
written.
"""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from .dataflow import Dataflow, Value, closure

if TYPE_CHECKING:
    from .arguments import Op

MARK = "OpgenWritten"

_SEE_NO_VALUES = (MARK, "OpgenRefused", "Shape", "TensorShape", "Size", "Rank", "OnesLike", "ZerosLike")

_IS_VIEW = "is a view, which a graph copies. Pass the whole tensor, or write to a copy"
IS_CONSTANT = (
    "is a constant of the graph, as is a literal, a global tensor, a Cell's plain attribute or an item of a "
    "plain list. Make it a Parameter or the result of an op such as ops.zeros, or pass it in by itself or "
    "within ms.mutable"
)
_IS_COPIED = (
    "is an argument of a function that branches or loops on a tensor, and such a graph copies its arguments. "
    "Make it a Parameter, or write to it outside that function"
)
_IS_MERGED = "has been merged with an equal tensor, as x + 0 is with x. Make it with `copy()`"
_HAS_STALE_VIEW = (
    "has an earlier view, which a graph copies and may read after the write. Take the view after the write, "
    "or take it of a `copy()`"
)
_IS_SAVED = "is kept for a gradient, which would be computed from the new values. Write to a `copy()`"
_IS_READ_UNORDERED = (
    "is also read at a time that the graph leaves open, as it is through a list. Give it a name of its own, "
    "or write to a `copy()`"
)
_IS_ITEM = "is an item of an argument, whose later reads would lose their gradient. Pass it in by itself"
_IS_UNMARKED = "is not the op's only output, so to take gradients call the op's function, not its primitive"


class Refusal(Exception):
    def __init__(self, message: str, node: int) -> None:
        super().__init__(message)
        self.node = node


class _Form(enum.Enum):
    """How the graph holds what would eagerly be the written tensor, or a view of it."""

    ITSELF = enum.auto()
    LOADED = enum.auto()  # The same memory, but meant to have the values of the time of its Load.
    SNAPSHOT = enum.auto()  # A copy of those.
    VIEW = enum.auto()


class _Held(NamedTuple):
    value: Value
    form: _Form
    since: int  # The node of the same graph at whose time it has the tensor's values.


class _Write:
    def __init__(self, flow: Dataflow, writer: int, op: Op, position: int) -> None:
        self.flow, self.writer, self.op, self.position = flow, writer, op, position
        self.target = flow.nodes[writer].inputs[position]
        self.is_differentiated = flow.has(writer, "forward")
        argument = op.arguments[position]
        is_absent = flow.has(self.target, "none")
        start = Value(self.target, (None,) if "[" in argument.type else ())
        self.way = closure([] if is_absent else [start], flow.sources)
        self.origins = [value for value in self.way if not flow.sources(value)]

    def faults(self) -> Iterator[str]:
        yield from self._misses()
        yield from self._stale_reads()
        is_followed = self.op.overwritten == (self.position,)
        marks = (node for node in self.flow.nodes if node.name == MARK and self.op.class_name in node.traits)
        needs_mark = self.is_differentiated and not is_followed and self.flow.has(self.target, "floats")
        if needs_mark and not any(marks):
            yield _IS_UNMARKED

    def _misses(self) -> Iterator[str]:
        flow = self.flow
        for node, path in self.origins:
            if path and node in flow.arguments and self.is_differentiated and flow.has(self.target, "floats"):
                yield _IS_ITEM
            if flow.has(node, "view") and (self.is_differentiated or not self._is_unseen(self._first(node))):
                yield _IS_VIEW
            if flow.nodes[node].name in ("constant", "PyExecute"):  # Reads of it may have been folded.
                yield IS_CONSTANT
            if node in flow.arguments and flow.has_calls:
                yield _IS_COPIED
            if self._is_snapshot(node):
                yield _IS_MERGED
        if any(flow.nodes[node].name == "Load" for node, _ in self.way):
            yield _IS_MERGED

    def _first(self, node: int) -> int:
        return self.flow.nodes[node].inputs[0]

    def _is_snapshot(self, node: int) -> bool:
        nodes = self.flow.nodes
        return nodes[node].name == "TensorMove" and nodes[self._first(node)].name == "Load"

    def _is_unseen(self, node: int) -> bool:
        """Whether nobody could tell that a write to a view of this has missed it."""
        flow = self.flow
        if flow.nodes[node].name in ("parameter", "constant", "call"):
            return False
        users = [user for user, _ in flow.users[node] if flow.nodes[user].name != "UpdateState"]
        if len(users) > 1 and not flow.has(node, "sequence"):  # The pieces of a split do not overlap.
            return False
        is_derived = flow.has(node, "view") or self._is_snapshot(node) or flow.sources(Value(node))
        return not is_derived or self._is_unseen(self._first(node))

    def _onward(self, held: _Held) -> Iterator[_Held]:
        flow, (value, form, since) = self.flow, held
        for sink in flow.sinks(value):
            name = flow.nodes[sink.node].name
            is_load = form is _Form.ITSELF and name == "Load"
            is_new = form is _Form.ITSELF or name in ("call", "parameter")
            yield _Held(sink, _Form.LOADED if is_load else form, sink.node if is_new else since)
        for user, position in flow.users[value.node]:
            if position == 0 and flow.has(user, "view"):
                view = Value(user, (None,) if flow.has(user, "sequence") else ())
                yield _Held(view, _Form.VIEW, user if form is _Form.ITSELF else since)
            elif self._is_snapshot(user):
                yield _Held(Value(user), _Form.VIEW if form is _Form.VIEW else _Form.SNAPSHOT, since)

    def _stale_reads(self) -> Iterator[str]:
        """In each graph on the way to the writer, what is held from before the write is read before it."""
        flow = self.flow
        holders = closure([_Held(origin, _Form.ITSELF, origin.node) for origin in self.origins], self._onward)
        for site in closure([self.writer], lambda node: flow.callers[flow.graph_of[node]]):
            before, earlier, after = flow.before(site), flow.earlier(site), flow.after(site)
            for (node, _), form, since in sorted(holders, key=lambda held: held.value.node):
                if flow.graph_of[node] != flow.graph_of[site] or since in after or form is _Form.SNAPSHOT:
                    continue
                if flow.nodes[node].name == "Return" and form is not _Form.ITSELF:
                    yield _HAS_STALE_VIEW if form is _Form.VIEW else _IS_READ_UNORDERED
                for reader in flow.readers(node):
                    is_in_time = reader in (earlier if form is _Form.VIEW else before)
                    # A read without a Load, as through a list, may have been merged with one after the write.
                    if not is_in_time or form is _Form.ITSELF:
                        yield from self._late_read(node, form, reader)

    def _late_read(self, node: int, form: _Form, reader: int) -> Iterator[str]:
        flow = self.flow
        if flow.nodes[reader].name in _SEE_NO_VALUES:
            return
        if form is _Form.VIEW:
            # A function that is differentiated has ended before a write outside it, such as an optimiser's.
            is_inside = [flow.has(it, "forward") or flow.has(it, "backward") for it in (node, reader)]
            if self.is_differentiated or not all(is_inside):
                yield _HAS_STALE_VIEW
        elif form is _Form.LOADED or not any(flow.has(it, "state") for it in flow.nodes[reader].inputs):
            yield _IS_SAVED if flow.has(reader, "backward") else _IS_READ_UNORDERED


class ArgumentUses(NamedTuple):
    """What a graph does with its arguments, by their positions."""

    written: dict[int, str]  # With the start of an error.
    read_at_any_time: list[int]  # The others, but for those that only ops that write read.
    written_weights: dict[object, str]  # The Parameters that the function names, which an argument may share.
    other_weights: list[object]


def _is_read_at_any_time(flow: Dataflow, node: int, ops: Mapping[str, Op]) -> bool:
    values = closure([Value(node)], flow.sinks)
    readers = (flow.nodes[reader].name for value in values for reader in flow.readers(value.node))
    return any(name not in ops and name not in _SEE_NO_VALUES for name in readers)


def is_written_but(op: Op, position: int) -> str:
    return f"For '{op.name}', '{op.arguments[position].name}' is written in place, but it"


def check_writes(flow: Dataflow, ops: Mapping[str, Op], weights: Mapping[int, object]) -> ArgumentUses:
    """Raises a Refusal, or gives what each call must still check. `ops` are by their class names."""
    written: dict[int, str] = {}
    for index, node in enumerate(flow.nodes):
        op = ops.get(node.name)
        for position, argument in enumerate(op.arguments) if op else ():
            if op and argument.is_written:
                write = _Write(flow, index, op, position)
                start = is_written_but(op, position)
                for fault in write.faults():
                    raise Refusal(f"{start} {fault}.", index)
                written |= {origin.node: start for origin in write.origins}
    numbered = list(enumerate(flow.arguments))
    return ArgumentUses(
        {position: written[node] for position, node in numbered if node in written},
        [i for i, node in numbered if node not in written and _is_read_at_any_time(flow, node, ops)],
        {weight: written[node] for node, weight in weights.items() if node in written},
        [weight for node, weight in weights.items() if node not in written],
    )
