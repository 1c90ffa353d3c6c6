"""The flags that limit the output to some ops and backends."""

from __future__ import annotations

import re
from collections.abc import Sequence

from absl import flags

from opgen.command import COMMAND_LINE, Run
from opgen.diagnostics import UsageError, Vocabulary, did_you_mean
from opgen.mindspore.model import BACKENDS, Backend, Op
from opgen.sources import locate

_NAME_OR_COMMENT = re.compile(r"#.*|([^\s,#]+)")


def define_selection_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_list("backends", [*map(str, BACKENDS)], "The backends to generate classes for.", values)
    flags.DEFINE_list("ops", None, "Generates only these ops, separated by commas.", values)
    text = "Generates only the ops named in this file, one a line; # starts a comment. Adds to --ops"
    flags.DEFINE_multi_string("ops_file", [], text, values)


def selected_backends(run: Run) -> list[Backend]:
    wanted = [name.lower() for name in run.flags.backends]
    if not wanted:
        run.diagnostics.warn("ignored-flag", COMMAND_LINE, "--backends is empty, so no backend gets classes")
    for name in wanted:
        if name not in BACKENDS:
            hint = did_you_mean(name, map(str, BACKENDS)) or f"; the backends are {', '.join(BACKENDS)}"
            raise UsageError(f"unknown backend '{name}'{hint}")
    return [name for name in BACKENDS if name in wanted]


def takes_all_ops(run: Run) -> bool:
    return run.flags.ops is None and not run.flags.ops_file


def selected_ops(run: Run, ops: Sequence[Op]) -> Sequence[Op]:
    if takes_all_ops(run):
        return ops
    known = {op.name for op in ops}
    wanted = set(run.flags.ops or ())
    if unknown := sorted(wanted - known):
        raise UsageError(f"--ops names '{unknown[0]}', which is no op{did_you_mean(unknown[0], known)}")
    vocabulary = Vocabulary(known)
    for source in map(run.sources.read, run.flags.ops_file):
        for match in _NAME_OR_COMMENT.finditer(source.text):
            if (name := match[1]) in known:
                wanted.add(name)
            elif name:
                message = f"there is no op {name[:40]!r}{vocabulary.did_you_mean(name)}"
                run.diagnostics.error(locate(source, match.start()), message)
    run.diagnostics.stop_on_gaps()
    if not wanted:
        flag = "--ops_file" if run.flags.ops_file else "--ops"
        raise UsageError(f"{flag} names no op, so all would be left out; without it, all are kept")
    return [op for op in ops if op.name in wanted]
