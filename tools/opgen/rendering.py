"""Renders one target's templates. Every line of generated text comes from here."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import sys
from collections.abc import MutableMapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from opgen import __version__
from opgen.diagnostics import InputError, Location, Source, UsageError, did_you_mean
from opgen.output import BANNER
from opgen.sources import Sources

_PACKAGE = Path(__file__).parent
# A wheel has the templates inside the package; a checkout has them at its root.
_INSTALLED = _PACKAGE / "templates"
_BUILT_IN = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent.parent / "templates"


def _cpp_string(text: str) -> str:
    """A C++ string literal. Octal escapes end after three digits, where hex ones would run on."""
    safe = (chr(b) if 32 <= b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in text.encode())
    return f'"{"".join(safe)}"'


def _cpp_bool(value: bool) -> str:
    return "true" if value else "false"


def _comment(text: str) -> str:
    """Text that cannot end, or continue, a one-line comment."""
    return text if text.isprintable() and "\\" not in text else json.dumps(text)


def _docstring(text: str) -> str:
    """A Python literal for `text`, raw where that keeps it readable."""
    printable = text.replace("\n", "").replace("\t", "").isprintable()
    if printable and '"""' not in text and not text.endswith(('"', "\\")):
        return f'r"""{text}"""'
    return repr(text)


class _BytecodeCache(jinja2.FileSystemBytecodeCache):
    """Saves a run the tenth of a second that compiling takes. Jinja checks each entry against its source."""

    def __init__(self) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        super().__init__(f"{home}/opgen/{__version__}-{jinja2.__version__}-{sys.implementation.cache_tag}")

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(Exception):  # A damaged entry is a miss.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(OSError):
            os.makedirs(self.directory, mode=0o700, exist_ok=True)
            super().dump_bytecode(bucket)


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """There are none, and Jinja would walk a ChainMap of them twice for each file."""
        return {}


@functools.lru_cache(maxsize=16)
def _environment(templates: frozenset[tuple[str, str]]) -> jinja2.Environment:
    """Keyed on the templates' text, so a long-lived worker compiles each once and never uses a stale one."""
    texts = dict(templates)
    environment = _Environment(
        loader=jinja2.FunctionLoader(lambda name: (texts[name], name, None) if name in texts else None),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        cache_size=-1,  # A plain dict, where a bounded cache takes a lock for each look-up.
        bytecode_cache=None if sys.flags.isolated else _BytecodeCache(),  # Bazel's actions are isolated.
        optimized=False,  # Constant folding takes longer than it saves.
    )
    environment.filters.update(
        cpp_string=_cpp_string, cpp_bool=_cpp_bool, comment=_comment, docstring=_docstring
    )
    return environment


class Renderer:
    """The templates of some folders of templates/, with some replaced by files of the same base name."""

    def __init__(
        self,
        sources: Sources,
        folders: Sequence[str],
        overrides: Sequence[str] = (),
        built_in: Sequence[str] = (),
    ) -> None:
        """Bazel lists the `built_in` files, as it alone knows where they are and which an action may read."""
        paths = built_in or [str(path) for folder in folders for path in (_BUILT_IN / folder).glob("*.j2")]
        self._sources = {os.path.basename(path): sources.read(path) for path in paths}
        for path in overrides:
            name = os.path.basename(path)
            if name not in self._sources:
                hint = did_you_mean(name, self._sources)
                raise UsageError(f"{folders[-1].replace('/', '-')} has no template '{name}'{hint}")
            self._sources[name] = sources.read(path)
        self._environment = _environment(frozenset((name, s.text) for name, s in self._sources.items()))

    def render(self, template: str, origin: str = "", /, **context: object) -> str:
        """Templates get `banner`, the text of their first line. `origin` is the input file behind it."""
        inputs = f"{_comment(origin.rpartition('/')[2])} and {template}" if origin else template
        try:
            compiled = self._environment.get_template(template)
            return compiled.render(context, banner=f"{BANNER} {inputs}. Do not edit.")
        except jinja2.TemplateSyntaxError as error:
            at = Location(self._sources[error.name or template], error.lineno)
            raise InputError(at, f"invalid template: {error.message}") from None
        except Exception as error:  # A user's template can raise anything.
            raise InputError(self._locate(error, template), f"the template failed: {error}") from None

    def _locate(self, error: Exception, template: str) -> Location:
        """Jinja rewrites the traceback so that its frames name template lines."""
        at = Location(self._sources.get(template) or Source(template))
        frame = error.__traceback__
        while frame is not None:
            if source := self._sources.get(frame.tb_frame.f_code.co_filename):
                at = Location(source, frame.tb_lineno)
            frame = frame.tb_next
        return at
