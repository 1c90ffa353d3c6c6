"""PyTorch's function schemas: `name.overload(Tensor self, *, Tensor(a!) out) -> Tensor(a!)`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from opgen.diagnostics import InputError, Note
from opgen.words import Word

_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"
OP_NAME = re.compile(rf"(?:{_IDENTIFIER}::)?{_IDENTIFIER}(?:\.{_IDENTIFIER})?")
_VALUE = re.compile(
    rf"(?P<base>{_IDENTIFIER})(?:\((?P<alias>[^()]*)\))?(?P<suffix>\??(?:\[[0-9]*\]\??)*)"
    r"(?:\s+(?P<name>[^\s=]+)\s*(?:=\s*(?P<default>.+))?)?",
    re.S,
)


@dataclass(frozen=True)
class Value:
    """An argument or a result. `Tensor(a!)[] out` has the alias `a!` and the suffix `[]`."""

    base: str
    alias: str
    suffix: str
    name: str
    default: str | None
    is_keyword: bool
    written: Word = field(compare=False)

    @property
    def type(self) -> str:
        return self.base + (f"({self.alias})" if self.alias else "") + self.suffix

    @property
    def is_mutable(self) -> bool:
        return "!" in self.alias

    @property
    def is_out(self) -> bool:
        return self.is_keyword and self.is_mutable

    @property
    def is_single_tensor(self) -> bool:
        return self.base == "Tensor" and "[" not in self.suffix

    def __str__(self) -> str:
        return f"{self.type} {self.name}".rstrip() + (f"={self.default}" if self.default else "")


@dataclass(frozen=True)
class Schema:
    op: str  # Such as `aten::add.out`.
    arguments: tuple[Value, ...]
    results: tuple[Value, ...]

    @property
    def outs(self) -> list[Value]:
        return [argument for argument in self.arguments if argument.is_out]

    def __str__(self) -> str:
        items = [str(argument) for argument in self.arguments]
        if keywords := sum(argument.is_keyword for argument in self.arguments):
            items.insert(-keywords, "*")
        results = ", ".join(map(str, self.results))
        results = results if len(self.results) == 1 else f"({results})"
        return f"{self.op.removeprefix('aten::')}({', '.join(items)}) -> {results}"


def qualified(name: str) -> str:
    return name if "::" in name else f"aten::{name}"


def parse_op_name(name: Word) -> str:
    if not OP_NAME.fullmatch(name.text):
        raise name.error(f"an op's name must look like 'namespace::name.overload', not {name.quoted}")
    return qualified(name.text)


def parse_schema(line: Word) -> Schema:
    if "(" in line.text:
        start = line.text.index("(")
        op = parse_op_name(line.cut(0, start))
        arguments, rest = line.cut(start).parenthesized("the arguments")
        if rest.text.startswith("->"):
            return Schema(op, _arguments(arguments), _results(rest.cut(2)))
    raise line.error("a schema must look like 'name.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)'")


def _arguments(line: Word) -> tuple[Value, ...]:
    arguments: dict[str, Value] = {}
    is_keyword = False
    for item in line.split():
        if item.text == "*" and not is_keyword:
            is_keyword = True
            continue
        argument = _value(item, "an argument such as 'Tensor x' or 'int dim=0'", is_keyword)
        if not argument.name:
            raise item.error(f"argument {item.quoted} needs both a type and a name")
        if (first := arguments.setdefault(argument.name, argument)) is not argument:
            note = Note(first.written.location, "the first one is here")
            raise InputError(item.location, f"argument '{argument.name}' is repeated", note)
    return tuple(arguments.values())


def _results(line: Word) -> tuple[Value, ...]:
    items = [line]
    if line.text.startswith("("):
        inside, rest = line.parenthesized("the results")
        if rest.text:
            raise rest.error(f"{rest.quoted} follows the results")
        items = inside.split()
    return tuple(_value(item, "a result such as 'Tensor(a!)'", False) for item in items)


def _value(item: Word, expected: str, is_keyword: bool) -> Value:
    match = _VALUE.fullmatch(item.text)
    if not match:
        raise item.error(f"expected {expected}, not {item.quoted}")
    name = item.group(match, "name").identifier("a name").text if match["name"] else ""
    return Value(
        match["base"], match["alias"] or "", match["suffix"], name, match["default"], is_keyword, item
    )
