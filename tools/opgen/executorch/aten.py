"""The schemas of `op:` entries, from PyTorch's native_functions.yaml."""

from __future__ import annotations

from dataclasses import replace
from string import ascii_lowercase

from opgen.diagnostics import Diagnostics, Source, Vocabulary
from opgen.executorch.schema import Schema, Value, parse_schema, qualified
from opgen.words import Word
from opgen.yaml_loader import load_yaml

_TENSOR_OPTIONS = {"dtype", "layout", "device", "pin_memory"}


class AtenSchemas:
    """Parses only the schemas that are asked for. The file has thousands."""

    def __init__(self, source: Source) -> None:
        self._path = source.path
        self._written: dict[str, Word] = {}
        self._derived: dict[str, Word] = {}  # Each `autogen` name, with the schema that it comes from.
        root = load_yaml(source, Diagnostics())  # Its warnings are not the user's to mend.
        for node in root.as_list("native_functions.yaml") if root else []:
            entry = node.as_mapping("an entry")
            line = Word.of(entry.require("func", "this entry"), "'func'")
            self._written[qualified(line.text.partition("(")[0])] = line
            if autogen := entry.get("autogen"):
                for name in autogen.as_text("'autogen'").split(","):
                    self._derived[qualified(name.strip())] = line
        self._names = Vocabulary(name.removeprefix("aten::") for name in (*self._written, *self._derived))

    def find(self, op: str, asked_at: Word) -> Schema:
        if op in self._written:
            return parse_schema(self._written[op])
        if op in self._derived:
            return _derive(op, parse_schema(self._derived[op]))
        hint = self._names.did_you_mean(op.removeprefix("aten::")) or "; give its schema with 'func'"
        raise asked_at.error(f"{self._path.rpartition('/')[2]} has no op {asked_at.quoted}{hint}")


def _derive(op: str, origin: Schema) -> Schema:
    """The out variant or the functional variant that PyTorch generates under the name `op`."""
    arguments, results = list(origin.arguments), origin.results
    if origin.op.partition(".")[0].endswith("_") and arguments and arguments[0].is_mutable:
        arguments[0] = replace(arguments[0], alias="")
        results = (_result(arguments[0]),)
    overload = op.partition(".")[2]
    if overload != "out" and not overload.endswith("_out"):
        mutated = [
            _result(argument, name=f"{argument.name}_out") for argument in arguments if argument.is_mutable
        ]
        return Schema(op, tuple(replace(argument, alias="") for argument in arguments), (*results, *mutated))

    if {argument.name for argument in arguments if argument.is_keyword} >= _TENSOR_OPTIONS:
        arguments = [argument for argument in arguments if argument.name not in _TENSOR_OPTIONS]
    free = [f"{letter}!" for letter in ascii_lowercase if all(a.alias[:1] != letter for a in arguments)]
    outs = [
        replace(result, alias=alias, name=f"out{n}" if len(results) > 1 else "out", is_keyword=True)
        for n, (result, alias) in enumerate(zip(results, free, strict=False))
    ]
    returned = [_result(out, out.alias) for out in outs] if all(out.is_single_tensor for out in outs) else []
    return Schema(op, (*arguments, *outs), tuple(returned))


def _result(argument: Value, alias: str = "", name: str = "") -> Value:
    return replace(argument, alias=alias, name=name, default=None, is_keyword=False)
