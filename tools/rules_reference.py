#!/usr/bin/env python3
"""Writes docs/reference/rules.md from the docstrings of the public Starlark symbols.

Starlark's syntax is a subset of Python's, so this evaluates just the declarations and needs no Bazel.
"""

from __future__ import annotations

import ast
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/reference/rules.md"
PUBLIC_FILES = ("defs.bzl", "repositories.bzl")

# What the page calls each type of attribute, and its default.
_ATTRIBUTE_TYPES: dict[str, tuple[str, object]] = {
    "bool": ("boolean", False),
    "int": ("integer", 0),
    "label": ("label", None),
    "label_keyed_string_dict": ("strings by label", {}),
    "label_list": ("labels", []),
    "output": ("output file", None),
    "string": ("string", ""),
    "string_dict": ("strings by string", {}),
    "string_list": ("strings", []),
    "string_list_dict": ("lists of strings by string", {}),
}

_HEADER = ("Attribute", "Type", "Meaning")
_Row = tuple[str, str, str]


class _Declaration(NamedTuple):
    """A call of one of Bazel's own functions, such as `rule` or `attr.label`."""

    kind: str
    arguments: dict[str, Any]


def _declare(kind: str, *_: object, **arguments: object) -> _Declaration:
    return _Declaration(kind, arguments)


class _Builtin:
    """Stands for whatever Bazel or another repository defines."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Callable[..., _Declaration]:
        return partial(_declare, name)

    def __call__(self, *_: object, **arguments: object) -> _Declaration:
        return _Declaration(self._name, arguments)


class _Module(dict[str, Any]):
    """The globals of a .bzl file, each evaluated when it is first needed."""

    def __init__(self, path: Path) -> None:
        super().__init__(dict=dict, list=list, sorted=sorted, str=str, Label=str, struct=SimpleNamespace)
        self.path = path
        self.statements: dict[str, ast.Assign | ast.FunctionDef] = {}
        self._loaded: dict[str, tuple[str, str]] = {}
        for statement in ast.parse(path.read_text(encoding="utf-8")).body:
            match statement:
                case ast.Assign(targets=[ast.Name(name)]) | ast.FunctionDef(name):
                    self.statements[name] = statement
                case ast.Expr(ast.Call(ast.Name("load"), [label, *names], aliases)):
                    for local, symbol in [*((None, n) for n in names), *((a.arg, a.value) for a in aliases)]:
                        original = ast.literal_eval(symbol)
                        self._loaded[local or original] = ast.literal_eval(label), original

    def __missing__(self, name: str) -> Any:
        if name in self.statements:
            statement = self.statements[name]
            if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call):
                # A rule's toolchains come from other repositories, and the page has no use for them.
                statement.value.keywords = [k for k in statement.value.keywords if k.arg != "toolchains"]
            defined: dict[str, Any] = _Scope(self)
            exec(compile(ast.Module([statement], []), self.path, "exec"), self, defined)
            return self.setdefault(name, defined[name])
        label, original = self._loaded.get(name, ("@", name))
        if label.startswith("@"):
            return _Builtin(original)
        package, _, file = label.partition(":")
        return _module((ROOT / package[2:] if package else self.path.parent) / file)[original]


class _Scope(dict[str, Any]):
    """`exec` asks only its locals, not its globals, for a name that is missing."""

    def __init__(self, module: _Module) -> None:
        self._module = module

    def __missing__(self, name: str) -> Any:
        return self._module[name]


@cache
def _module(path: Path) -> _Module:
    return _Module(path)


def _code(value: object) -> str:
    return f"`{value if value is None or isinstance(value, bool) else json.dumps(value)}`"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def _attribute_row(name: str, attribute: _Declaration) -> _Row:
    kind, usual = _ATTRIBUTE_TYPES[attribute.kind]
    arguments = attribute.arguments
    value = arguments.get("default", usual)
    if arguments.get("mandatory"):
        kind += ", required"
    elif value not in (usual, -1):  # An integer cannot be None, so -1 stands for "not given".
        kind += " = " + _code(value).replace('`"//', '`"@rules_opgen//')
    return f"`{name}`", kind, arguments.get("doc", "")


def _attribute_rows(symbol: Any) -> list[_Row]:
    attributes = symbol.arguments.get("attrs", {}) if isinstance(symbol, _Declaration) else {}
    return [
        _attribute_row(name, attributes[name])
        for name in sorted(
            attributes, key=lambda name: (not attributes[name].arguments.get("mandatory"), name)
        )
        if name[0] != "_" and not attributes[name].arguments.get("doc", "").startswith("Private:")
    ]


def _shared_rows(symbols: Iterable[Any]) -> list[_Row]:
    counts = Counter(row for symbol in symbols for row in _attribute_rows(symbol))
    return sorted(row for row, count in counts.items() if count > 2)


def _section(name: str, symbol: Any, places: dict[_Row, str]) -> Iterator[str]:
    """`places` has a link to where each attribute is described, and gains those that are new."""
    if not isinstance(symbol, _Declaration):
        text, _, arguments = re.sub(r"(?m)^ {4}", "", symbol.__doc__).partition("\nArgs:\n")
        yield text.strip()
        if rows := re.findall(r"(?m)^  (\S+): (.*(?:\n   .*)*)", arguments):
            yield _table(["Argument", "Meaning"], [[f"`{key}`", doc] for key, doc in rows])
        return
    yield symbol.arguments["doc"].strip()
    if fields := symbol.arguments.get("fields"):
        yield _table(["Field", "Meaning"], [[f"`{key}`", doc] for key, doc in sorted(fields.items())])
    attributes = _attribute_rows(symbol)
    described = [row for row in attributes if row in places]
    if own := [row for row in attributes if row not in places]:
        yield _table(_HEADER, own)
    for place in dict.fromkeys(places[row] for row in described):
        yield f"See {place} for {', '.join(row[0] for row in described if places[row] == place)}."
    places |= dict.fromkeys(own, f"[`{name}`](#{name.lower()})")


def _documented(symbol: Any, name: str) -> Any:
    """A macro that wraps the rule of its own name, which it loads as `_<name>`, is described by that rule."""
    wrapped = None if isinstance(symbol, _Declaration) else symbol.__globals__["_" + name]
    return wrapped if isinstance(wrapped, _Declaration) else symbol


def page() -> str:
    modules = [_module(ROOT / "rules" / file) for file in PUBLIC_FILES]
    files = {
        module.path.name: {
            name: _documented(module[name], name) for name in module.statements if name[0] != "_"
        }
        for module in modules
    }
    symbols = {name: symbol for file in files.values() for name, symbol in file.items()}
    shared = _shared_rows(symbols.values())
    places = dict.fromkeys(shared, "[shared attributes](#shared-attributes)")
    blocks = ["<!-- Generated by tools/rules_reference.py from the docstrings in rules/. Do not edit. -->"]
    blocks.append("# Rule reference")
    for file, names in files.items():
        links = ", ".join(f"[`{name}`](#{name.lower()})" for name in names)
        blocks.append(f"`@rules_opgen//rules:{file}` has {links}.")
    blocks.append(
        "Every rule also takes Bazel's common attributes, such as `name` and `visibility`. "
        "An attribute is empty, zero or false unless its type shows another default."
    )
    for name, symbol in symbols.items():
        blocks += [f"## {name}", *_section(name, symbol, places)]
    blocks += ["## Shared attributes", _table(_HEADER, shared)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
