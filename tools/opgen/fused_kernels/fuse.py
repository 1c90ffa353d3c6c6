"""`opgen fuse`: runs a program with our compiler behind MindSpore's fusion. hook/akg.py is the other half.

MindSpore trusts whatever kernel it finds in its folder, by name alone. So each run has a folder to itself,
which starts without kernels, and the hook fills it from a cache whose keys cover all that made a kernel.
"""

from __future__ import annotations

import collections
import contextlib
import fcntl
import hashlib
import itertools
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from absl import flags

from opgen.command import Command, Run, define_template_flags
from opgen.diagnostics import UsageError
from opgen.fused_kernels.host_compiler import find_compiler, identify_compiler
from opgen.fused_kernels.tuning_file import changes, define_tuning_flag, read_tuning

_HERE = Path(__file__).absolute().parent
_KERNEL_FOLDER = "akg_kernel_meta"
# MindSpore leaves these three ops alone on the CPU, where its own kernels for them are slow.
_FUSION_OPTIONS = {"--opt_level": "2", "--enable_expand_ops": "LayerNorm,LayerNormGrad,Softmax"}
_KEEP_THE_PATH = "the command must add to PYTHONPATH, and not replace it"


def _run(run: Run) -> None:
    if not run.paths:
        raise UsageError("name a command to run, as in `opgen fuse -- python train.py`")
    if shutil.which(run.paths[0]) is None:
        raise UsageError(f"there is no program '{run.paths[0]}'")
    cache = Path(run.flags.cache or _default_cache()).absolute()
    settings = _settings(run, cache)
    settings["tuning"] = {name: changes(choices) for name, choices in read_tuning(run).items()}
    with _own_folder() as folder:
        (folder / "settings").write_text(json.dumps(settings))
        status = _supervise(run.paths, folder)
        _say(_summary(folder))
        if run.flags.descriptions:
            _save_descriptions(run, folder)
    if status:
        sys.exit(status)


def _default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "opgen/fuse")


def _settings(run: Run, kernels: Path) -> dict[str, object]:
    """All that the hook needs."""
    compiler = find_compiler()
    tools = hashlib.sha256(identify_compiler(compiler))
    tools.update(repr([platform.machine(), platform.libc_ver(), run.flags.allow]).encode())
    run.renderer("fused-kernels")  # It opens the templates.
    for path in sorted([*_HERE.parent.glob("*.py"), *_HERE.rglob("*.py"), *map(Path, run.sources.opened)]):
        tools.update(path.read_bytes())
    options = [f"--allow={kind}" for kind in run.flags.allow]
    options += [f"--template={os.path.abspath(path)}" for path in run.flags.template]
    kernels.mkdir(mode=0o700, parents=True, exist_ok=True)
    # This process's own Python settings, whatever MindSpore's are. An empty one is unset.
    search_path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
    return {
        "tools": tools.hexdigest(),
        "kernels": str(kernels),
        "compiler": compiler,
        "generate": [sys.executable, "-m", "opgen", "generate", *options],
        "environment": {"PYTHONPATH": search_path, "PYTHONHOME": os.environ.get("PYTHONHOME", "")},
    }


@contextlib.contextmanager
def _own_folder() -> Iterator[Path]:
    """The first that no other run has. MindSpore also caches graphs there, so it lies where they belong."""
    usual = Path(os.environ.get("MS_COMPILER_CACHE_PATH", "")).absolute()
    for number in itertools.count():
        folder = usual / "opgen_fuse" / str(number)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(folder / "lock", "w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(folder / _KERNEL_FOLDER)
            (folder / "record").write_text("")
            os.set_inheritable(lock.fileno(), True)  # The command may outlive this process.
            yield folder
            return


def _environment(folder: Path) -> dict[str, str]:
    given = os.environ.get("MS_DEV_GRAPH_KERNEL_FLAGS", "").split()
    names = {option.partition("=")[0] for option in given}
    options = [f"{name}={value}" for name, value in _FUSION_OPTIONS.items() if name not in names] + given
    return {
        "OMP_WAIT_POLICY": "passive",  # Or OpenMP's threads spin on the cores that MindSpore's others need.
        **os.environ,
        "MS_DEV_GRAPH_KERNEL_FLAGS": " ".join(options),
        "MS_COMPILER_CACHE_PATH": str(folder),
        "OPGEN_FUSE_FOLDER": str(folder),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_HERE / "hook"), os.environ.get("PYTHONPATH")])),
    }


def _supervise(command: list[str], folder: Path) -> int:
    """Runs the command, and gives its status as a shell would."""
    child = subprocess.Popen(command, env=_environment(folder), close_fds=False)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal sends it to the child too.
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2):
        signal.signal(number, lambda received, _: child.send_signal(received))
    while child.returncode is None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(timeout=1)
        # MindSpore's own compiler gets some kernels wrong, so the program must not go on with it.
        if _has_foreign_kernel(folder):
            _say(f"error: MindSpore used its own compiler in place of ours; {_KEEP_THE_PATH}")
            child.terminate()
            child.wait()
            sys.exit(1)
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def _has_foreign_kernel(folder: Path) -> bool:
    present = {path.stem for path in (folder / _KERNEL_FOLDER).glob("*.so")}
    return bool(present - _outcomes(folder).keys())


def _outcomes(folder: Path) -> dict[str, str]:
    """What became of each kernel."""
    lines = (line.partition(" ") for line in (folder / "record").read_text().splitlines())
    return {name: outcome for outcome, _, name in lines}


def _summary(folder: Path) -> str:
    counts = collections.Counter(_outcomes(folder).values())
    if not counts:
        was_asked = any((folder / _KERNEL_FOLDER).glob("*.info"))
        cause = _KEEP_THE_PATH if was_asked else "MindSpore fuses only in graph mode, or under `jit`"
        return f"warning: no kernel reached our compiler; {cause}"
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("compiled", "cached", "unfused"))


def _save_descriptions(run: Run, folder: Path) -> None:
    names = [f"{name}.info" for name, outcome in _outcomes(folder).items() if outcome != "unfused"]
    texts = {name: (folder / _KERNEL_FOLDER / name).read_text("utf-8") for name in names}
    run.write({f"{run.flags.descriptions}/{name}": text for name, text in texts.items()})


def _say(text: str) -> None:
    print(f"opgen fuse: {text}", file=sys.stderr, flush=True)


def _define_flags(values: flags.FlagValues) -> None:
    text = "The folder that keeps compiled kernels. The default is ~/.cache/opgen/fuse."
    flags.DEFINE_string("cache", None, text, values)
    flags.DEFINE_string("descriptions", None, "Saves each kernel's description in this folder.", values)


COMMAND = Command(
    "Runs a MindSpore program with its ops fused, and compiled by opgen.",
    "[--cache=DIR] [--tuning=FILE] [--descriptions=DIR] -- COMMAND...",
    _run,
    (_define_flags, define_tuning_flag, define_template_flags),
)
