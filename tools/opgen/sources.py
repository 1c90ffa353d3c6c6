"""Finds input files and decodes them, whatever editor saved them."""

from __future__ import annotations

import bisect
import contextlib
import json
import os
from collections.abc import Callable, Iterator, Sequence, Set
from pathlib import Path

from opgen.diagnostics import Diagnostics, InputError, Location, Source

MAX_FILE_BYTES = 4 << 20


class Sources:
    """Reads files relative to `base`: a worker's sandbox, or the current folder."""

    def __init__(self, diagnostics: Diagnostics, base: Path = Path()) -> None:
        self._diagnostics = diagnostics
        self.base = base
        self._prefix = "" if base == Path() else f"{base}/"
        self.opened: list[str] = []  # So that no output replaces one of them.

    def find(
        self,
        paths: Sequence[str],
        suffixes: tuple[str, ...],
        resembles: Callable[[str], bool] | None = None,
        companions: tuple[str, ...] = (),
    ) -> list[str]:
        """The files named in `paths`, and those with one of `suffixes` in its folders, each once.

        What else in the folders looks like input gets a warning. `resembles` can tell that of a path too.
        `companions` are more suffixes to find, whose files do not make a folder worth searching.
        """
        found: dict[str, str] = {}
        passed_over: list[str] = []
        for path in paths:
            files = [path]
            if (self.base / path).is_dir():
                below = sorted(self._walk(path))
                files = [file for file in below if file.endswith(suffixes + companions)]
                passed_over += (file for file in below if not file.endswith(suffixes + companions))
                if not any(file.endswith(suffixes) for file in files):
                    message = f"this folder holds no {_any_of(suffixes)} file"
                    self._diagnostics.error(Location(Source(path)), message)
            for file in files:
                found.setdefault(os.path.abspath(file), file)
        for path in passed_over:
            if os.path.abspath(path) not in found and (
                why := self._doubt(path, suffixes, resembles, found.keys())
            ):
                self._diagnostics.warn("skipped-file", Location(Source(path.rstrip("/"))), why)
        return list(found.values())

    def _walk(self, folder: str) -> Iterator[str]:
        """The files below `folder`. A link to a folder is not followed, and ends in a slash."""
        with os.scandir(self.base / folder) as entries:
            for entry in entries:
                # Hidden files are editors' locks and macOS's "._" companions.
                if entry.name.startswith("."):
                    continue
                path = f"{folder.rstrip('/')}/{entry.name}"
                if entry.is_dir(follow_symlinks=False):
                    yield from self._walk(path)
                elif not (entry.is_symlink() and os.path.isdir(entry.path)):
                    yield path
                elif not entry.name.startswith(
                    "bazel-"
                ):  # Bazel's links lead to copies, and to other projects.
                    yield f"{path}/"

    def _doubt(
        self,
        path: str,
        suffixes: tuple[str, ...],
        resembles: Callable[[str], bool] | None,
        found: Set[str],
    ) -> str | None:
        """What to say about passing over `path`, if the user may have meant it to be read."""
        if path.endswith("/"):
            with contextlib.suppress(OSError):
                inside = (file for file in self._walk(path) if file.endswith(suffixes))
                if any(found.isdisjoint((os.path.abspath(file), os.path.realpath(file))) for file in inside):
                    return (
                        "a search does not follow this link to a folder; to read its files, name it as a PATH"
                    )
        elif path.lower().removesuffix(".txt").endswith(suffixes) or (resembles and resembles(path)):
            return f"a search reads only {_any_of(suffixes)}; rename this file, or name it as a PATH"
        return None

    def whole_path(self, path: str) -> str:
        return path if path.startswith("/") else self._prefix + path

    def read(self, path: str) -> Source:
        """Raises InputError if the file cannot be read as text."""
        self.opened.append(whole := self.whole_path(path))
        try:
            with open(whole, "rb") as file:
                size = os.fstat(file.fileno()).st_size or MAX_FILE_BYTES  # A pipe has none.
                data = file.read(min(size, MAX_FILE_BYTES) + 1)
        except OSError as error:
            raise InputError(Location(Source(path)), f"cannot read this file: {error.strerror}") from None
        except ValueError:
            raise InputError(Location(Source(ascii(path))), "no file can have this name") from None
        if len(data) > MAX_FILE_BYTES:
            raise InputError(
                Location(Source(path)), f"the file is over the limit of {MAX_FILE_BYTES >> 20} MiB"
            )
        return Source(path, _decode(path, data))

    def read_generated(self, path: str) -> str:
        """A file that an earlier action wrote, to which the limits on input do not apply."""
        with open(self.whole_path(path), "rb", buffering=0) as file:
            return file.readall().decode()


def _any_of(suffixes: tuple[str, ...]) -> str:
    """`.yml` goes without saying."""
    return " or ".join(f"*{suffix}" for suffix in suffixes if suffix == ".yml" or not suffix.endswith(".yml"))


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
