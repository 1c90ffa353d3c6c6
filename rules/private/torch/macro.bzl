"""torch_extension, with the targets that go with it, and its test."""

load("//rules/private/extension:host_ascend.bzl", "host_ascend_python")
load("//rules/private/extension:test.bzl", "mindspore_extension_test")
load(":extension.bzl", _torch_extension = "torch_extension")
load(":wheel.bzl", "torch_wheel")

visibility("//...")

_SHARED = ["compatible_with", "target_compatible_with", "testonly", "visibility"]

def torch_extension(name, **kwargs):
    """Declares the package `name`, and `<name>.wheel` and `<name>.host_ascend`, which are built only on request.

    Args:
      name: Of the Python package.
      **kwargs: The attributes of the rule.
    """
    _torch_extension(name = name, **kwargs)
    shared = {key: kwargs[key] for key in _SHARED if key in kwargs}
    host_ascend_python(
        name = name + ".host_ascend",
        alias = Label("//host_ascend/torch_npu:libalias.so"),
        python = name,
        stand_in = Label("//host_ascend/torch_npu:libopgen_host_ascend.so"),
        tags = ["manual"],
        **shared
    )
    machine = select({Label("@platforms//cpu:" + cpu): cpu for cpu in ["aarch64", "x86_64"]})
    torch_wheel(name = name + ".wheel", extension = name, machine = machine, tags = ["manual"], **shared)

def torch_extension_test(name, **kwargs):
    """Runs `unittest` cases and the [checker](../package/checking-ops.md) in the Python of a `torch_extension`.

    Args:
      name: Of the test.
      **kwargs: The attributes of `mindspore_extension_test`.
    """
    mindspore_extension_test(name = name, **kwargs)
