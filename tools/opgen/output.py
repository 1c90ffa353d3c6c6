"""Keeps an output folder in step with what was generated, without harming anything else in it.

A record in the folder lists the files that opgen wrote, with a digest of each. Only a file that is on that
list, and still as it was written, is ever removed.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from opgen.diagnostics import InputError, Location, Source

_RECORD_VERSION = 1
_PARTIAL = ".opgen-partial"

# Paths are strings here: pathlib would double the time that thousands of small files take.


class Summary(NamedTuple):
    written: int
    kept: int
    removed: int

    def __str__(self) -> str:
        return f"{self.written} written, {self.kept} kept, {self.removed} removed"


def sync_folder(folder: Path, target: str, files: Mapping[str, str]) -> Summary:
    """Makes `files` (text by relative path) the output of `target` in `folder`. Raises OSError."""
    root = f"{folder}/"
    record = f"{root}.opgen-{target}.json"
    before = _read_record(record)
    contents = {path: text.encode() for path, text in files.items()}
    for path in contents:
        assert _stays_inside(path), path
    after = {path: [_digest(data)] for path, data in contents.items()}
    changed = {root + path: data for path, data in contents.items() if _read(root + path) != data}

    # The record goes first and covers old and new, so the next run can clean up after a killed one.
    either = {path: sorted({*before.get(path, ()), *after.get(path, ())}) for path in before.keys() | after}
    if either != before:
        write_files({record: _record_bytes(either)})
    write_files(changed)
    removed = sum(_remove(root, path, digests) for path, digests in before.items() if path not in after)
    if either != after:
        write_files({record: _record_bytes(after)})
    return Summary(len(changed), len(files) - len(changed), removed)


def write_files(contents: Mapping[str, bytes]) -> None:
    """Stages every file before it replaces any, so a full disk leaves the old ones as they were."""
    for parent in {os.path.dirname(path) or "." for path in contents}:
        os.makedirs(parent, exist_ok=True)
    try:
        for path, data in contents.items():
            try:
                with open(path + _PARTIAL, "wb") as file:
                    file.write(data)
            except OSError as error:
                raise OSError(error.errno, error.strerror, path) from None
        for path in contents:
            os.replace(path + _PARTIAL, path)
    except BaseException:
        _discard(path + _PARTIAL for path in contents)
        raise


def _discard(paths: Iterable[str]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):
            os.unlink(path)


def _remove(root: str, path: str, digests: list[str]) -> bool:
    _discard([root + path + _PARTIAL])
    data = _read(root + path)
    if data is None or _digest(data) not in digests:
        return False
    os.unlink(root + path)
    with contextlib.suppress(OSError):  # Stops at the first folder that is not empty.
        while path := os.path.dirname(path):
            os.rmdir(root + path)
    return True


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except FileNotFoundError:
        return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _stays_inside(path: str) -> bool:
    return not path.startswith("/") and ".." not in path.split("/")


def _record_bytes(files: Mapping[str, list[str]]) -> bytes:
    return json.dumps({"version": _RECORD_VERSION, "files": files}, sort_keys=True).encode() + b"\n"


def _read_record(path: str) -> dict[str, list[str]]:
    data = _read(path)
    if data is None:
        return {}
    try:
        record = json.loads(data)
        if record["version"] > _RECORD_VERSION:
            raise InputError(Location(Source(path)), "a newer opgen wrote this folder; upgrade opgen")
        return {
            name: [*map(str, digests)] for name, digests in record["files"].items() if _stays_inside(name)
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        message = "this record of generated files is damaged; delete it, and any files of ops that are gone"
        raise InputError(Location(Source(path)), message) from None
