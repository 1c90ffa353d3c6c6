"""Warns of a table's entries that name nothing, which is how a misspelt one would otherwise go unnoticed."""

from __future__ import annotations

from collections.abc import Iterable

from opgen.diagnostics import Diagnostics, Location, Vocabulary, quoted


def warn_of_unused_entries(
    entries: Iterable[tuple[str, Location]], unclaimed: Iterable[str], what: str, diagnostics: Diagnostics
) -> None:
    """`unclaimed` are the names that have no entry, and `what` says what they are the names of.

    A table may serve more ops than one run reads. So only an entry that is close to an unclaimed name gets
    a warning of its own, and the others share one.
    """
    vocabulary = Vocabulary(unclaimed)
    far = []
    for name, at in entries:
        if diagnostics.allows("unused-entry", at):
            continue
        message = f"there is no {what} {quoted(name)} for this entry"
        if hint := vocabulary.did_you_mean(name):
            diagnostics.warn("unused-entry", at, message + hint)
        else:
            far.append((at, message))
    if far:
        at, message = far[0]
        diagnostics.warn(
            "unused-entry", at, f"{message}, nor for {len(far) - 1} more" if far[1:] else message
        )
