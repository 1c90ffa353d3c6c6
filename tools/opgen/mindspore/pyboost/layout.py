"""Gives the generator the paths that Bazel has, from releases/layouts.bzl."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from opgen.mindspore.model import Word


class Need(Word):
    """What an op must have for a file to exist."""

    NOTHING = "nothing"
    FUNC_IMPL = "func_impl"  # An infer that is written against the release's own API.
    TABLE = "table"  # Or one that is written against opgen/kernel.h.
    CALL = "call"
    VIEW = "view"
    BODY = "body"
    CUSTOMIZE = "customize"


class File(NamedTuple):
    path: str
    template: str
    needs: Need


class Layout(NamedTuple):
    """Files are by role."""

    templates: list[str]
    has_view_twins: bool
    op_files: dict[str, File]
    op_includes: list[str]
    shared_files: dict[str, File]
    python_files: dict[str, File]
    tree_registers: dict[str, str]


def _files(rows: Mapping[str, Mapping[str, str]]) -> dict[str, File]:
    return {role: File(row["path"], row["template"], Need(row["needs"])) for role, row in rows.items()}


_SOURCE = Path(__file__).parents[1] / "releases/layouts.bzl"
_values: dict[str, Any] = {}
exec(compile(_SOURCE.read_bytes(), _SOURCE, "exec"), _values)

HOOKS: str = _values["HOOKS"]
REGISTER_FILES = _files(_values["REGISTER_FILES"])
LAYOUTS = {
    name: Layout(
        templates=layout["templates"],
        has_view_twins=layout["has_view_twins"],
        op_files=_files(layout["op_files"]),
        op_includes=layout["op_includes"],
        shared_files=_files(layout["shared_files"]),
        python_files=_files(layout["python_files"]),
        tree_registers=layout.get("tree_registers", {}),
    )
    for name, layout in _values["LAYOUTS"].items()
}
