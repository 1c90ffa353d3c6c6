"""Reports a table's entries that name nothing, which is how a misspelt one would go unnoticed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from opgen.diagnostics import Diagnostics, Location, Vocabulary, quoted


def report_unused_entries(
    entries: Iterable[tuple[str, Location]],
    unclaimed: Mapping[str, str],
    what: str,
    diagnostics: Diagnostics,
    *,
    slips_only: bool = False,
) -> None:
    """`unclaimed` has the names whose code an entry would change, by each way that one might call them.

    A table may serve more ops than one run reads. So only an entry that misspells such a name is a slip, and
    the others share one remark. `what` says what they are the names of.
    """
    vocabulary = Vocabulary(unclaimed)
    far = []
    for name, at in entries:
        if diagnostics.allows("unused-entry", at):
            continue
        message = f"there is no {what} {quoted(name)} for this entry"
        if meant := vocabulary.misspelt_as(name):
            diagnostics.warn("unused-entry", at, f"{message}; did you mean '{unclaimed[meant]}'?")
        else:
            far.append((at, message))
    if far and not slips_only:
        at, message = far[0]
        more = f", nor for {len(far) - 1} more" if far[1:] else ""
        diagnostics.warn("unused-entry", at, message + more, is_slip=False)
