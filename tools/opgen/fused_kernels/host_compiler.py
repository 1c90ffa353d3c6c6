"""The C++ compiler, for the commands that run kernels as well as write them."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess

from opgen.diagnostics import UsageError

_FLAGS = ("-std=c++17", "-O2", "-fPIC", "-shared", "-pthread")


def find_compiler() -> list[str]:
    """The start of a command that makes a shared library, in any folder."""
    program, *options = shlex.split(os.environ.get("CXX", "")) or ["c++"]
    if (path := shutil.which(program)) is None:
        raise UsageError(f"there is no C++ compiler '{program}'; install one, or name one in CXX")
    return [os.path.abspath(path), *options, *_FLAGS]


def identify_compiler(command: list[str]) -> bytes:
    """What changes when the compiler does, even behind a wrapper."""
    asked = subprocess.run([*command, "--version"], capture_output=True)
    if asked.returncode:
        raise UsageError(f"the C++ compiler '{command[0]}' does not run; name another in CXX")
    with open(command[0], "rb") as program:
        return os.fsencode(shlex.join(command)) + asked.stdout + program.read()
