"""The commands that every target has: generate, check and dump."""

from __future__ import annotations

from collections.abc import Sequence

from absl import flags

from opgen import targets
from opgen.command import Command, Run, define_template_flags
from opgen.diagnostics import UsageError
from opgen.output_folder import sync_folder


def generate(arguments: Sequence[str]) -> Command:
    target = _chosen_target(arguments)

    def run(run: Run) -> None:
        folder = run.required("out")
        files = target.generate(_with_paths(run))
        run.diagnostics.stop_on_errors()
        summary = sync_folder(
            run.sources.base / folder, run.flags.target, target.module(run), files, run.diagnostics
        )
        run.print("\n".join(sorted(files)) if run.flags.list_files else f"{folder}: {summary}")

    definers = (_define_target, _define_out, define_template_flags, *target.define_flags)
    return Command(
        "Writes the generated code into a folder.", "[--target=T] --out=DIR PATH...", run, definers
    )


def check(arguments: Sequence[str]) -> Command:
    target = _chosen_target(arguments)

    def run(run: Run) -> None:
        target.check(_with_paths(run))

    definers = (_define_target, *target.define_flags)
    return Command("Reports errors and warnings.", "[--target=T] [--strict] PATH...", run, definers)


def dump(arguments: Sequence[str]) -> Command:
    target = _chosen_target(arguments)

    def run(run: Run) -> None:
        run.print_json(target.dump(_with_paths(run)))

    definers = (_define_target, *target.define_flags)
    return Command("Prints what was read, as JSON.", "[--target=T] PATH...", run, definers)


def _chosen_target(arguments: Sequence[str]) -> targets.Target:
    """Looks ahead for --target, because it decides which other flags exist."""
    name = targets.DEFAULT
    for argument, following in zip(arguments, [*arguments[1:], name], strict=False):
        flag, equals, value = argument.partition("=")
        if flag in ("--target", "-target"):
            name = value if equals else following
    return targets.load(name)


def _with_paths(run: Run) -> Run:
    if not run.paths:
        raise UsageError("name at least one file or folder to read")
    return run


def _define_target(values: flags.FlagValues) -> None:
    text = f"One of {', '.join(targets.MODULES)}. Each adds flags of its own."
    flags.DEFINE_string("target", targets.DEFAULT, text, values)


def _define_out(values: flags.FlagValues) -> None:
    flags.DEFINE_string("out", None, "The folder to write into.", values)
    text = "Prints every generated file's path within the folder, in place of the summary."
    flags.DEFINE_bool("list_files", False, text, values)
