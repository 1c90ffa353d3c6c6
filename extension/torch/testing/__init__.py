"""Checks an op of this package from sample inputs. `check_op` says how."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from ._call import Call, CheckFailure
from ._checks import CHECKS

__all__ = ["CheckFailure", "Sample", "check_op"]


@dataclass(frozen=True)
class Sample:
    """The arguments of `check_op`, for a `torch_extension_test` to run."""

    function: Callable[..., Any]
    args: Sequence[Any]
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    reference: Callable[..., Any] | None = None
    constants: Collection[str] = ()
    skip: Collection[str] = ()
    tolerance: float | None = None

    def check(self) -> list[str]:
        if unknown := sorted(set(self.skip) - set(CHECKS)):
            raise ValueError(f"There is no check '{unknown[0]}' to skip. The checks are {', '.join(CHECKS)}.")
        call = Call.of(self)
        passed = []
        for name, check in CHECKS.items():
            if name not in self.skip:
                with call.checking(name):
                    passed += [name] if check(call) else []
        return passed


def check_op(
    function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any] | None = None, **options: Any
) -> list[str]:
    """Calls an op in every way that a model might, and raises CheckFailure at the first fault.

    Args:
        function: The op's function.
        args: Its arguments. A tensor may be given as a NumPy array. None of them is changed.
        kwargs: Its keyword arguments.
        **options: `reference`, `constants`, `skip` and `tolerance`, as the manual describes them.

    Returns:
        The names of the checks that applied to the op, all of which it passed.
    """
    return Sample(function, args, kwargs or {}, **options).check()
