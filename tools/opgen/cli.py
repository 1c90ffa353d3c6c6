"""The `opgen` command line."""

from __future__ import annotations

import contextlib
import gc
import importlib
import sys
import textwrap
from collections.abc import Sequence
from typing import NoReturn

from absl import flags

from opgen import __version__
from opgen.command import DIAGNOSTIC_FLAGS, Command, Result, execute, flag_values, public_flags
from opgen.diagnostics import WARNING_KINDS, UsageError, did_you_mean

# Each is a Command, or a function that makes one from the arguments. Only the one in use is imported.
_COMMANDS = {
    "generate": "opgen.target_commands:generate",
    "check": "opgen.target_commands:check",
    "dump": "opgen.target_commands:dump",
    "new": "opgen.mindspore.commands.new:COMMAND",
    "explain": "opgen.mindspore.commands.explain:COMMAND",
    "docs": "opgen.mindspore.commands.docs:COMMAND",
    "kernel-meta": "opgen.fused_kernels.command:COMMAND",
    "fuse": "opgen.fused_kernels.fuse:COMMAND",
    "tune": "opgen.fused_kernels.tune:COMMAND",
    "merge-wheels": "opgen.mindspore.commands.merge_wheels:COMMAND",
    "cmake-dir": "opgen.cmake_dir:COMMAND",
}


def run(arguments: Sequence[str]) -> Result:
    """Does what the command line asks, and gives what to print."""
    if not arguments:
        return Result(2, stderr=_overview())
    name, *rest = arguments
    if name in ("--version", "version"):
        return Result(0, f"opgen {__version__}\n")
    if name in ("--help", "-h", "help"):
        return run([*rest, "--help"]) if rest and rest[0] in _COMMANDS else Result(0, _overview())
    try:
        command = _load(name, rest)
    except UsageError as error:
        return Result(2, stderr=f"opgen: error: {error}\n")
    own = rest[: rest.index("--")] if "--" in rest else rest
    if "--help" in own or "-h" in own:
        return Result(0, _help(name, command))
    return execute(command, rest)


def main() -> NoReturn:
    gc.disable()  # A run is short and keeps nearly all that it makes, so collecting only costs time.
    try:
        result = run(sys.argv[1:])
        _complain(result.stderr)
        _emit(1, result.stdout)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As after `opgen dump | head`.
        sys.exit(141)
    except OSError as error:
        _complain(f"opgen: error: cannot print: {error.strerror}\n")
        sys.exit(1)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        _complain(f"opgen: internal error: {error!r}; please report it, with PYTHONDEVMODE=1 set\n")
        sys.exit(70)
    gc.freeze()  # Or Python would collect once more as it ends.
    sys.exit(result.status)


def _emit(descriptor: int, text: str) -> None:
    """Writes UTF-8 in any locale, and file names as the bytes that they were."""
    if text:
        with open(descriptor, "w", encoding="utf-8", errors="surrogateescape", closefd=False) as stream:
            stream.write(text)


def _complain(text: str) -> None:
    with contextlib.suppress(OSError):  # Without a standard error, the exit status is all that is left.
        _emit(2, text)


def _load(name: str, arguments: Sequence[str]) -> Command:
    if name not in _COMMANDS:
        raise UsageError(f"unknown command '{name}'{did_you_mean(name, _COMMANDS) or '; see opgen --help'}")
    module, _, attribute = _COMMANDS[name].partition(":")
    found = getattr(importlib.import_module(module), attribute)
    command: Command = found if isinstance(found, Command) else found(arguments)
    return command


def _overview() -> str:
    commands = "".join(f"  {name:<13} {_load(name, []).summary}\n" for name in _COMMANDS)
    return (
        "usage: opgen COMMAND [FLAG...] [PATH...]\n       opgen --version\n\n"
        f"Turns operator YAML into C++.\n\ncommands:\n{commands}\n"
        "A PATH is a file, or a folder to search. See `opgen COMMAND --help` for a command's flags.\n"
        "Exit status: 0, 1 for bad input, 2 for bad usage.\n"
    )


def _help(name: str, command: Command) -> str:
    shown = flags.FlagValues()  # type: ignore[no-untyped-call]
    for flag in public_flags(flag_values(command)):
        shown[flag.name] = flag
        shown.register_flag_by_module("diagnostics" if flag.name in DIAGNOSTIC_FLAGS else "flags", flag)
    sections = "".join(f"{shown.module_help(title)}\n" for title in ("flags", "diagnostics"))
    kinds = textwrap.fill(f"The kinds of warning are {', '.join(WARNING_KINDS)}.", 80, break_on_hyphens=False)
    return f"usage: opgen {name} {command.usage}\n\n{command.summary}\n{sections}\n{kinds}\n"
