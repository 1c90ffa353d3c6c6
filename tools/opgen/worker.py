"""Bazel's door to the generator: a persistent JSON worker, or a single action.

An action's first argument names a Command as `module:ATTRIBUTE` below `opgen`. Requests are answered one at
a time: each takes milliseconds of pure Python, so threads would only add contention.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn, TextIO

from opgen.command import Result, execute
from opgen.output import write_action_outputs


def perform(arguments: Sequence[str], base: Path = Path()) -> Result:
    try:
        module, _, attribute = arguments[0].partition(":")
        command = getattr(importlib.import_module(f"opgen.{module}"), attribute)
        return execute(command, arguments[1:], base, write_action_outputs)
    except Exception:  # A bug in one action must not take the others down with the worker.
        return Result(1, stderr=f"opgen: internal error; please report it:\n{traceback.format_exc()}")


def serve(requests: Iterable[str], responses: TextIO) -> None:
    for line in requests:
        if not line.strip():
            continue
        request = json.loads(line)
        if request.get("cancel"):  # Whatever it cancels has been answered already.
            continue
        result = perform(request.get("arguments", []), Path(request.get("sandboxDir", "")))
        output = (result.stderr + result.stdout).encode("utf-8", "replace").decode()
        response = {"requestId": request.get("requestId", 0), "exitCode": result.status, "output": output}
        responses.write(json.dumps(response) + "\n")
        responses.flush()


def main(arguments: Sequence[str]) -> NoReturn:
    if "--persistent_worker" in arguments:
        # The protocol gets a descriptor of its own, so stray output, even from C, lands in the log.
        responses = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        serve(sys.stdin, responses)
        sys.exit(0)
    parameters = Path(arguments[-1].removeprefix("@")).read_text(encoding="utf-8")
    result = perform(parameters.removesuffix("\n").split("\n"))
    sys.stderr.write(result.stderr + result.stdout)
    sys.exit(result.status)
