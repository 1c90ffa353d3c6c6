"""Renders a library: a header and a source for each input file, and the two that gather them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping

from absl import flags

from opgen.command import Run
from opgen.diagnostics import UsageError
from opgen.executorch.cpp_names import taken_by
from opgen.executorch.index import Index
from opgen.executorch.lowering import lower, namespaces_of
from opgen.executorch.selection.headers import selection_headers


def define_wrapper_flags(values: flags.FlagValues) -> None:
    text = "Generates this function, such as `app::register_kernels`, in place of registering at start-up."
    flags.DEFINE_string("register_function", None, text, values)
    text = "Catches what a kernel throws, logs it, and fails the call with Error::Internal."
    flags.DEFINE_bool("exception_boundary", False, text, values)


def emit(run: Run, index: Index, parts: Mapping[str, str]) -> dict[str, str]:
    """`parts` gives each input path a distinct identifier, which names its files."""
    namespace, _, function = register_function(run, index).rpartition("::")
    wrappers = lower(index.rows, run.diagnostics)
    require_schemas(index)
    run.diagnostics.stop_on_errors()

    renderer = run.renderer("executorch")
    shared = {
        "register_namespace": namespace,
        "register_function": function,
        "exception_boundary": run.flags.exception_boundary,
    }
    files = {
        name: renderer.render(f"{name}.j2", parts=sorted(parts.values()), **shared)
        for name in ("kernels.h", "kernels.cc")
    }
    for path, part in parts.items():
        own = wrappers.get(path, [])
        namespaces = [(name, list(group)) for name, group in itertools.groupby(own, lambda w: w.namespace)]
        files[f"parts/{part}.h"] = renderer.render("part.h.j2", path, namespaces=namespaces)
        files[f"parts/{part}.cc"] = renderer.render("part.cc.j2", path, part=part, wrappers=own, **shared)
    return files | (selection_headers(renderer, index.selection) if index.selection else {})


def require_schemas(index: Index) -> None:
    if lacking := list({row.entry.op: row.entry for row in index.rows if not row.entry.schema}.values()):
        others = f" (and {len(lacking) - 1} more)" if len(lacking) > 1 else ""
        raise lacking[0].written.error(
            f"'{lacking[0].op}'{others} needs its schema; set 'native_functions' to PyTorch's "
            "native_functions.yaml, or write the schema with 'func'"
        )


def register_function(run: Run, index: Index) -> str:
    """Its qualified name, or nothing if the kernels register at start-up."""
    name: str = run.flags.register_function or ""
    parts = name.split("::") if name else []
    if not all(re.fullmatch(r"[A-Za-z_]\w*", part, re.A) for part in parts):
        raise UsageError(
            f"'register_function' must be a C++ name such as app::register_kernels, not {name!r}"
        )
    for depth, part in enumerate(parts):
        if holder := taken_by(parts[:depth], part, is_function=depth == len(parts) - 1):
            raise UsageError(f"'register_function' cannot hold {holder} {part!r}")
    if name in namespaces_of(index.rows):
        raise UsageError(f"'register_function' cannot be {name!r}, which is a namespace of the kernels")
    return name
