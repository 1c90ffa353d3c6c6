"""Suggests the op that a selection may have meant.

Most names share `aten::` and `.out`, so by the usual measure any two are close. And a selection often names
ops of other libraries, for which a suggestion would mislead.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

_LONGEST_NAME = 100
_SHORT_STEM = 3  # `sin` is no slip for `min`.


class OpHints:
    def __init__(self, ops: Iterable[str]) -> None:
        self._ops = ops

    def did_you_mean(self, op: str) -> str:
        meant = next((self._by_form[form] for form in _forms(op) if form in self._by_form), None)
        return f"; did you mean '{meant}'?" if meant else ""

    @cached_property
    def _by_form(self) -> dict[str, str]:
        return {form: op for op in sorted(self._ops, reverse=True) for form in _forms(op)}


def _forms(op: str) -> list[str]:
    """Two names share a form if they differ just in case, one slip of a key, namespace or overload."""
    whole = op[:_LONGEST_NAME].lower()
    name = whole.rpartition("::")[2]
    is_short = len(name.partition(".")[0]) <= _SHORT_STEM
    less_a_letter = [] if is_short else [whole[:i] + whole[i + 1 :] for i in range(len(whole))]
    return [whole, *less_a_letter, name, whole.partition(".")[0]]
