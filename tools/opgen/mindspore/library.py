"""Reads a whole tree of op files, docs and the aclnn table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from absl import flags

from opgen.command import Run
from opgen.diagnostics import Location
from opgen.mindspore.cross_checks import check_clashes, check_docs, identity
from opgen.mindspore.model import Doc, Op
from opgen.mindspore.reader import read_ops
from opgen.mindspore.tables import read_aclnn_table, read_docs

OP_SUFFIX = "_op.yaml"
DOC_SUFFIX = "_doc.yaml"
ACLNN_TABLE = "aclnn_config.yaml"


@dataclass
class Library:
    """`ops` is sorted by name and holds each name once, so no output depends on the order of files."""

    ops: list[Op] = field(default_factory=list)
    docs: dict[str, Doc] = field(default_factory=dict)
    aclnn: dict[str, str] = field(default_factory=dict)


def define_aclnn_flag(values: flags.FlagValues) -> None:
    text = "A YAML file that maps a class to its Ascend kernel, where that is not aclnn<Class>."
    flags.DEFINE_string("aclnn_config", None, text, values)


def load_library(run: Run, *, view_twins: bool, paths: Sequence[str] | None = None) -> Library:
    """Reads and checks `paths` (by default the run's), and stops the run if they have errors."""
    diagnostics = run.diagnostics
    files = run.sources.find(run.paths if paths is None else paths, (OP_SUFFIX, DOC_SUFFIX))
    table = run.flags.get_flag_value("aclnn_config", None) if "aclnn_config" in run.flags else None
    # A shell's *.yaml brings the table along, and to ignore it would launch the wrong kernels.
    table = table or next((path for path in files if path.endswith(ACLNN_TABLE)), None)
    library = Library()
    ops: list[Op] = []
    for path in sorted(files):
        with diagnostics.recover():
            if path.endswith(DOC_SUFFIX):
                for doc in read_docs(run.sources.read(path), diagnostics):
                    library.docs.setdefault(doc.op, doc)
            elif path != table and not path.endswith(ACLNN_TABLE):
                ops += read_ops(run.sources.read(path), diagnostics)
    if table:
        with diagnostics.recover():
            library.aclnn = read_aclnn_table(run.sources.read(table), diagnostics)
    if not diagnostics.error_count:  # Else a broken op would make its doc look like an orphan.
        check_docs(
            ((doc.op, doc.location) for doc in library.docs.values()), {op.name for op in ops}, diagnostics
        )
    check_clashes(map(identity, ops), diagnostics, view_twins)
    diagnostics.stop_on_errors()
    library.ops = sorted({op.name: op for op in reversed(ops)}.values(), key=lambda op: op.name)
    return library


def dump_library(library: Library) -> dict[str, object]:
    """The model as JSON, by op name."""

    def plain(value: object) -> object:
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, Location):
            return value.to_json()
        if type(value) is tuple:
            return [plain(item) for item in value]
        return getattr(value, "python", str(value)) if isinstance(value, tuple) else value

    return {op.name: plain(asdict(op)) for op in library.ops}
