"""Keeps an output folder in step with what was generated, without harming anything else in it.

A record in the folder lists the files that opgen wrote, with a digest of each. Only a file that is on that
list, and still as it was written, is ever removed.
"""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from opgen.diagnostics import Diagnostics, InputError, Location, Source
from opgen.output import NOT_OURS, has_banner, read_if_present, replace_files, write_tree

_RECORD_VERSION = 1
# What MindSpore keeps in a folder of this name comes from its own generator, whose place ours takes.
_TAKEN_OVER = "/auto_generate/"


class Summary(NamedTuple):
    written: int
    kept: int
    removed: int

    def __str__(self) -> str:
        return f"{self.written} written, {self.kept} kept, {self.removed} removed"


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
        changed = _changes(root, contents, before, others, diagnostics)
        diagnostics.stop_on_errors()

        new = {path: [_digest(data)] for path, data in contents.items()}
        gone = [path for path in before.files if path not in new and path not in others]
        after = before.with_files({path: before.files[path] for path in others} | new, module, new)
        # The record goes first and covers old and new, so the next run can clean up after a killed one.
        both = {path: sorted({*digests, *new.get(path, ())}) for path, digests in before.files.items()}
        during = before.with_files(new | both, module, [*new, *gone])
        if during != before:
            replace_files({record_path: during.encode()})
        write_tree(root, changed)
        removed = sum(_remove(root, path, before.files[path]) for path in gone)
        if during != after:
            replace_files({record_path: after.encode()})
    return Summary(len(changed), len(files) - len(changed), removed)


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
) -> dict[str, bytes]:
    """The files to write. Reports those that would replace what is not simply our earlier output."""
    tops = set(os.listdir(root))
    changed = {}
    edited = []
    for path, data in contents.items():
        present = read_if_present(root + path) if path.partition("/")[0] in tops else None
        if present == data:
            continue
        changed[path] = data
        if not present:
            continue
        at = Location(Source(root + path))
        if path in others:
            message = (
                f"this file belongs to the module '{others[path]}'; give each module a folder of its own"
            )
            diagnostics.error(at, message)
        elif path in record.files:
            if _digest(present) not in record.files[path]:
                edited.append((at, "this generated file was edited; it is replaced, and the edits are gone"))
        elif has_banner(present):
            edited.append((at, "this generated file is not on record; it is replaced, with any edits"))
        elif _TAKEN_OVER not in f"/{path}":
            diagnostics.error(at, NOT_OURS)
    for at, message in () if diagnostics.error_count else edited:
        diagnostics.warn("replaced-edit", at, message)
    return changed


def _remove(root: str, path: str, digests: list[str]) -> bool:
    data = read_if_present(root + path) if os.path.isfile(root + path) else None
    if data is None or _digest(data) not in digests:
        return False
    os.unlink(root + path)
    with contextlib.suppress(OSError):  # Stops at the first folder that is not empty.
        while path := os.path.dirname(path):
            os.rmdir(root + path)
    return True


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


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
