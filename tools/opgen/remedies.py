"""The message that ends a failed run: all that there is to paste, together."""

from __future__ import annotations

import glob
import json
import os
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence

from opgen.diagnostics import Diagnostic

_MAX_FILES = 8  # A kind that fails in more files is waived for all, as is one that has no file.


def waivers(found: Iterable[Diagnostic], inputs: Iterable[str]) -> list[str]:
    """The values of `allow` for the errors that have a kind. A base name serves, unless inputs share it."""
    base_names = Counter(map(os.path.basename, set(inputs)))
    paths: dict[str, set[str]] = {}
    for diagnostic in found:
        if diagnostic.kind and diagnostic.severity == "error":
            paths.setdefault(diagnostic.kind, set()).add(diagnostic.location.source.path)
    values = set()
    for kind, files in paths.items():
        if len(files) > _MAX_FILES or kind == "ignored-flag":
            values.add(kind)
            continue
        for path in files:
            name = os.path.basename(path)
            values.add(f"{kind}:{glob.escape(name if base_names[name] < 2 else path)}")
    return sorted(values)


def as_flags(values: Sequence[str]) -> str:
    flags = shlex.join(f"--allow={value}" for value in values)
    return f"opgen: to accept this as it is, add {flags}\n" if values else ""


def as_attributes(values: Sequence[str], allowed: Sequence[str], others: Sequence[str]) -> str:
    """`allowed` is what the target has in `allow` already. `others` are more attributes, as text."""
    items = "".join(f"        {json.dumps(v, ensure_ascii=False)},\n" for v in sorted({*values, *allowed}))
    text = (f"    allow = [\n{items}    ],\n" if values else "") + "".join(others)
    return text and f"opgen: to accept these files as they are, give the target:\n\n{text}\n"
