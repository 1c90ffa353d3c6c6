"""What a command is, and the one function that runs it for both the command line and the Bazel worker."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absl import flags

from opgen import remedies
from opgen.diagnostics import Diagnostics, Failed, Location, Source, UsageError, did_you_mean, quoted
from opgen.output import write_action_outputs, write_files
from opgen.sources import Sources

if TYPE_CHECKING:
    from opgen.rendering import Renderer

Writer = Callable[[Mapping[str, bytes]], None]

COMMAND_LINE = Location(Source("<command line>"))  # Where a diagnostic about a flag points.


@dataclass
class Run:
    """One invocation. It owns all the state, so nothing outlives a worker's request."""

    flags: Any  # A flags.FlagValues, whose attributes are the parsed values.
    paths: list[str]
    diagnostics: Diagnostics
    sources: Sources
    writer: Writer
    printed: list[str] = field(default_factory=list)
    missing_attributes: list[str] = field(default_factory=list)  # Of a Bazel target, as text to paste.

    def print(self, text: str) -> None:
        self.printed.append(text if text.endswith("\n") else text + "\n")

    def print_json(self, value: object) -> None:
        self.print(json.dumps(value, indent=2))

    def renderer(self, *folders: str) -> Renderer:
        """For commands that have `define_template_flags`."""
        from opgen.rendering import Renderer  # Jinja is half of the start-up time, and checking needs none.

        return Renderer(self.sources, folders, self.flags.template, self.flags.built_in_template)

    def write(self, files: dict[str, str]) -> None:
        """Writes a few files by path, unless there were errors."""
        self.diagnostics.stop_on_errors()
        self.writer({self.sources.whole_path(path): text.encode() for path, text in files.items()})

    def required(self, flag: str) -> Any:
        value = self.flags[flag].value
        if not value:
            raise UsageError(f"--{flag} is required")
        return value


FlagDefiner = Callable[[flags.FlagValues], None]


@dataclass(frozen=True)
class Command:
    """`usage` follows the command's name in --help. `define_flags` adds flags beyond the common ones."""

    summary: str
    usage: str
    run: Callable[[Run], None]
    define_flags: Sequence[FlagDefiner] = ()


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str = ""
    stderr: str = ""


def define_template_flags(values: flags.FlagValues) -> None:
    text = "Replaces the template of the same base name with this file"
    flags.DEFINE_multi_string("template", [], text, values, module_name=__name__)
    flags.DEFINE_multi_string("built_in_template", [], PRIVATE, values, module_name=__name__)


PRIVATE = "Private to the Bazel rules."  # The help text that keeps a flag out of --help.
DIAGNOSTIC_FLAGS = ("allow", "strict", "format")  # Every command has these.


def flag_values(command: Command) -> flags.FlagValues:
    """At their defaults. A worker defines them once, as that takes longer than reading an op."""
    values = _defined_flags(tuple(command.define_flags))
    for name in values:
        values[name].unparse()
    return values


@functools.lru_cache(maxsize=32)
def _defined_flags(definers: Sequence[FlagDefiner]) -> flags.FlagValues:
    values = flags.FlagValues()  # type: ignore[no-untyped-call]
    text = "Waives a KIND of error or warning, or with KIND:GLOB only in some files"
    flags.DEFINE_multi_string("allow", [], text, values, module_name=__name__)
    flags.DEFINE_bool("strict", False, "Makes every warning an error.", values, module_name=__name__)
    flags.DEFINE_enum(
        "format", "text", ["text", "json"], "How to print diagnostics.", values, module_name=__name__
    )
    for define in definers:
        define(values)
    for name in list(values):
        if isinstance((flag := values[name]).parser, flags.ListParser):
            delattr(values, name)
            values[name] = _GrowingList(flag.parser, flag.serializer, name, flag.default, flag.help)
    return values


class _GrowingList(flags.Flag[list[str]]):
    """`--ops=a --ops=b` means `--ops=a,b`, where absl would keep only the last."""

    def parse(self, argument: str | list[str]) -> None:
        earlier = self.value if self.present else None
        super().parse(argument)
        self.value = [*(earlier or ()), *filter(None, self.value or ())]


def public_flags(values: flags.FlagValues) -> list[flags.Flag[Any]]:
    return [values[name] for name in values if not values[name].help.startswith(PRIVATE)]


def execute(
    command: Command, arguments: Sequence[str], base: Path = Path(), *, is_action: bool = False
) -> Result:
    """Runs `command` on files relative to `base`, perhaps for Bazel. Bad input and usage become a Result."""
    try:
        values = flag_values(command)
        paths = _parse(values, arguments)
        diagnostics = Diagnostics(values.strict, values.allow)
        _warn_of_ignored_flags(values, diagnostics)
        sources = Sources(diagnostics, base)
        writer = write_action_outputs if is_action else functools.partial(write_files, inputs=sources.opened)
        run = Run(values, paths, diagnostics, sources, writer)
        try:
            with diagnostics.recover():
                command.run(run)
        except Failed:
            pass
        except OSError as error:
            diagnostics.error(Location(Source(str(error.filename or "."))), error.strerror or str(error))
    except UsageError as error:
        return Result(2, stderr=f"opgen: error: {error}\n")
    if values.format == "json":
        report = json.dumps([diagnostic.to_json() for diagnostic in diagnostics], indent=2) + "\n"
    else:
        report = "".join(f"{diagnostic}\n" for diagnostic in diagnostics)
        waivers = remedies.waivers(diagnostics, sources.opened) if diagnostics.has_failed else []
        if is_action:
            report += remedies.as_attributes(waivers, values.allow, run.missing_attributes)
        else:
            report += remedies.as_flags(waivers)
    return Result(1, stderr=report) if diagnostics.has_failed else Result(0, "".join(run.printed), report)


def _warn_of_ignored_flags(values: flags.FlagValues, diagnostics: Diagnostics) -> None:
    for flag in public_flags(values):
        if flag.default is None and isinstance(flag.value, str):  # It names a file, or the like.
            if not flag.value:
                diagnostics.warn("ignored-flag", COMMAND_LINE, f"--{flag.name} is empty, so it has no effect")
            elif flag.present > 1:
                message = f"--{flag.name} takes one value, so only {quoted(flag.value)} counts"
                diagnostics.warn("ignored-flag", COMMAND_LINE, message, is_slip=False)


def _parse(values: flags.FlagValues, arguments: Sequence[str]) -> list[str]:
    try:
        return list(values(["opgen", *arguments])[1:])
    except flags.UnrecognizedFlagError as error:
        known = [f"--{flag.name}" for flag in public_flags(values)]
        raise UsageError(
            f"unknown flag --{error.flagname}{did_you_mean(f'--{error.flagname}', known)}"
        ) from None
    except flags.Error as error:
        raise UsageError(str(error)) from None
