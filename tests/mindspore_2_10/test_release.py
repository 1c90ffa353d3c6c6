"""What the release's folder says of the wheel is so. Its headers are checked by compiling them."""

import re
import subprocess

import pytest

from harness.paths import ROOT

pytestmark = pytest.mark.full

RELEASES = ROOT / "extension/mindspore/releases"
RUNTIME = (RELEASES / "v2_10/include/opgen/release/runtime.h").read_text()

CHECK = """
import ctypes, os, pathlib, runpy, sys
import mindspore as ms
from mindspore.ops import auto_generate, operations

internals, plugin, symbol, *ops = sys.argv[1:]
names = runpy.run_path(internals)
assert all(name in names for name in names["__all__"])
assert names["is_leaf"](ms.Tensor(1.0)) is True
assert list(pathlib.Path(ms.__file__).parent.rglob(names["ASCEND_PLUGIN"]))
ms.ops.abs(ms.Tensor([1.0])).asnumpy()
assert hasattr(ctypes.CDLL(plugin, os.RTLD_NOLOAD), symbol)
print([name for name in ops if not hasattr(auto_generate, name) and not hasattr(operations, name)])
"""


def strings(name):
    return re.findall(r'"([^"]+)"', re.search(rf"{name}\[\] = (.*?);", RUNTIME, re.S)[1])


def test_private_names_symbols_and_ops_exist(mindspore_python):
    facts = [*strings("kCpuPlugin"), *strings("kThreadPoolSymbol"), *strings("kViewOps"), "NoSuchOp"]
    command = [mindspore_python, "-c", CHECK, RELEASES / "internals.py", *facts]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == "['NoSuchOp']\n", result.stderr
