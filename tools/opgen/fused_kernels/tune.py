"""`opgen tune`: times other schedules of each kernel, a choice at a time, and records clear winners."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from opgen.command import Command, Run, define_template_flags
from opgen.diagnostics import InputError, Location, Source, UsageError
from opgen.fused_kernels.compiler.choices import ALTERNATIVES, Choices
from opgen.fused_kernels.compiler.emit import Emitter
from opgen.fused_kernels.compiler.graph import Kernel
from opgen.fused_kernels.compiler.passes import schedule
from opgen.fused_kernels.host_compiler import find_compiler
from opgen.fused_kernels.target import read_kernels
from opgen.fused_kernels.trial import Trial
from opgen.fused_kernels.tuning_file import changes, define_tuning_flag, read_tuning, tuning_text
from opgen.output import replace_files, write_tree

# Of two equal schedules, chance lets one win so many rounds once in 2,000 contests.
_ROUNDS, _MOST_LOSSES = 25, 4
_LEAST_GAIN = 1.05


def _run(run: Run) -> None:
    path = run.sources.whole_path(run.required("tuning"))
    if not run.paths:
        raise UsageError("name at least one file or folder to read")
    entries = read_tuning(run) if os.path.exists(path) else {}
    kernels, emitter, compiler = read_kernels(run), Emitter(run), find_compiler()
    replace_files(
        {path: tuning_text(entries).encode()}
    )  # A folder that cannot take it fails before the work.
    with tempfile.TemporaryDirectory() as scratch:
        write_tree(f"{scratch}/", {name: text.encode() for name, text in emitter.support().items()})
        for origin, kernel in kernels.items():
            try:
                best, gain = _Search(kernel, origin, emitter, compiler, Path(scratch)).run()
            except MemoryError:
                raise InputError(
                    Location(Source(origin)), "this kernel needs more memory than there is"
                ) from None
            entries.pop(kernel.name, None)
            if chosen := changes(best):
                entries[kernel.name] = best
            verdict = f"{gain:.2f} times as fast with {json.dumps(chosen)}" if chosen else "the defaults stay"
            run.print(f"{kernel.name}: {verdict}")
            replace_files({path: tuning_text(entries).encode()})  # An interrupted search keeps what it found.


class _Search:
    def __init__(
        self, kernel: Kernel, origin: str, emitter: Emitter, compiler: list[str], folder: Path
    ) -> None:
        self._kernel, self._origin, self._emitter = kernel, origin, emitter
        self._compiler, self._folder = compiler, folder
        self._sources: set[str] = set()

    def run(self) -> tuple[Choices, float]:
        """The best choices, and how many times as fast as the defaults they are."""
        best = Choices()
        if not any(nest.is_large for nest in schedule(self._kernel, best).nests):
            return best, 1  # Calling it takes longer than running it.
        trial = Trial(self._kernel)
        default = champion = self._compile_new([best])[best]
        wanted = trial.digest(default)
        for name, values in ALTERNATIVES.items():
            if name == "points_per_thread" and os.environ.get("OPGEN_NUM_THREADS", "1") == "1":
                continue
            changed: list[dict[str, Any]] = [{name: value} for value in values]
            for choices, library in self._compile_new([best._replace(**one) for one in changed]).items():
                if trial.digest(library) != wanted:
                    raise self._error(f"{json.dumps(changes(choices))} changed the result; please report it")
                if _gain(trial, champion, library):
                    best, champion = choices, library
        # The winner was picked from many, so it must win once more.
        gain = _gain(trial, default, champion) if champion != default else None
        return (best, gain) if gain else (Choices(), 1)

    def _compile_new(self, candidates: list[Choices]) -> dict[Choices, Path]:
        """Most choices mean nothing to a given kernel, and leave its source as it was."""
        paths = {}
        for choices in candidates:
            if (source := self._emitter.source(self._kernel, choices, self._origin)) not in self._sources:
                self._sources.add(source)
                paths[choices] = self._folder / f"{self._kernel.name}.{len(self._sources)}.cc"
                paths[choices].write_text(source, encoding="utf-8")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return dict(zip(paths, pool.map(self._compile, paths.values()), strict=True))

    def _compile(self, source: Path) -> Path:
        library = source.with_suffix(".so")
        command = [*self._compiler, f"-I{self._folder}", str(source), "-o", str(library)]
        if (done := subprocess.run(command, capture_output=True, errors="replace")).returncode:
            raise self._error(f"the C++ compiler failed:\n{done.stderr.strip()}")
        return library

    def _error(self, message: str) -> InputError:
        return InputError(Location(Source(self._origin)), message)


def _gain(trial: Trial, champion: Path, challenger: Path) -> float | None:
    """How many times as fast the challenger is, if that is beyond noise. They take turns to go first."""
    ratios: list[float] = []
    for turn in range(_ROUNDS):
        order = (champion, challenger) if turn % 2 else (challenger, champion)
        seconds = {library: min(trial.seconds(library), trial.seconds(library)) for library in order}
        ratios.append(seconds[champion] / seconds[challenger])
        if sum(ratio <= 1 for ratio in ratios) > _MOST_LOSSES:
            return None
    gain = statistics.median(ratios)
    return gain if gain >= _LEAST_GAIN else None


COMMAND = Command(
    "Finds faster schedules for fused kernels, and records them in a file.",
    "--tuning=FILE PATH...",
    _run,
    (define_tuning_flag, define_template_flags),
)
