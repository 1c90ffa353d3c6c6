"""Renders a library: a header and a source for each input file, and the two that gather them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping

from absl import flags

from opgen.command import Run
from opgen.cpp_keywords import KEYWORDS
from opgen.diagnostics import UsageError
from opgen.executorch.index import Index
from opgen.executorch.lowering import lower


def define_register_flag(values: flags.FlagValues) -> None:
    text = "Generates this function, such as `app::register_kernels`, in place of registering at start-up."
    flags.DEFINE_string("register_function", None, text, values)


def emit(run: Run, index: Index, parts: Mapping[str, str]) -> dict[str, str]:
    """`parts` gives each input path a distinct identifier, which names its files."""
    namespace, function = _register_function(run.flags.register_function)
    wrappers = lower(index.rows, run.diagnostics)
    if lacking := list({row.entry.op: row.entry for row in index.rows if not row.entry.schema}.values()):
        others = f" (and {len(lacking) - 1} more)" if len(lacking) > 1 else ""
        raise lacking[0].written.error(
            f"'{lacking[0].op}'{others} needs its schema; set 'native_functions' to PyTorch's "
            "native_functions.yaml, or write the schema with 'func'"
        )
    run.diagnostics.stop_on_errors()

    renderer = run.renderer("executorch")
    shared = {"register_namespace": namespace, "register_function": function}
    files = {
        name: renderer.render(f"{name}.j2", parts=parts.values(), **shared)
        for name in ("kernels.h", "kernels.cc")
    }
    for path, part in parts.items():
        own = wrappers.get(path, [])
        namespaces = [(name, list(group)) for name, group in itertools.groupby(own, lambda w: w.namespace)]
        files[f"parts/{part}.h"] = renderer.render("part.h.j2", path, namespaces=namespaces)
        files[f"parts/{part}.cc"] = renderer.render("part.cc.j2", path, part=part, wrappers=own, **shared)
    return files


def _register_function(name: str | None) -> tuple[str, str]:
    if not name:
        return "", ""
    if not all(
        re.fullmatch(r"[A-Za-z_]\w*", part, re.A) and part not in KEYWORDS for part in name.split("::")
    ):
        raise UsageError(
            f"'register_function' must be a C++ name such as app::register_kernels, not {name!r}"
        )
    namespace, _, function = name.rpartition("::")
    return namespace, function
