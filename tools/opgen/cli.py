"""The `opgen` command line."""

from __future__ import annotations

import gc
import importlib
import os
import sys
import textwrap
from collections.abc import Sequence
from typing import NoReturn, TextIO

from opgen import __version__
from opgen.command import PRIVATE, Command, Result, execute, flag_values
from opgen.diagnostics import UsageError, did_you_mean

# Each is a Command, or a function that makes one from the arguments. Only the one in use is imported.
_COMMANDS = {
    "generate": "opgen.target_commands:generate",
    "check": "opgen.target_commands:check",
    "dump": "opgen.target_commands:dump",
    "new": "opgen.mindspore.scaffold:COMMAND",
    "explain": "opgen.mindspore.explain:COMMAND",
    "docs": "opgen.mindspore.reference:COMMAND",
    "kernel-meta": "opgen.fused_kernels.command:COMMAND",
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
    if "--help" in rest or "-h" in rest:
        return Result(0, _help(name, command))
    return execute(command, rest)


def main() -> NoReturn:
    gc.disable()  # A run is short and keeps nearly all that it makes, so collecting only costs time.
    try:
        result = run(sys.argv[1:])
        _emit(sys.stderr, result.stderr)
        _emit(sys.stdout, result.stdout)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As after `opgen dump | head`. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    sys.exit(result.status)


def _emit(stream: TextIO, text: str) -> None:
    """Writes UTF-8 in any locale, and file names as the bytes that they were."""
    stream.buffer.write(text.encode("utf-8", "surrogateescape"))
    stream.flush()


def _load(name: str, arguments: Sequence[str]) -> Command:
    if name not in _COMMANDS:
        raise UsageError(f"unknown command '{name}'{did_you_mean(name, _COMMANDS) or '; see opgen --help'}")
    module, _, attribute = _COMMANDS[name].partition(":")
    found = getattr(importlib.import_module(module), attribute)
    command: Command = found if isinstance(found, Command) else found(arguments)
    return command


def _overview() -> str:
    commands = "".join(f"  {name:<12} {_load(name, []).summary}\n" for name in _COMMANDS)
    return (
        f"usage: opgen COMMAND [FLAG...] [PATH...]\n\nTurns operator YAML into C++.\n\ncommands:\n{commands}\n"
        "A PATH is a file, or a folder to search. See `opgen COMMAND --help` for a command's flags.\n"
        "Exit status: 0, 1 for bad input, 2 for bad usage.\n"
    )


def _help(name: str, command: Command) -> str:
    values = flag_values(command)
    lines = [f"usage: opgen {name} {command.usage}", "", command.summary, "", "flags:"]
    for flag in (values[flag_name] for flag_name in sorted(values)):
        if flag.help != PRIVATE:
            text = flag.help.partition(";\n")[0]  # absl appends its own advice to repeatable flags.
            default = f" Default: {flag.default_as_str}." if flag.default else ""
            lines += [f"  --{flag.name}", textwrap.indent(textwrap.fill(text + default, 92), " " * 6)]
    return "\n".join(lines) + "\n"
