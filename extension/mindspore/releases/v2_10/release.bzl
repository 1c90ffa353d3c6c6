"""What a build needs to know of MindSpore 2.10's wheel. The other files of this folder hold the rest of what it differs in."""

visibility("//...")

RELEASE = struct(
    version = "2.10.0",
    pythons = ["3.10", "3.11", "3.12"],
    wheels = Label(":wheels.txt"),
    wheel_index = Label("//tools/opgen:mindspore/releases/v2_10/wheel_index.py"),
    # It is built for NumPy 1, and does not say so.
    requires = ["numpy<2"],
    libraries = ["mindspore/lib/libmindspore_%s.so" % name for name in [
        "backend_common",
        "common",
        "core",
        "hardware_abstract",
        "memory_pool",
        "ops",
        "ops_host",
        "profiler",
        "pyboost",
        "pynative",
        "pynative_utils",
        "runtime_pipeline",
        "runtime_utils",
    ]],
    # These load only where CANN is installed.
    ascend_libraries = [
        "mindspore/lib/plugin/libmindspore_ops_ascend.so",
        "mindspore/lib/plugin/ascend/libmindspore_ascend_res_manager.so",
    ],
    # The wheel was built with these, and its classes have another layout without them.
    defines = [
        "_GLIBCXX_USE_CXX11_ABI=0",
        "ENABLE_FAST_HASH_TABLE=1",
    ],
    includes = [
        "mindspore",
        "mindspore/include",
        "mindspore/include/third_party",
        "mindspore/include/third_party/robin_hood_hashing",
    ] + ["mindspore/include/mindspore/" + folder for folder in [
        "core/include",
        "core/mindrt",
        "core/mindrt/include",
        "ops",
        "ops/include",
        "ccsrc",
        "ccsrc/include",
        "ccsrc/minddata/mindrecord/include",  # cpu_kernel.h takes common/log_adapter.h from here.
        "include",
    ]],
    # What is worth precompiling for each backend's classes.
    heavy_headers = {
        "ascend": ["opgen/internal/op_class.h", "kernel/ascend/aclnn/pyboost_impl/aclnn_utils.h"],
        "cpu": ["opgen/internal/op_class.h"],
        "gpu": ["opgen/internal/op_class.h"],
    },
    generator = "mindspore-2.10",
    headers = Label(":headers"),
    internals = Label(":internals.py"),
)
