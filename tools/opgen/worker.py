"""Bazel's door to the generator: a persistent JSON worker, or a single action.

An action's first argument names a Command as `module:ATTRIBUTE` below `opgen`. Requests are answered one at
a time: each takes milliseconds of pure Python, so threads would only add contention.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import sys
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn, TextIO

from opgen.command import Result, execute


def perform(arguments: Sequence[str], base: Path = Path()) -> Result:
    try:
        module, _, attribute = arguments[0].partition(":")
        command = getattr(importlib.import_module(f"opgen.{module}"), attribute)
        return execute(command, arguments[1:], base, is_action=True)
    except Exception:  # A bug in one action must not take the others down with the worker.
        return Result(1, stderr=f"opgen: internal error; please report it:\n{traceback.format_exc()}")


def serve(requests: Iterable[bytes], responses: TextIO) -> None:
    for line in requests:
        if not line.strip():
            continue
        request: dict[str, Any] = {}
        try:
            request = {**json.loads(line)}
            if request.get("cancel"):  # Whatever it cancels has been answered already.
                continue
            result = perform(request["arguments"], Path(request.get("sandboxDir", "")))
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            result = Result(2, stderr=f"opgen: error: this is no JSON work request: {error!r:.200}\n")
        output = (result.stderr + result.stdout).encode("utf-8", "replace").decode()
        response = {"requestId": request.get("requestId", 0), "exitCode": result.status, "output": output}
        responses.write(json.dumps(response) + "\n")
        responses.flush()


def main(arguments: Sequence[str]) -> NoReturn:
    if "--persistent_worker" in arguments:
        # The protocol gets a descriptor of its own, so stray output, even from C, lands in the log.
        responses = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        gc.set_threshold(50_000)  # A request leaves little in cycles, and each collection walks the caches.
        serve(sys.stdin.buffer, responses)
        sys.exit(0)
    try:
        parameters = Path(arguments[-1].removeprefix("@")).read_text("utf-8", "surrogateescape")
    except OSError as error:
        sys.exit(f"opgen: error: cannot read the action's arguments: {error}")
    result = perform(parameters.removesuffix("\n").split("\n"))
    sys.stderr.write(result.stderr + result.stdout)
    sys.exit(result.status)
