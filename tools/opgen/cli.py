"""The `opgen` command line."""

from __future__ import annotations

import gc
import importlib
import os
import sys
import textwrap
from collections.abc import Sequence
from typing import Any, NoReturn, TextIO

from absl import flags

from opgen import __version__
from opgen.command import DIAGNOSTIC_FLAGS, Command, Result, execute, flag_values, public_flags
from opgen.diagnostics import WARNING_KINDS, UsageError, did_you_mean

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

# absl has no place for what --help calls a flag's value.
_VALUE_NAMES = {
    **dict.fromkeys(("aclnn_config", "desc", "header", "include", "meta", "native_functions"), "FILE"),
    **dict.fromkeys(("op_table", "ops_file", "template"), "FILE"),
    **dict.fromkeys(("backends", "dtypes", "only", "ops"), "NAME,..."),
    **dict.fromkeys(("module", "register_function"), "NAME"),
    "allow": "KIND[:GLOB]",
    "out": "DIR",
    "shards": "N",
    "target": "T",
    "title": "TEXT",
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
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Or Python would complain again when it flushes.
        if isinstance(error, BrokenPipeError):  # As after `opgen dump | head`.
            sys.exit(141)
        sys.exit(f"opgen: error: cannot print: {error.strerror}")
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        _emit(sys.stderr, f"opgen: internal error: {error!r}; please report it, with PYTHONDEVMODE=1 set\n")
        sys.exit(70)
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
        "usage: opgen COMMAND [FLAG...] [PATH...]\n       opgen --version\n\n"
        f"Turns operator YAML into C++.\n\ncommands:\n{commands}\n"
        "A PATH is a file, or a folder to search. See `opgen COMMAND --help` for a command's flags.\n"
        "Exit status: 0, 1 for bad input, 2 for bad usage.\n"
    )


def _help(name: str, command: Command) -> str:
    public = public_flags(flag_values(command))
    own = [flag for flag in public if flag.name not in DIAGNOSTIC_FLAGS]
    common = [flag for flag in public if flag.name in DIAGNOSTIC_FLAGS]
    sections = [f"usage: opgen {name} {command.usage}\n", f"{command.summary}\n"]
    for title, members in (("flags", own), ("diagnostics", common)):
        if members:
            sections.append(f"{title}:\n{''.join(map(_describe, members))}")
    sections.append(_fill(f"The kinds of warning are {', '.join(WARNING_KINDS)}.", indent=0))
    return "\n".join(sections)


def _describe(flag: flags.Flag[Any]) -> str:
    text = flag.help.partition(";\n")[0]  # absl appends its own advice to repeatable flags.
    value = "" if flag.boolean else f"={_VALUE_NAMES.get(flag.name, 'VALUE')}"
    if isinstance(flag, flags.EnumFlag):  # And it puts the choices first.
        choices, _, text = text.partition(": ")
        value = f"={choices.strip('<>')}"
    default = ",".join(flag.default) if isinstance(flag.default, list) else flag.default
    return f"  --{flag.name}{value}\n" + _fill(f"{text} Default: {default}." if default else text, indent=6)


def _fill(text: str, indent: int) -> str:
    return textwrap.indent(textwrap.fill(text, 80 - indent, break_on_hyphens=False), " " * indent) + "\n"
