"""`opgen merge-wheels`: one wheel of an extension for several releases of MindSpore."""

from __future__ import annotations

import email
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

from absl import flags

from opgen.command import Command, Run
from opgen.diagnostics import UsageError
from opgen.mindspore.wheel import wheel

_LIBRARIES = ("_native.so", "_native_ascend.so")


class _Built(NamedTuple):
    path: Path
    release: str
    package: str
    version: str
    tag: str
    requires: list[str]  # Besides MindSpore.
    files: dict[str, bytes]

    def shared_parts(self) -> dict[str, object]:
        """What must not depend on the release."""
        files = {path: content for path, content in self.files.items() if path not in _LIBRARIES}
        files["__init__.py"] = files.get("__init__.py", b"").replace(f'"{self.release}")'.encode(), b"", 1)
        libraries = [path for path in _LIBRARIES if path in self.files]
        labels = {"name": self.package, "version": self.version, "tag": self.tag, "libraries": libraries}
        return {**labels, "requirements": self.requires, **files}


def _read(path: Path) -> _Built:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
    except (OSError, zipfile.BadZipFile) as error:
        raise UsageError(f"cannot read the wheel '{path}': {error}") from None
    info = {name.partition(".dist-info/")[2]: content for name, content in members.items()}
    metadata, layout = (email.message_from_bytes(info.get(name, b"")) for name in ("METADATA", "WHEEL"))
    pin, *requires = metadata.get_all("Requires-Dist") or [""]
    packages = [name.partition("/")[0] for name in members if name.endswith("/_native.so")]
    if len(packages) != 1 or not re.fullmatch(r"mindspore==[\w.]+", pin) or not layout["Tag"]:
        raise UsageError(f"'{path}' is not the wheel of an extension whose first requirement pins MindSpore")
    start = packages[0] + "/"
    files = {name.removeprefix(start): content for name, content in members.items() if name.startswith(start)}
    release = pin.removeprefix("mindspore==")
    return _Built(path, release, packages[0], metadata["Version"], layout["Tag"], requires, files)


def _merge(run: Run) -> None:
    if len(run.paths) < 2 or not run.flags.out:
        raise UsageError("it takes --out, and two wheels or more")
    wheels = [_read(run.sources.base / path) for path in run.paths]
    newest, *others = sorted(wheels, key=lambda it: [*map(int, re.findall(r"\d+", it.release))], reverse=True)
    if len({built.release for built in wheels}) < len(wheels):
        raise UsageError("each wheel must be for another release of MindSpore")
    files, wanted = dict(newest.files), newest.shared_parts()
    for other in others:
        found = other.shared_parts()
        for part in sorted(
            part for part in found.keys() | wanted.keys() if found.get(part) != wanted.get(part)
        ):
            raise UsageError(f"'{other.path}' and '{newest.path}' differ in their {part}; build them alike")
        for library in filter(other.files.__contains__, _LIBRARIES):
            files[library.replace(".so", f"-{other.release}.so")] = other.files[library]
    requires = [f"mindspore>={others[-1].release},<={newest.release}", *newest.requires]
    merged = wheel(newest.package, newest.version, newest.tag, requires, files)
    run.writer({str(run.sources.base / run.flags.out / newest.path.name): merged})


def _define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("out", None, "The folder for the merged wheel.", values)


COMMAND = Command(
    "Merges an extension's wheels for several releases of MindSpore.",
    "--out=DIR WHEEL...",
    _merge,
    (_define_flags,),
)
