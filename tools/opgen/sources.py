"""Finds input files and decodes them, whatever editor saved them."""

from __future__ import annotations

import bisect
import contextlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from pathlib import Path

from opgen.diagnostics import Diagnostics, InputError, Location, Source

MAX_FILE_BYTES = 4 << 20

_NOT_FOLLOWED = "a search does not follow this link to a folder; to read its files, name it as a PATH"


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
        *,
        may_matter: Callable[[str], bool] = lambda path: True,
    ) -> list[str]:
        """The files named in `paths`, and those with one of `suffixes` in its folders, each once.

        What else in the folders looks like input is reported, as a slip if it `may_matter`. `resembles` can
        tell that of a path too. `companions` are more suffixes to find, whose files do not make a folder
        worth searching.
        """
        found: dict[str, str] = {}
        passed_over: list[str] = []
        for path in paths:
            files = [path]
            if (self.base / path).is_dir():
                below = sorted(self.walk(path))
                files = [file for file in below if file.lower().endswith(suffixes + companions)]
                passed_over += (file for file in below if not file.lower().endswith(suffixes + companions))
                if not any(file.lower().endswith(suffixes) for file in files):
                    message = f"this folder holds no {_any_of(suffixes)} file"
                    self._diagnostics.error(Location(Source(path)), message)
            for file in files:
                found.setdefault(os.path.abspath(file), file)
        for path in passed_over:
            if os.path.abspath(path) in found:
                continue
            if path.endswith("/"):
                if self._hides_input(path, suffixes, found.keys()):
                    self._skip(path, _NOT_FOLLOWED, may_matter(path))
            elif is_named(path, suffixes + companions) or (resembles and resembles(path)):
                advice = f"a search reads only {_any_of(suffixes)}; rename this file, or name it as a PATH"
                self._skip(path, advice, may_matter(path))
        return list(found.values())

    def nearby(self, paths: Iterable[str], names: tuple[str, ...]) -> list[str]:
        """The files of those names beside each of `paths`, and above it as far as the current folder."""
        top = Path(os.path.abspath(self.base))
        folders: set[Path] = set()
        for start in {path if (self.base / path).is_dir() else os.path.dirname(path) for path in paths}:
            folder = Path(os.path.abspath(top / start))
            folders.update([folder], (above for above in folder.parents if above.is_relative_to(top)))
        files = (folder / name for folder in folders for name in names if os.path.isfile(folder / name))
        return sorted(str(file.relative_to(top) if file.is_relative_to(top) else file) for file in files)

    def walk(self, folder: str) -> Iterator[str]:
        """The files below `folder`. A link to a folder is not followed, and ends in a slash."""
        with os.scandir(self.base / folder) as entries:
            for entry in entries:
                # Hidden files are editors' locks and macOS's "._" companions.
                if entry.name.startswith("."):
                    continue
                path = f"{folder.rstrip('/')}/{entry.name}"
                if entry.is_dir(follow_symlinks=False):
                    yield from () if _is_cmakes(entry.path) else self.walk(path)
                elif not (entry.is_symlink() and os.path.isdir(entry.path)):
                    yield path
                elif not entry.name.startswith("bazel-"):  # Those lead to copies, and to other projects.
                    yield f"{path}/"

    def _hides_input(self, link: str, suffixes: tuple[str, ...], found: Set[str]) -> bool:
        with contextlib.suppress(OSError):
            inside = (file for file in self.walk(link) if file.lower().endswith(suffixes))
            return any(found.isdisjoint((os.path.abspath(file), os.path.realpath(file))) for file in inside)
        return False

    def _skip(self, path: str, why: str, is_slip: bool) -> None:
        self._diagnostics.warn("skipped-file", Location(Source(path.rstrip("/"))), why, is_slip=is_slip)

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


def is_named(path: str, suffixes: tuple[str, ...]) -> bool:
    """In any case of letters, and with the `.txt` that Notepad adds."""
    return path.lower().removesuffix(".txt").endswith(suffixes)


def _is_cmakes(folder: str) -> bool:
    """A build folder holds CMake's own YAML, and copies of the inputs."""
    is_build_folder = os.path.isdir(f"{folder}/CMakeFiles") and not os.path.exists(f"{folder}/CMakeLists.txt")
    return is_build_folder or os.path.basename(folder) == "CMakeFiles"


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
