"""`--target=executorch`."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator, Sequence

from absl import flags

from opgen.command import Run
from opgen.executorch.emit import define_wrapper_flags, emit, register_function
from opgen.executorch.index import Index, define_index_flags, load_index
from opgen.executorch.lowering import lower
from opgen.executorch.reader import INDEX_KEYS
from opgen.nodes import Mapping, Node, Scalar
from opgen.targets import Target

_JSON_WORDS = {"true": True, "false": False}


def _index(run: Run) -> Index:
    return load_index(run, run.sources.find(run.paths, (".yaml", ".yml")))


def _check(run: Run) -> None:
    index = _index(run)
    register_function(run, index)
    lower(index.rows, run.diagnostics)


def _generate(run: Run) -> dict[str, str]:
    index = _index(run)
    return emit(run, index, _part_names(index.paths))


def _part_names(paths: Sequence[str]) -> dict[str, str]:
    """As in rules/private/executorch/generate.bzl: the stem, numbered if an earlier path has it."""
    parts: dict[str, str] = {}
    numbers: dict[str, Iterator[int]] = {}
    for path in sorted(paths, key=os.path.abspath):
        stem = (
            re.sub("[^a-z0-9]+", "_", path.rpartition("/")[2].partition(".")[0].lower()).strip("_") or "part"
        )
        numbered = (f"{stem}_{n}" for n in numbers.setdefault(stem, itertools.count(2)))
        parts[next(name for name in itertools.chain([stem], numbered) if name not in parts)] = path
    return {path: name for name, path in parts.items()}


def _dump(run: Run) -> object:
    index = _index(run)
    if run.flags.show == "fields":
        return {entry.op: _fields(entry.body, of_index=True) for entry in index.entries}
    if run.flags.show == "rest":
        return [_fields(entry.body, of_index=False) for entry in index.entries]
    if run.flags.show == "schemas":
        return {entry.op: entry.schema and str(entry.schema) for entry in index.entries}
    ops: dict[str, list[tuple[str, str, str]]] = {entry.op: [] for entry in index.entries}
    for row in index.rows:
        ops[row.entry.op].append((row.key, row.kernel.name, row.kernel.namespace))
    return {op: sorted(rows) for op, rows in ops.items()}


def _fields(body: Mapping, of_index: bool) -> dict[str, object]:
    return {key.text: _plain(value) for key, value in body if (key.text in INDEX_KEYS) == of_index}


def _plain(node: Node) -> object:
    if isinstance(node, Mapping):
        return {key.text: _plain(value) for key, value in node}
    if not isinstance(node, Scalar):
        return [_plain(item) for item in node.as_list("a value")]
    if node.plain and re.fullmatch("-?[0-9]{1,18}", node.text):
        return int(node.text)
    return (
        None if node.is_null else _JSON_WORDS.get(node.text.lower(), node.text) if node.plain else node.text
    )


def _define_show(values: flags.FlagValues) -> None:
    text = (
        "What `dump` prints: the `index`; the `fields` kernels, type_alias and dim_order_alias by op; "
        "the `rest` of the entries, which PyTorch's tools can read; or the `schemas` by op."
    )
    flags.DEFINE_enum("show", "index", ["index", "fields", "rest", "schemas"], text, values)


TARGET = Target(_check, _dump, _generate, (define_index_flags, define_wrapper_flags, _define_show))
