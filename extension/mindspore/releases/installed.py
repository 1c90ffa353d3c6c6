"""Prints, as JSON, what a build needs to know of the MindSpore that this interpreter would import.

Bazel and CMake run it with that interpreter, so it imports only the standard library.
"""

import importlib.util
import json
import re
import sys
from pathlib import Path

_HERE = Path(__file__).parent
_LIBRARIES = """backend_common common core hardware_abstract memory_pool ops ops_host profiler pyboost
    pynative pynative_utils runtime_pipeline runtime_utils"""
# cpu_kernel.h takes common/log_adapter.h from MindRecord's folder.
_OWN_INCLUDES = """core/include core/mindrt core/mindrt/include ops ops/include ccsrc ccsrc/include
    ccsrc/minddata/mindrecord/include include"""

# The paths are below the folder that has the package `mindspore`.
_FACTS = {
    "libraries": [f"mindspore/lib/libmindspore_{name}.so" for name in _LIBRARIES.split()],
    # These load only where CANN is installed.
    "ascend_libraries": [
        "mindspore/lib/plugin/libmindspore_ops_ascend.so",
        "mindspore/lib/plugin/ascend/libmindspore_ascend_res_manager.so",
    ],
    # The wheel was built with these, and its classes have another layout without them.
    "defines": ["_GLIBCXX_USE_CXX11_ABI=0", "ENABLE_FAST_HASH_TABLE=1"],
    "includes": [
        "mindspore",
        "mindspore/include",
        "mindspore/include/third_party",
        "mindspore/include/third_party/robin_hood_hashing",
        *(f"mindspore/include/mindspore/{folder}" for folder in _OWN_INCLUDES.split()),
    ],
}


def _supported() -> list[str]:
    """Oldest first."""
    numbers = sorted([*map(int, folder.name[1:].split("_"))] for folder in _HERE.glob("v*_*"))
    return [f"{major}.{minor}" for major, minor in numbers]


def describe() -> dict[str, object]:
    supported = _supported()
    choices = f"{', '.join(supported[:-1])} or {supported[-1]}"
    spec = importlib.util.find_spec("mindspore")
    if spec is None or spec.origin is None:
        sys.exit(f"{sys.executable} has no MindSpore. Install release {choices} there, and 'numpy<2'.")
    root = Path(spec.origin).parent
    version = re.findall(r"\d+\.\d+[\w.]*", (root / "version.py").read_text(encoding="utf-8"))[-1]
    release = ".".join(version.split(".")[:2])
    if release not in supported:
        sys.exit(f"{root} is MindSpore {version}, but extensions need {choices}.")
    folders = ["v" + later.replace(".", "_") for later in supported[supported.index(release) :]]
    return {"site": str(root.parent), "version": version, "folders": folders, **_FACTS}


if __name__ == "__main__":
    print(json.dumps(describe()))
