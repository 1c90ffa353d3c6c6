"""Keeps an output folder in step with what was generated, without harming anything else in it.

A record in the folder lists the files that opgen wrote, with a digest of each. Only a file that is on that
list, and still as it was written, is ever removed, or replaced with no copy.
"""

from __future__ import annotations

import contextlib
import fcntl
import glob
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from opgen.diagnostics import Diagnostics, InputError, Location, Source
from opgen.output import (
    BANNER,
    BANNER_REACH,
    NOT_OURS,
    SAVED,
    digest,
    has_banner,
    read_if_present,
    replace_files,
    save_copy,
    write_tree,
)

_RECORD_VERSION = 1
_GENERATED_SUFFIXES = (".h", ".cc", ".py", ".pyi")
_BANNER = re.compile(BANNER.encode() + rb".*?(\S+\.j2)")


class Summary(NamedTuple):
    written: int
    kept: int
    removed: int
    saved: int

    def __str__(self) -> str:
        saved = f", {self.saved} saved in {SAVED}" if self.saved else ""
        return f"{self.written} written, {self.kept} kept, {self.removed} removed{saved}"


class _Record(NamedTuple):
    files: dict[str, list[str]]  # The digests that a path may have: two while it is being replaced.
    modules: dict[str, list[str]]  # The paths of each module, for a target that has them.

    def encode(self) -> bytes:
        fields = {"version": _RECORD_VERSION, "files": self.files}
        modules = {"modules": self.modules} if self.modules else {}
        return json.dumps(fields | modules, sort_keys=True).encode() + b"\n"

    def with_files(self, files: dict[str, list[str]], module: str, paths: Iterable[str]) -> _Record:
        return _Record(files, self.modules | {module: sorted(paths)} if module else self.modules)


def sync_folder(
    folder: Path, target: str, module: str, files: Mapping[str, str], diagnostics: Diagnostics
) -> Summary:
    """Makes `files`, text by relative path, the output of `target` and `module` there. Raises OSError."""
    root = f"{folder}/"
    record_path = f"{root}.opgen-{target}.json"
    contents = {path: text.encode() for path, text in files.items()}
    assert all(map(_stays_inside, contents))
    with _locked(folder):
        before = _read_record(record_path, has_modules=bool(module))
        others = {path: name for name, paths in before.modules.items() if name != module for path in paths}
        changed, at_risk = _changes(root, contents, before, others, diagnostics)
        if not os.path.exists(record_path):
            before.files.update((path, []) for path in _unrecorded(root, contents))
        gone = {
            path: digests
            for path, digests in before.files.items()
            if path not in contents and path not in others
        }
        leftovers = {
            path: digests for path, digests in gone.items() if _is_leftover(root, path, digests, diagnostics)
        }
        diagnostics.stop_on_errors()

        for path, data in at_risk.items():
            save_copy(root, path, data)
        new = {path: [digest(data)] for path, data in contents.items()}
        theirs = {path: before.files[path] for path in others}
        after = before.with_files(theirs | leftovers | new, module, [*new, *leftovers])
        # The record goes first and covers old and new, so the next run can clean up after a killed one.
        both = {path: sorted({*digests, *new.get(path, ())}) for path, digests in before.files.items()}
        during = before.with_files(new | both, module, [*new, *gone])
        if during != before:
            replace_files({record_path: during.encode()})
        write_tree(root, changed)
        removed = sum(_remove(root, path, digests) for path, digests in gone.items())
        if during != after:
            replace_files({record_path: after.encode()})
    return Summary(len(changed), len(files) - len(changed), removed, len(at_risk))


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Waits for other runs. A lock on the folder itself leaves no file behind, and ends with its process."""
    with contextlib.suppress(FileExistsError):  # A file in its place: reading the record says so better.
        os.makedirs(folder, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _changes(
    root: str,
    contents: Mapping[str, bytes],
    record: _Record,
    others: Mapping[str, str],
    diagnostics: Diagnostics,
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The files to write, and those in their place that may hold somebody's work. Reports the latter."""
    tops = set(os.listdir(root))
    changed, at_risk = {}, {}
    for path, data in contents.items():
        present = read_if_present(root + path) if path.partition("/")[0] in tops else None
        if present == data:
            continue
        changed[path] = data
        if not present:
            continue
        at, digests = Location(Source(root + path)), record.files.get(path, [])
        if path in others:
            message = (
                f"this file belongs to the module '{others[path]}'; give each module a folder of its own"
            )
            diagnostics.error(at, message)
        elif digest(present) not in digests:
            at_risk[path] = present
            if digests:
                message = f"this generated file was edited; delete it, or allow this to move it to {SAVED}"
                diagnostics.warn("replaced-edit", at, message)
            elif has_banner(present):
                message = f"this generated file is not on record and may hold edits; its copy goes to {SAVED}"
                diagnostics.warn("replaced-edit", at, message, is_slip=False)
            else:
                diagnostics.warn("foreign-file", at, NOT_OURS)
    return changed, at_risk


def _unrecorded(root: str, contents: Mapping[str, bytes]) -> Iterator[str]:
    """What earlier runs seem to have written, in a folder that has lost its record."""
    tops = {path.partition("/")[0] for path in contents}
    templates = {_template_of(data) for path, data in contents.items() if "/" not in path}
    recorded = {
        path
        for record in glob.glob(".opgen-*.json", root_dir=root)
        for path in _read_record(root + record, False).files
    }
    for folder, subfolders, names in os.walk(root):
        prefix = f"{folder}/".removeprefix(root).lstrip("/")
        subfolders[:] = [
            name
            for name in subfolders
            if (prefix or name in tops) and not glob.glob(".opgen-*.json", root_dir=f"{folder}/{name}")
        ]
        for path in (prefix + name for name in names if name.endswith(_GENERATED_SUFFIXES)):
            if path not in contents and path not in recorded and os.path.isfile(root + path):
                with contextlib.suppress(PermissionError), open(root + path, "rb") as file:
                    template = _template_of(file.read(BANNER_REACH))
                    # Other commands may write into the top folder too.
                    if template and (prefix or template in templates):
                        yield path


def _template_of(data: bytes) -> bytes | None:
    banner = _BANNER.search(data, endpos=BANNER_REACH)
    return banner[1] if banner else None


def _is_leftover(root: str, path: str, digests: list[str], diagnostics: Diagnostics) -> bool:
    """Whether a file that is no longer generated must stay. So does its record, and each run names it."""
    data = read_if_present(root + path) if os.path.isfile(root + path) else None
    if data is None or digest(data) in digests:
        return False
    why = "it was edited" if digests else "no record shows that it is unedited"
    message = (
        f"this file is no longer generated, but stays as {why}; delete it, or a build's glob may find it"
    )
    diagnostics.warn("leftover-file", Location(Source(root + path)), message)
    return True


def _remove(root: str, path: str, digests: list[str]) -> bool:
    data = read_if_present(root + path) if os.path.isfile(root + path) else None
    if data is None or digest(data) not in digests:
        return False
    os.unlink(root + path)
    with contextlib.suppress(OSError):  # Stops at the first folder that is not empty.
        while path := os.path.dirname(path):
            os.rmdir(root + path)
    return True


def _stays_inside(path: str) -> bool:
    return not path.startswith("/") and "/../" not in f"/{path}/"


def _read_record(path: str, has_modules: bool) -> _Record:
    data = read_if_present(path)
    if data is None:
        return _Record({}, {})
    try:
        record = json.loads(data)
        if record["version"] > _RECORD_VERSION:
            raise InputError(Location(Source(path)), "a newer opgen wrote this folder; upgrade opgen")
        files = {name: [*map(str, sums)] for name, sums in record["files"].items() if _stays_inside(name)}
        if b"\0" in os.fsencode("".join(files)):
            raise ValueError("no file has such a name")
        modules = record.get("modules") or (_lone_module(files) if has_modules else {})
        return _Record(files, {name: [p for p in paths if p in files] for name, paths in modules.items()})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        message = "this record of generated files is damaged; delete it, and any files of ops that are gone"
        raise InputError(Location(Source(path)), message) from None


def _lone_module(files: Mapping[str, object]) -> dict[str, list[str]]:
    """A record without `modules` is of one module, which its Python package names."""
    packages = [path.split("/")[1] for path in files if path.startswith("python/")]
    return {packages[-1]: sorted(files)} if packages else {}
