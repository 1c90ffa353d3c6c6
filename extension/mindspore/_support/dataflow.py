"""Where each tensor of a compiled graph comes from and goes to. It needs nothing of MindSpore."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

_T = TypeVar("_T", bound=Hashable)

_PACKING = ("MakeTuple", "MakeList", "make_list")
_UNPACKING = ("TupleGetItem", "list_getitem")
_PASSING = ("Depend", "Load", "Return", "StopGradient", "TupleToList", "ListToTuple")


class Node(NamedTuple):
    """`name` is an op's, or one of call, graph, parameter and constant."""

    name: str
    inputs: list[int]  # A call has its function first. A graph has its Return, and then its parameters.
    aliases: list[int]  # For each output, the input that it is written to, or -1.
    number: int | None  # The value of an integer constant.
    traits: list[str]


class Value(NamedTuple):
    """A node's result, or the item of it that `path` leads to. None stands for every index."""

    node: int
    path: tuple[int | None, ...] = ()


def closure(starts: Iterable[_T], step: Callable[[_T], Iterable[_T]]) -> set[_T]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(step(pending.pop())) - found
        found |= new
        pending += new
    return found


class Dataflow:
    """Nodes are known by their index. The first is the graph that was compiled."""

    def __init__(self, rows: Sequence[tuple[Any, ...]]) -> None:
        self.nodes = [Node._make((*row, traits.split())) for *row, traits in rows]
        self.arguments = [i for i in self.nodes[0].inputs[1:] if not self.has(i, "weight")]
        self.users: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # With the input's position.
        self.graph_of: dict[int, int] = {}
        self.callers: defaultdict[int, list[int]] = defaultdict(list)
        self._results: defaultdict[int, list[int]] = defaultdict(list)  # Of the graphs that a call runs.
        self._passed: defaultdict[int, list[int]] = defaultdict(list)  # To a parameter.
        self._passed_as: defaultdict[int, list[int]] = defaultdict(list)
        for index, node in enumerate(self.nodes):
            if node.name == "graph":
                self.graph_of |= dict.fromkeys([*self.before(node.inputs[0]), *node.inputs], index)
            for position, source in enumerate(self._operands(index)):
                self.users[source].append((index, position))
        for index, node in enumerate(self.nodes):
            if node.name in ("call", "Partial"):
                self._link(index)
        self.has_calls = any(node.name == "call" for node in self.nodes)

    def has(self, node: int, trait: str) -> bool:
        return trait in self.nodes[node].traits

    def before(self, node: int) -> set[int]:
        """The node, and those of its graph that are sure to run before it."""
        return closure([node], self._operands)

    def earlier(self, node: int) -> set[int]:
        """Those that come before it in the program too. The compiler adds others to an UpdateState."""

        def operands(index: int) -> list[int]:
            return self._operands(index)[: 2 if self.nodes[index].name == "UpdateState" else None]

        return closure([node], operands)

    def after(self, node: int) -> set[int]:
        return closure([node], lambda index: (user for user, _ in self.users[index]))

    def _operands(self, node: int) -> list[int]:
        return [] if self.nodes[node].name == "graph" else self.nodes[node].inputs

    def _link(self, call: int) -> None:
        """Branches and loops are graphs of their own, which are called or partly applied."""
        function, *arguments = self.nodes[call].inputs
        for graph, bound in self._functions(function):
            result, *parameters = self.nodes[graph].inputs
            for parameter, argument in zip(parameters[bound:], arguments, strict=False):
                self._passed[parameter].append(argument)
                self._passed_as[argument].append(parameter)
            if self.nodes[call].name == "call":
                self.callers[graph].append(call)
                self._results[call].append(result)

    def _functions(self, index: int) -> list[tuple[int, int]]:
        """The graphs that a node may stand for, each with the number of arguments that it has already."""
        name, inputs = self.nodes[index][:2]
        if name == "graph":
            return [(index, 0)]
        if name == "Partial":
            return [(graph, bound + len(inputs) - 1) for graph, bound in self._functions(inputs[0])]
        choices = {"Switch": inputs[1:], "SwitchLayer": inputs[1:], "MakeTuple": inputs, "Depend": inputs[:1]}
        return [found for choice in choices.get(name, ()) for found in self._functions(choice)]

    def sources(self, value: Value) -> list[Value]:
        """The values that this one is, one step back. There are none where a tensor is made or comes in."""
        index, path = value
        name, inputs, aliases = self.nodes[index][:3]
        if name in _PASSING:
            return [Value(inputs[0], path)]
        if name in _UNPACKING:
            return [Value(inputs[0], (self.nodes[inputs[1]].number, *path))]
        if name in _PACKING and path:
            return [Value(item, path[1:]) for i, item in enumerate(inputs) if path[0] in (i, None)]
        if name in ("call", "parameter"):
            return [Value(source, path) for source in self._results[index] + self._passed[index]]
        chosen = [alias for i, alias in enumerate(aliases) if not path or path[0] in (i, None)]
        return [Value(inputs[alias]) for alias in chosen if 0 <= alias < len(inputs)]

    def sinks(self, value: Value) -> Iterator[Value]:
        """The values that this one becomes, one step on."""
        index, path = value
        yield from (Value(parameter, path) for parameter in self._passed_as[index])
        if self.nodes[index].name == "Return":
            yield from (Value(call, path) for call in self.callers[self.graph_of[index]])
        for user, position in self.users[index]:
            name, inputs, aliases = self.nodes[user][:3]
            if name in _PASSING and position == 0:
                yield Value(user, path)
            elif name in _PACKING:
                yield Value(user, (position, *path))
            elif name in _UNPACKING and position == 0:
                wanted = self.nodes[inputs[1]].number
                if not path or None in (wanted, path[0]) or wanted == path[0]:
                    yield Value(user, path[1:])
            elif position in aliases:
                yield Value(user, (aliases.index(position),) if len(aliases) > 1 else ())

    def readers(self, node: int) -> Iterator[int]:
        """The users that do more than pass it on, or wait for it."""
        for user, _ in self.users[node]:
            if self.nodes[user].name not in (*_PASSING, *_PACKING, *_UNPACKING, "UpdateState"):
                yield user
