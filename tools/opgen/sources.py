"""Finds input files and decodes them, whatever editor saved them."""

from __future__ import annotations

import bisect
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from opgen.diagnostics import Diagnostics, InputError, Location, Source

MAX_FILE_BYTES = 4 << 20


class Sources:
    """Reads files relative to `base`: a worker's sandbox, or the current folder."""

    def __init__(self, diagnostics: Diagnostics, base: Path = Path()) -> None:
        self._diagnostics = diagnostics
        self.base = base

    def find(self, paths: Sequence[str], suffixes: tuple[str, ...]) -> list[str]:
        """The files named in `paths`, and those with one of `suffixes` in its folders, each once."""
        found: dict[str, str] = {}
        for path in paths:
            files = sorted(self._walk(path, suffixes)) if (self.base / path).is_dir() else [path]
            if not files:
                wanted = " or ".join(f"*{suffix}" for suffix in suffixes)
                self._diagnostics.error(Location(Source(path)), f"this folder holds no {wanted} file")
            for file in files:
                found.setdefault(os.path.abspath(file), file)
        return list(found.values())

    def _walk(self, folder: str, suffixes: tuple[str, ...]) -> Iterable[str]:
        with os.scandir(self.base / folder) as entries:
            for entry in entries:
                # Hidden files are editors' locks and macOS's "._" companions.
                if entry.name.startswith("."):
                    continue
                path = f"{folder.rstrip('/')}/{entry.name}"
                if entry.is_dir(follow_symlinks=False):
                    yield from self._walk(path, suffixes)
                elif entry.name.endswith(suffixes):
                    yield path

    def read(self, path: str) -> Source:
        """Raises InputError if the file cannot be read as text."""
        try:
            with open(os.path.join(self.base, path), "rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(Location(Source(path)), f"cannot read this file: {error.strerror}") from None
        if len(data) > MAX_FILE_BYTES:
            raise InputError(
                Location(Source(path)), f"the file is over the limit of {MAX_FILE_BYTES >> 20} MiB"
            )
        return Source(path, _decode(path, data))

    def read_generated(self, path: str) -> str:
        """A file that an earlier action wrote, to which the limits on input do not apply."""
        return (self.base / path).read_text(encoding="utf-8")


def _decode(path: str, data: bytes) -> str:
    encoding = json.detect_encoding(data)  # YAML marks its encodings as JSON does.
    try:
        return _unify_newlines(data.decode(encoding))
    except UnicodeDecodeError as error:
        source = Source(path, _unify_newlines(data.decode(encoding, "replace")))
        offset = len(_unify_newlines(error.object[: error.start].decode(encoding, "replace")))
        name = encoding.upper().removesuffix("-SIG")
        message = f"byte 0x{error.object[error.start]:02x} is not valid {name}; save the file as UTF-8"
        raise InputError(locate(source, offset), message) from None


def _unify_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def locate(source: Source, offset: int) -> Location:
    """The location of the character at `offset` in the text."""
    starts = source.line_starts()
    line = bisect.bisect(starts, offset, hi=len(starts) - 1)
    return Location(source, line, offset - starts[line - 1] + 1)
