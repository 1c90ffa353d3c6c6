"""MindSpore 2.4: PyBoost for a source tree, or for the embedded runtime."""

from __future__ import annotations

from opgen.mindspore.pyboost.release import Release
from opgen.mindspore.pyboost.target import make_target
from opgen.mindspore.releases.v2_4.tree import complete_tree, define_tree_flags

RELEASE = Release(
    name="mindspore-2.4",
    base_headers="kernel/common/pyboost",
    tensor_type="BaseTensorPtr",
    device_key='"{}"',
    reserved_names=frozenset(
        """
        output storage_infos prim args converter run_info task stream same_dtype inputs values info handle
        comm_handle profiler result device_target
        """.split()  # noqa: SIM905
    ),
    view_suffix="Calc",
    views_take_plain_values=False,
    has_graph_views=False,
    has_gradient_entries=True,
    ascend_customize_takes_op=True,
    cpu_calls_kernel_function=False,
    default_module=None,
    as_registered=lambda op: op,
)

TARGET = make_target(RELEASE, finish=complete_tree, define_flags=(define_tree_flags,))
