"""mindspore_extension, with the targets that go with it."""

load(":extension.bzl", _mindspore_extension = "mindspore_extension")
load(":host_ascend.bzl", "host_ascend_python")
load(":wheel.bzl", "extension_wheel")

visibility("//...")

_SHARED = ["compatible_with", "target_compatible_with", "testonly", "visibility"]

def mindspore_extension(name, **kwargs):
    """Declares the package `name`, and `<name>.wheel` and `<name>.host_ascend`, which are built only on request.

    Args:
      name: Of the Python package.
      **kwargs: The attributes of the rule.
    """
    _mindspore_extension(name = name, **kwargs)
    shared = {key: kwargs[key] for key in _SHARED if key in kwargs}
    host_ascend_python(name = name + ".host_ascend", python = name, tags = ["manual"], **shared)
    extension_wheel(name = name + ".wheel", extension = name, tags = ["manual"], **shared)
