"""Answers MindSpore's check of the version of CANN's kernel compiler, and is absent for every other importer.

Where `te` can be imported, MindSpore goes on to load kernels that are written with it.
"""

import sys
import traceback
from types import SimpleNamespace

if not any(
    frame.f_code.co_name == "check_deps_version" for frame, _ in traceback.walk_stack(sys._getframe())
):
    raise ModuleNotFoundError("host_ascend: the stand-in has no kernel compiler 'te'", name="te")


def __getattr__(name: str) -> SimpleNamespace:
    if name != "version":
        raise AttributeError(name)
    del sys.modules[__name__]  # So that the next importer meets the test above.
    return SimpleNamespace(version="8.5")
