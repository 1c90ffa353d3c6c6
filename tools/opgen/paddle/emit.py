"""Renders the three kinds of file. The command line and the Bazel actions share this."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from absl import flags

from opgen.command import Run
from opgen.diagnostics import UsageError
from opgen.paddle.lowering import Method


def define_include_flag(values: flags.FlagValues) -> None:
    text = "A header that declares the classes of your own ops"
    flags.DEFINE_multi_string("include", [], text, values)


class Emitter:
    def __init__(self, run: Run) -> None:
        self._renderer = run.renderer("paddle")

    def methods(self, methods: Sequence[Method], includes: Sequence[str]) -> str:
        for path in includes:
            if not path or not path.isprintable() or '"' in path or "\\" in path:
                raise UsageError(f"{path!r} cannot stand in an #include")
        return self._renderer.render("methods.cc.j2", methods=methods, includes=includes)

    def members(self, classes: Iterable[str]) -> str:
        return self._renderer.render("members.h.j2", classes=sorted(classes))

    def attributes(self, table: Mapping[str, list[str]]) -> str:
        return self._renderer.render("attributes.cc.j2", table=sorted(table.items()))
