"""All that an aggregate may know of an op. Editing the op's arguments changes none of it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import NamedTuple

from opgen.mindspore.model import BACKENDS, Backend, Op


class OpNames(NamedTuple):
    name: str
    class_name: str
    is_view: bool
    has_dispatch: bool
    is_enabled: bool
    backends: list[Backend]  # Those that have a class for it.


def names_of(op: Op) -> OpNames:
    dispatch = op.dispatch
    if dispatch is None:
        return OpNames(op.name, op.class_name, op.is_view, False, False, [])
    backends = [backend for backend in BACKENDS if backend not in dispatch.unimplemented]
    return OpNames(op.name, op.class_name, op.is_view, True, dispatch.enabled, backends)


def write_manifest(ops: Iterable[OpNames]) -> str:
    return json.dumps(sorted(ops))


def read_manifests(texts: Iterable[str]) -> list[OpNames]:
    """The ops of several libraries, sorted, each name once."""
    by_name = {row[0]: OpNames._make(row) for text in texts for row in json.loads(text)}
    return sorted(by_name.values())
