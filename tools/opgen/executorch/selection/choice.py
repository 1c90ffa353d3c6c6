"""Narrows the index to what `--only`, `--only_from` and `--dtypes` ask for."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from absl import flags

from opgen.command import Run
from opgen.diagnostics import InputError, Location, Source, UsageError, did_you_mean
from opgen.executorch.model import DEFAULT_KEY, DTYPES, Entry, Row
from opgen.executorch.schema import qualified
from opgen.executorch.selection import pte
from opgen.executorch.selection.dtypes import reachable_dtypes
from opgen.executorch.selection.hints import OpHints
from opgen.executorch.selection.model import PRIM_OP_COUNT, Call, Request, Selection, Use, is_prim_op
from opgen.executorch.selection.operators_yaml import read_operators_yaml

# How each selected op is called. None among the calls stands for any call.
_Wanted = dict[str, dict[Call | None, Location]]


def define_selection_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_list("only", None, "Keeps just these ops, separated by commas. May be empty.", values)
    text = (
        "Keeps just the kernels that this .pte model or selected_operators.yaml needs. "
        "Adds to --only, and may be repeated."
    )
    flags.DEFINE_multi_string("only_from", [], text, values, module_name=__name__)
    text = "Keeps just the keys whose dtypes are all among these, and every fallback."
    flags.DEFINE_list("dtypes", None, text, values)


def select(
    run: Run, entries: Sequence[Entry], rows: Sequence[Row]
) -> tuple[Sequence[Entry], Sequence[Row], Selection | None]:
    dtypes = None
    if run.flags.dtypes is not None:
        dtypes = frozenset(map(_known_dtype, run.flags.dtypes))
    requests = _read(run)
    if run.diagnostics.error_count:  # A name may be unknown by mistake.
        return entries, rows, None
    ops = {entry.op: entry for entry in entries}
    selects_ops = run.flags.only is not None or bool(requests)
    if not selects_ops and dtypes is None:
        return entries, rows, None
    uses = _uses(run.flags.only or [], requests, ops)
    all_ops = not selects_ops or any(request.all_ops for request in requests)
    wanted = None if all_ops else _by_op(uses)
    reachable = reachable_dtypes(uses, all_ops, ops, dtypes)

    offered: dict[str, list[Row]] = {}
    for row in rows:
        if wanted is None or row.entry.op in wanted:
            offered.setdefault(row.entry.op, []).append(row)
    kept = []
    for op, own in offered.items():
        allowed = _of_dtypes(run, own, dtypes, is_named=wanted is not None)
        kept += _choose(run, allowed, wanted[op]) if wanted and allowed else allowed
    if wanted is None:
        return entries, kept, Selection(reachable, None)

    foreign = {op: calls for op, calls in wanted.items() if op not in offered and not is_prim_op(op)}
    _report_foreign_ops(run, foreign, ops)
    # Another library registers at most one kernel for each call of a foreign op.
    registry_size = PRIM_OP_COUNT + len(kept) + sum(map(len, foreign.values()))
    return [entry for entry in entries if entry.op in wanted], kept, Selection(reachable, registry_size)


def _read(run: Run) -> list[Request]:
    requests = []
    for path in run.flags.only_from:
        if not path:
            raise UsageError("--only_from needs a file")
        with run.diagnostics.recover():
            requests.append(_read_file(run, path))
    return requests


def _read_file(run: Run, path: str) -> Request:
    file = run.sources.base / path
    try:
        if file.is_file() and pte.is_model(file):
            return pte.read_model(file, path)
    except OSError as error:
        raise InputError(Location(Source(path)), f"cannot read this file: {error.strerror}") from None
    return read_operators_yaml(run.sources.read(path), run.diagnostics)


def _uses(only: list[str], requests: list[Request], ops: dict[str, Entry]) -> list[Use]:
    names = [op for op in map(qualified, only) if op in ops or not is_prim_op(op)]
    uses = [Use(op, None, _known_op(op, ops).written.location) for op in names]
    overloads: dict[str, list[str]] = {}
    for op in ops:
        overloads.setdefault(op.partition(".")[0], []).append(op)
    for request in requests:
        uses += _with_overloads(request.uses, overloads)
    return uses


def _by_op(uses: list[Use]) -> _Wanted:
    wanted: _Wanted = {}
    for use in uses:
        wanted.setdefault(use.op, {}).setdefault(use.call, use.location)
    return wanted


def _with_overloads(uses: list[Use], overloads: dict[str, list[str]]) -> Iterator[Use]:
    """`include_all_overloads` keeps an overload whole, unless the same file says how it is called."""
    described = {use.op for use in uses if use.call}
    for use in uses:
        if not use.all_overloads:
            yield use
            continue
        stem, _, overload = use.op.partition(".")
        siblings = overloads.get(stem, [])
        meant = [use.op, *siblings] if overload or not siblings else siblings
        yield from (Use(op, None, use.location) for op in meant if op not in described)


def _known_op(name: str, ops: dict[str, Entry]) -> Entry:
    if name not in ops:
        raise UsageError(f"cannot select the unknown op '{name}'{OpHints(ops).did_you_mean(name)}")
    return ops[name]


def _known_dtype(name: str) -> str:
    if name not in DTYPES:
        raise UsageError(f"cannot select the unknown dtype '{name}'{did_you_mean(name, DTYPES)}")
    return name


def _of_dtypes(run: Run, rows: list[Row], dtypes: frozenset[str] | None, is_named: bool) -> list[Row]:
    kept = [row for row in rows if dtypes is None or row.dtypes <= dtypes]
    if not kept:
        entry, needs = rows[0].entry, min((row.dtypes for row in rows), key=len)
        message = f"'dtypes' leaves '{entry.op}' with no kernel; one key needs {' and '.join(sorted(needs))}"
        run.diagnostics.warn("missing-kernel" if is_named else "dropped-op", entry.written.location, message)
    return kept


def _choose(run: Run, rows: list[Row], calls: dict[Call | None, Location]) -> list[Row]:
    """The rows of one op that the runtime would pick for `calls`: an exact key, or else the fallback."""
    by_key = {row.key.replace(",|", "|").rstrip(","): row for row in rows}  # As for --keys=upstream.
    keys: set[str] = set()
    for call, at in calls.items():
        if call is None:
            keys.update(by_key)
        elif call.key in by_key:
            keys.add(call.key)
        else:
            found = [key for key, row in by_key.items() if _may_serve(row, call)]
            keys.update(found)
            if not found:
                message = f"'{rows[0].entry.op}' has no kernel for the key '{call.key}', and no fallback"
                run.diagnostics.warn("missing-kernel", at, message)
    return [row for key, row in by_key.items() if key in keys]


def _may_serve(row: Row, call: Call) -> bool:
    """ExecuTorch's tools count a list as one tensor, where its runtime skips it. So keys of different lengths
    may mean the same call, and only their dtypes can be compared."""
    is_comparable = row.key.count(";") == call.key.count(";")
    return row.key == DEFAULT_KEY or (not is_comparable and row.dtypes <= call.dtypes)


def _report_foreign_ops(run: Run, foreign: _Wanted, ops: Collection[str]) -> None:
    hints = OpHints(ops)
    for op, calls in foreign.items():
        at = next(iter(calls.values()))
        if op in ops:
            run.diagnostics.warn(
                "missing-kernel", at, f"the selection needs '{op}', whose entry has no kernels"
            )
        elif not run.diagnostics.allows("foreign-op", at):
            message = f"the selection needs '{op}', which no kernel file defines{hints.did_you_mean(op)}"
            run.diagnostics.warn("foreign-op", at, message)
