"""Checks generated C++ against the embedded runtime's headers, without Bazel."""

import os
import re
import subprocess

from harness.paths import ROOT


def compiler(out, *arguments, text):
    """Runs the C++ compiler on `text`, for the output of `opgen generate --hook_headers --out=<out>`."""
    folders = (out / "mindspore/ops", ROOT / "runtime/include", ROOT / "kernel/include", out / "hooks")
    includes = [f"-I{folder}" for folder in folders]
    command = [os.environ.get("CXX", "c++"), "-std=gnu++17", *includes, *arguments, "-xc++", "-"]
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[:6000]
    return result.stdout


def including(paths):
    return "".join(f'#include "{path}"\n' for path in sorted(paths))


def without_attributes(header):
    """A generated header's declarations as their author would write them."""
    return re.sub(r'OPGEN_HOOK |OPS_API |__attribute__\(\(visibility\("\w+"\)\)\) ', "", header)
