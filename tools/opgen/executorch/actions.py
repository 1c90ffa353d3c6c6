"""The actions of the rules in rules/private/executorch/."""

from __future__ import annotations

import json

from absl import flags

from opgen.command import PRIVATE, Command, Run, define_template_flags
from opgen.diagnostics import Location, Note
from opgen.executorch.emit import define_wrapper_flags, emit, require_schemas
from opgen.executorch.index import clash_message, define_index_flags, load_index
from opgen.executorch.selection.headers import selection_headers


def _generate(run: Run) -> None:
    parts = dict(zip(run.paths[::2], run.paths[1::2], strict=True))
    index = load_index(run, list(parts))
    files = emit(run, index, parts)
    rows = sorted([row.entry.op, row.key, row.kernel.written.location.pack()] for row in index.rows)
    files["keys.json"] = json.dumps({"label": run.flags.label, "rows": rows})
    folder = run.flags.header.removesuffix("kernels.h")
    run.write({folder + path: text for path, text in files.items()})


def _generate_selection_headers(run: Run) -> None:
    index = load_index(run, run.paths)
    require_schemas(index)
    run.diagnostics.stop_on_errors()
    assert index.selection, "the rule passes one"
    folder = run.flags.header.removesuffix("selected_op_variants.h")
    files = selection_headers(run.renderer("executorch"), index.selection)
    run.write({folder + path: text for path, text in files.items()})


def _validate(run: Run) -> None:
    holders = {}
    for path in run.paths:
        library = json.loads(run.sources.read_generated(path))
        for op, key, place in library["rows"]:
            if (op, key) not in holders:
                holders[op, key] = library["label"], place
                continue
            label, first = holders[op, key]
            message = f"{clash_message(op, key)}: one in {library['label']}, and one in {label}"
            run.diagnostics.error(
                Location.unpack(place), message, Note(Location.unpack(first), "the other one is here")
            )
    run.write({run.flags.passed: ""})


def _define_generate_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("header", None, PRIVATE, values)
    flags.DEFINE_string("label", None, PRIVATE, values)


def _define_validate_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("passed", None, PRIVATE, values)


GENERATE = Command(
    PRIVATE,
    "(KERNEL_FILE PART)...",
    _generate,
    (_define_generate_flags, define_index_flags, define_wrapper_flags, define_template_flags),
)
SELECTION_HEADERS = Command(
    PRIVATE,
    "KERNEL_FILE...",
    _generate_selection_headers,
    (_define_generate_flags, define_index_flags, define_template_flags),
)
VALIDATE = Command(PRIVATE, "KEYS...", _validate, (_define_validate_flags,))
