"""Takes the place of MindSpore's kernel compiler, whose name it has.

MindSpore calls `ms.compilewithjson` for each fused kernel, in a pool of processes. This runs in MindSpore's
Python, which may not have opgen, so it imports only the standard library and runs opgen as a program.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

_SECONDS_FOR_A_GRAPH = 270  # MindSpore ends the program after 300.


class _Unfused(Exception):
    """Why a kernel cannot be had."""


class ms:
    @staticmethod
    def compilewithjson(text: str, attributes: str) -> bool:
        """False would end the program. Where no kernel is written, MindSpore runs its own ops."""
        folder = Path(os.environ["OPGEN_FUSE_FOLDER"])
        description = json.loads(text)
        name = description["op"]
        try:
            _check_request(description, Path(json.loads(attributes)["compile_cache"]), folder)
            library, outcome = _find_or_compile(description, json.loads((folder / "settings").read_bytes()))
            _record(folder, outcome, name)
            _install(library, name, folder / "akg_kernel_meta")
        except (_Unfused, OSError) as reason:
            sys.stderr.write(f"opgen fuse: warning: {name} runs unfused: {reason}\n")
            sys.stderr.flush()
            _record(folder, "unfused", name)
        return True


def _check_request(description: dict[str, Any], asked_for: Path, folder: Path) -> None:
    if description.get("process") != "cpu":
        raise _Unfused("it is not for the CPU")
    if asked_for.resolve() != folder.resolve():  # MindSpore would trust a kernel there for ever.
        raise _Unfused("the program moves MindSpore's cache; set MS_COMPILER_CACHE_PATH for opgen instead")


def _record(folder: Path, outcome: str, name: str) -> None:
    with open(folder / "record", "a", encoding="utf-8") as record:
        record.write(f"{outcome} {name}\n")


def _find_or_compile(description: dict[str, Any], settings: dict[str, Any]) -> tuple[bytes, str]:
    for op in description["op_desc"]:
        op.pop("ptr_address", None)  # It differs from run to run.
    meaning = {key: description.get(key) for key in ("op", "input_desc", "op_desc", "output_desc")}
    key = json.dumps([settings["tools"], settings["tuning"].get(meaning["op"], {}), meaning], sort_keys=True)
    path = Path(settings["kernels"], hashlib.sha256(key.encode()).hexdigest() + ".so")
    if path.exists():
        return path.read_bytes(), "cached"
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        built = _compile(meaning, settings, Path(scratch))
        with open(built, "rb") as file:
            os.fsync(file.fileno())
        os.replace(built, path)  # So another run sees all of it or nothing.
    return path.read_bytes(), "compiled"


def _compile(description: dict[str, Any], settings: dict[str, Any], scratch: Path) -> Path:
    (scratch / "kernel.info").write_text(json.dumps(description))
    (scratch / "tuning").write_text(json.dumps(settings["tuning"]))
    flags = [
        "--target=fused-kernel",
        "--strict",
        "--for_fusion",
        "--tuning=tuning",
        "--out=out",
        "kernel.info",
    ]
    for command in (
        [*settings["generate"], *flags],
        [*settings["compiler"], "-Iout", f"out/{description['op']}.cc", "-o", "kernel.so"],
    ):
        _run(command, scratch, settings["environment"])
    return scratch / "kernel.so"


def _run(command: list[str], folder: Path, changes: dict[str, str]) -> None:
    environment = {name: value for name, value in (dict(os.environ) | changes).items() if value}
    seconds = max(_deadline() - time.monotonic(), 0)
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, timeout=seconds, capture_output=True, errors="replace"
        )
    except subprocess.TimeoutExpired:
        raise _Unfused("MindSpore's time for compiling is up; the next run goes on from here") from None
    if done.returncode:
        errors = (line.partition("error: ")[2] for line in done.stderr.splitlines())
        raise _Unfused(next(filter(None, errors), f"{command[0]} ended with the status {done.returncode}"))


@functools.cache
def _deadline() -> float:
    """Each graph gets new processes."""
    return time.monotonic() + _SECONDS_FOR_A_GRAPH


def _install(library: bytes, name: str, folder: Path) -> None:
    """The metadata goes last, as MindSpore takes it to mean that the kernel is there."""
    digest = hashlib.sha256(library).hexdigest()
    metadata = json.dumps({"kernelName": f"{name}_kernel", "sha256": digest, "threadNumber": "null"})
    for suffix, data in ((".so", library), (".json", metadata.encode())):
        partial = folder / f".{os.getpid()}"
        partial.write_bytes(data)
        partial.replace(folder / f"{name}{suffix}")
