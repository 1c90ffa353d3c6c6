"""Checks an op of this package from sample inputs. `check_op` says how."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from . import _gradients, _values
from ._call import Call, CheckFailure

__all__ = ["CheckFailure", "Sample", "check_op"]

# Each gives False if it does not apply to the op.
_CHECKS: dict[str, Callable[[Call], bool]] = {
    "memory": _values.check_memory,
    "repeatable": _values.check_repeatable,
    "reference": _values.check_reference,
    "strided": _values.check_strided,
    "aliases": _values.check_aliases,
    "empty": _values.check_empty,
    "jit": _values.check_jit,
    "dynamic": _values.check_dynamic,
    "cpu": _values.check_against_cpu,
    "gradient": _gradients.check_gradient,
}


@dataclass(frozen=True)
class Sample:
    """The arguments of `check_op`, for a `mindspore_extension_test` to run."""

    function: Callable[..., Any]
    args: Sequence[Any]
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    reference: Callable[..., Any] | None = None
    constants: Collection[str] = ()
    skip: Collection[str] = ()
    tolerance: float | None = None

    def check(self) -> list[str]:
        if unknown := sorted(set(self.skip) - set(_CHECKS)):
            raise ValueError(
                f"There is no check '{unknown[0]}' to skip. The checks are {', '.join(_CHECKS)}."
            )
        call = Call.of(self)
        passed = []
        for name, check in _CHECKS.items():
            if name not in self.skip:
                with call.checking(name):
                    passed += [name] if check(call) else []
        return passed


def check_op(
    function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any] | None = None, **options: Any
) -> list[str]:
    """Calls an op in every way that a model might, and raises CheckFailure at the first fault.

    Args:
        function: The op's function or primitive.
        args: Its arguments. A tensor may be given as a NumPy array. None of them is changed.
        kwargs: Its keyword arguments.
        reference: Gives the right result from the same arguments, with NumPy arrays for tensors.
        constants: The names of the floating-point tensors that are meant to have no gradient.
        skip: The names of checks to leave out.
        tolerance: The difference allowed, relative to the largest value. By default it follows the dtype.

    Returns:
        The names of the checks that applied to the op, all of which it passed.
    """
    return Sample(function, args, kwargs or {}, **options).check()
