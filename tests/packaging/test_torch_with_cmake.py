"""opgen_add_extension for PyTorch, from the installed wheel and outside the checkout."""

import pytest

from harness.manual import files_in
from harness.pytorch import torch_python

pytestmark = pytest.mark.full

LISTS = """\
cmake_minimum_required(VERSION 3.21)
project(my_ops CXX)
find_package(opgen CONFIG REQUIRED)
opgen_add_extension(my_ops FRAMEWORK torch YAML leaky_square_op.yaml SOURCES leaky_square.cc
                    BACKWARD backward.py ON_IMPORT hello.py CLASSES ascend)
"""
BACKWARD = (
    "def leaky_square_backward(x, slope, out, dout):\n    return dout * (2 * x).where(x > 0, slope), None\n"
)
SCRIPT = """
import my_ops.testing, torch
x = torch.tensor([-2.0, 3.0], requires_grad=True)
y = my_ops.leaky_square(x, 0.5)
print(y.tolist(), torch.autograd.grad(y.sum(), x)[0].tolist())
"""


def test_the_tutorials_op_gives_a_gradient(installed):
    project = installed.folder / "for_torch"
    project.mkdir()
    own = {"CMakeLists.txt": LISTS, "backward.py": BACKWARD, "hello.py": "print('imported')"}
    for name, text in (files_in("docs/package/tutorial-extension.md") | own).items():
        (project / name).write_text(text)
    installed("cmake", "-S", project, "-B", project / "build", "-GNinja")
    installed("cmake", "--build", project / "build")
    environment = f"PYTHONPATH={project}/build/python", "TORCH_DEVICE_BACKEND_AUTOLOAD=0"
    printed = installed("env", *environment, torch_python(), "-c", SCRIPT).stdout
    assert printed == "imported\n[-1.0, 9.0] [0.5, 6.0]\n"
