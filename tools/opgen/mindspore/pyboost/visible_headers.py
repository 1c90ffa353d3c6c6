"""The action of rules/private/extension/visible_headers.bzl."""

from __future__ import annotations

import functools
import posixpath
import re
from collections import defaultdict

from absl import flags

from opgen.command import PRIVATE, Command, Run

# What a comment or an #if hides counts too: a header too many costs only a cache miss.
_INCLUDE = re.compile(r'#\s*include\s*(?:["<]([^">\n]*)[">]|[A-Za-z_\\/])|__has_include\s*\(\s*"([^"\n]*)"')


def _copy_headers(run: Run) -> None:
    generated = dict(entry.split("=", 1) for entry in run.flags.generated)
    written = defaultdict(list)
    for path in run.flags.written:
        written[posixpath.basename(path)].append(path)

    @functools.cache
    def includes(path: str) -> list[str]:
        """A macro may name any header."""
        text = (run.sources.base / path).read_text(encoding="latin-1")
        names = [match[1] or match[2] for match in _INCLUDE.finditer(text)]
        return [*map(posixpath.normpath, names)] if all(names) else [*generated]

    files = {}
    for source, folder in zip(run.paths[::2], run.paths[1::2], strict=True):
        (run.sources.base / folder).mkdir(parents=True, exist_ok=True)
        pending, seen = [source], {source}
        while pending:
            for name in includes(pending.pop()):
                if name in generated:
                    files[f"{folder}/{name}"] = run.sources.read_generated(generated[name])
                found = set(written[posixpath.basename(name)]) - seen
                seen |= found
                pending += found
    run.write(files)


def _define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_multi_string("generated", [], PRIVATE, values)
    flags.DEFINE_multi_string("written", [], PRIVATE, values)


COMMAND = Command(PRIVATE, "(SOURCE FOLDER)...", _copy_headers, (_define_flags,))
