"""The op files and kernels of //ops, which the embedded runtime runs, run in MindSpore too."""

import pytest

pytestmark = pytest.mark.full

# MindSpore's tracer fails on a frame without source, such as that of a frozen module.
UNITTEST = ("-B", "-X", "frozen_modules=off", "-m", "unittest", "discover", "tests/mindspore_2_10/catalog")


@pytest.mark.parametrize(
    ("python", "checks"), [("catalog.host_ascend", "on_ascend.py"), ("catalog", "on_cpu.py")]
)
def test_every_op_agrees_with_numpy(checkout, python, checks):
    target = f"//ops/mindspore_2_10:{python}"
    result = checkout.run(
        "run", "--experimental_convenience_symlinks=ignore", target, "--", *UNITTEST, checks
    )
    assert "Ran 0 tests" not in result.stderr
    assert "\nOK\n" in result.stderr
