"""MindSpore 2.10: ops that are built out of tree, against the wheel."""

from __future__ import annotations

from opgen.mindspore.library import define_builder_flag
from opgen.mindspore.pyboost.options import define_built_in_flags
from opgen.mindspore.pyboost.release import Release
from opgen.mindspore.pyboost.target import make_target
from opgen.mindspore.releases.v2_10.checks import check_job, define_wheel_flag
from opgen.mindspore.releases.v2_10.package import complete_package, define_package_flags
from opgen.mindspore.releases.v2_10.registration import as_registered

RELEASE = Release(
    name="mindspore-2.10",
    base_headers="include/pynative/utils/pyboost",
    tensor_type="tensor::TensorPtr",
    device_key="device::DeviceType::k{}",
    reserved_names=frozenset(),
    view_suffix="BasicTypeCalc",
    views_take_plain_values=True,
    has_graph_views=True,
    has_gradient_entries=False,
    ascend_customize_takes_op=False,
    cpu_calls_kernel_function=True,
    default_module="custom_ops",
    as_registered=as_registered,
)

TARGET = make_target(
    RELEASE,
    finish=complete_package,
    check=check_job,
    define_flags=(define_built_in_flags, define_builder_flag, define_wheel_flag, define_package_flags),
)
