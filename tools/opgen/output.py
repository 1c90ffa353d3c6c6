"""Keeps an output folder in step with what was generated, without harming anything else in it.

A record in the folder lists the files that opgen wrote, with a digest of each. Only a file that is on that
list, and still as it was written, is ever removed.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Mapping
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
    present = {top for top in {path.partition("/")[0] for path in contents} if os.path.exists(root + top)}
    changed = {
        path: data
        for path, data in contents.items()
        if path.partition("/")[0] not in present or _read(root + path) != data
    }

    # The record goes first and covers old and new, so the next run can clean up after a killed one.
    either = after | {path: sorted({*digests, *after.get(path, ())}) for path, digests in before.items()}
    if either != before:
        write_files({record: _record_bytes(either)})
    _write_tree(root, changed)
    removed = sum(_remove(root, path, digests) for path, digests in before.items() if path not in after)
    if either != after:
        write_files({record: _record_bytes(after)})
    return Summary(len(changed), len(files) - len(changed), removed)


def _write_tree(root: str, contents: Mapping[str, bytes]) -> None:
    """Stages every file before it replaces any, so a full disk leaves the old ones as they were.

    The stage is one hidden folder that no build's glob looks into. A new subfolder moves out of it whole.
    """
    stage = f"{root}{_PARTIAL}/"
    shutil.rmtree(stage, ignore_errors=True)  # Of a run that was killed.
    try:
        for parent in {os.path.dirname(path) for path in contents}:
            os.makedirs(stage + parent, exist_ok=True)
        for path, data in contents.items():
            _write(stage + path, data, shown_as=root + path)
        if contents:
            _move_into(stage, root)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _move_into(source: str, destination: str) -> None:
    for entry in list(os.scandir(source)):
        if entry.is_dir() and os.path.isdir(destination + entry.name):
            _move_into(f"{entry.path}/", f"{destination}{entry.name}/")
        else:
            _replace(entry.path, destination + entry.name)


def write_files(contents: Mapping[str, bytes]) -> None:
    """Writes a few files, each whole or not at all."""
    for parent in {os.path.dirname(path) or "." for path in contents}:
        os.makedirs(parent, exist_ok=True)
    try:
        for path, data in contents.items():
            _write(path + _PARTIAL, data, shown_as=path)
        for path in contents:
            _replace(path + _PARTIAL, path)
    except BaseException:
        for path in contents:
            with contextlib.suppress(OSError):
                os.unlink(path + _PARTIAL)
        raise


def write_action_outputs(contents: Mapping[str, bytes]) -> None:
    """Writes in place, as Bazel discards the outputs of an action that fails or is killed."""
    for path, data in contents.items():
        try:
            _write(path, data, shown_as=path)
        except FileNotFoundError:  # Rare: Bazel makes the folders of the outputs that it knows.
            os.makedirs(os.path.dirname(path), exist_ok=True)
            _write(path, data, shown_as=path)


def _write(path: str, data: bytes, shown_as: str) -> None:
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
        try:
            while data:
                data = data[os.write(descriptor, data) :]
        finally:
            os.close(descriptor)
    except OSError as error:
        raise OSError(error.errno, error.strerror, shown_as) from None


def _replace(source: str, destination: str) -> None:
    try:
        os.replace(source, destination)
    except OSError as error:
        raise OSError(error.errno, error.strerror, destination) from None


def _remove(root: str, path: str, digests: list[str]) -> bool:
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
    return not path.startswith("/") and "/../" not in f"/{path}/"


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
