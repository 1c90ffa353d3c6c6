"""All that differs between MindSpore releases, but for their templates."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from opgen.mindspore.aclnn_calls import Entry
from opgen.mindspore.model import Op
from opgen.mindspore.pyboost.layout import LAYOUTS, Layout


@dataclass(frozen=True)
class Release:
    name: str
    base_headers: str  # The folder of op_runner.h.
    tensor_type: str
    device_key: str  # How C++ names a device, with {} for `CPU` and so on.
    reserved_names: frozenset[str]  # The locals of its own templates and macros.
    view_suffix: str
    views_take_plain_values: bool
    has_graph_views: bool
    has_gradient_entries: bool
    ascend_customize_takes_op: bool  # And fills its outputs. Else it returns the result.
    cpu_calls_kernel_function: bool  # Else it launches what is registered under the class's name.
    default_module: str | None  # With one, every op is written against opgen/kernel.h.
    as_registered: Callable[[Op], Op]  # Applies the names and handlers that the release adds.

    @property
    def layout(self) -> Layout:
        return LAYOUTS[self.name]


class Options(NamedTuple):
    """What the user says of a set of ops, beyond their YAML."""

    aclnn: Mapping[str, Entry]
    module: str | None = None  # The C++ namespace of the infer and kernel functions.
    prefix: str = ""  # Of the classes, to keep them apart from built-in ones.
    replaces: frozenset[str] = frozenset()  # The ops that take a built-in one's place.

    def prefixed(self, op: Op) -> Op:
        is_renamed = self.prefix and op.dispatch and op.name not in self.replaces
        return replace(op, class_name=self.prefix + op.class_name) if is_renamed else op
