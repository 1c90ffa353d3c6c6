"""The flags behind `Options`."""

from __future__ import annotations

import keyword
from collections.abc import Mapping, Sequence
from typing import Any

from absl import flags

from opgen.command import Run
from opgen.diagnostics import UsageError
from opgen.mindspore.aclnn_calls import Entry
from opgen.mindspore.cpp_names import is_taken_namespace
from opgen.mindspore.pyboost.release import Options


def define_module_flag(values: flags.FlagValues, default: str | None = None) -> None:
    text = "The C++ namespace, and any Python package, of ops that are written against opgen/kernel.h."
    flags.DEFINE_string("module", default, text, values)


def define_prefix_flag(values: flags.FlagValues) -> None:
    text = "Starts the name of each class, to keep it apart from MindSpore's own."
    flags.DEFINE_string("prefix", "", text, values)


def define_built_in_flags(values: flags.FlagValues) -> None:
    define_prefix_flag(values)
    text = "The ops that take the place of MindSpore's own, separated by commas."
    flags.DEFINE_list("replaces", [], text, values)


def options_of(run: Run, aclnn: Mapping[str, Sequence[Any]]) -> Options:
    """An entry of `aclnn` may be as JSON gives it back."""
    module, prefix, replaces = (
        run.flags[name].value if name in run.flags else None for name in Options._fields[1:]
    )
    if module is not None and not can_name_module(module):
        raise UsageError(f"'{module}' cannot name both a Python package and a C++ namespace; choose another")
    if prefix and not (prefix.isascii() and prefix.isalnum() and prefix[0].isupper()):
        raise UsageError(f"the prefix '{prefix}' must be letters and digits, and start with a capital")
    return Options(
        {name: Entry(*entry) for name, entry in aclnn.items()},
        module,
        prefix or "",
        frozenset(replaces or ()),
    )


def can_name_module(name: str) -> bool:
    is_reserved = keyword.iskeyword(name) or is_taken_namespace(name) or name == "opgen"
    return name.isascii() and name.isidentifier() and not is_reserved
