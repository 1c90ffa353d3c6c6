#!/usr/bin/env python3
"""Writes compile_commands.json at the root of a Bazel workspace, for hooks and generated code alike.

It generates the sources that the commands need, and compiles nothing.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

# The second is what Bazel's own C++ rules call the sources and headers that a compile needs.
_OUTPUT_GROUPS = "generated_sources,compilation_prerequisites_INTERNAL_"
_BAZEL_PATH = re.compile(r"(?P<flag>-I|-iquote|-isystem|--sysroot=|)(?P<folder>bazel-out|external)(?=/)")
# Options that only matter to a build, and that clangd warns of or refuses.
_DROPPED = re.compile(r"-MD|-fno-canonical-system-headers|-frandom-seed=.*")


class Folders(NamedTuple):
    """Commands run in the workspace: Bazel's execution root has only what the last build happened to need."""

    workspace: Path
    output_base: Path
    execution_root: Path

    def resolve(self, argument: str) -> str:
        match = _BAZEL_PATH.match(argument)
        if not match:
            return argument
        parent = self.execution_root if match["folder"] == "bazel-out" else self.output_base
        return f"{match['flag']}{parent}/{argument[match.start('folder') :]}"


def compile_commands(graph: dict[str, Any], folders: Folders) -> list[dict[str, object]]:
    """One entry for each source in `graph`, which is from `bazel aquery`. An editor reads only the first."""
    entries: dict[str, dict[str, object]] = {}
    for action in graph.get("actions", []):
        arguments = [folders.resolve(argument) for argument in _for_editors(action["arguments"])]
        if "-c" in arguments:
            file = str(folders.workspace / arguments[arguments.index("-c") + 1])
            entries.setdefault(
                file, {"directory": str(folders.workspace), "file": file, "arguments": arguments}
            )
    return [entries[file] for file in sorted(entries)]


def _for_editors(arguments: Sequence[str]) -> Iterator[str]:
    remaining = iter(arguments)
    for argument in remaining:
        if argument in ("-MF", "-o"):
            next(remaining, None)
        elif argument == "-include":
            # A precompiled header only saves time, and an editor cannot read another compiler's.
            header = next(remaining, "")
            if not header.endswith(".precompiled.h"):
                yield from (argument, header)
        elif not _DROPPED.fullmatch(argument):
            yield argument


def _write(bazel: list[str], targets: list[str], flags: list[str]) -> str:
    def run(command: str, *arguments: str) -> str:
        line = [*bazel, command, *flags, *arguments]
        return subprocess.run(line, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    patterns = " + ".join(f'"{target}"' for target in targets)
    query = f"mnemonic(CppCompile, deps({patterns}))"
    graph = json.loads(run("aquery", "--output=jsonproto", "--noinclude_artifacts", query) or "{}")
    if not graph.get("actions"):
        sys.exit(f"compile_commands: {' '.join(targets)} compiles no C++")

    # An output group is built only for the targets that are named, so name all that compile something.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as labels:
        print(*{target["label"] for target in graph["targets"]}, sep="\n", file=labels, flush=True)
        run(
            "build",
            f"--output_groups={_OUTPUT_GROUPS}",
            f"--target_pattern_file={labels.name}",
            "--remote_download_outputs=toplevel",
            "--show_result=0",
        )

    folders = Folders._make(Path(run("info", key).rstrip("\n")) for key in Folders._fields)
    entries = compile_commands(graph, folders)
    path = folders.workspace / "compile_commands.json"
    path.write_text(json.dumps(entries, indent=2) + "\n", encoding="utf-8")
    return f"{path}: {len(entries)} files"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="compile_commands",
        description=__doc__,
        epilog="Other flags go to Bazel, and are written --flag=value.",
        allow_abbrev=False,
    )
    parser.add_argument("targets", nargs="*", default=["//..."], help="target patterns (default: //...)")
    parser.add_argument(
        "--bazel", help="the command that runs Bazel (default: the workspace's bazelw, or bazel)"
    )
    options, flags = parser.parse_known_intermixed_args()

    os.chdir(os.environ.get("BUILD_WORKING_DIRECTORY", "."))  # `bazel run` starts us somewhere else.
    wrapper = Path(os.environ.get("BUILD_WORKSPACE_DIRECTORY", ".")).absolute() / "bazelw"
    bazel = shlex.split(options.bazel) if options.bazel else [str(wrapper) if wrapper.exists() else "bazel"]
    try:
        print(_write(bazel, options.targets, flags))
    except subprocess.CalledProcessError as error:  # Bazel has said why.
        sys.exit(error.returncode)
    except OSError as error:
        hint = "; name Bazel with --bazel" if error.filename == bazel[0] else ""
        sys.exit(f"compile_commands: {error.filename}: {error.strerror}{hint}")


if __name__ == "__main__":
    main()
