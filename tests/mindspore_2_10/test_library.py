"""pyboost_cc_library with the wheel as its runtime, and a library's hooks and templates in an extension."""

import pytest

pytestmark = pytest.mark.full

SCRIPT = """
import pathlib, mindspore, outer
mindspore.set_device("CPU")
print(outer.ninefold(mindspore.Tensor([1.0, 2.0])).tolist())
print(pathlib.Path(outer.__file__).with_suffix(".pyi").read_text())
"""


def test_an_extension_calls_a_librarys_class(checkout):
    result = checkout.run("run", "//tests/mindspore_2_10/library:outer", "--", "-c", SCRIPT)
    assert result.stdout.strip().splitlines()[-2:] == ["[9.0, 18.0]", "# Stubs from the op_library."]
