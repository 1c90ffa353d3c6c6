"""ExecuTorch's headers and runtime, for tests that compile without Bazel."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from harness.paths import ROOT

_WHEEL_FLAGS = [
    "--platform=manylinux_2_28_x86_64",
    "--python-version=3.11",
    "--only-binary=:all:",
    "--no-deps",
]
_NEEDED = tuple(f"executorch/{folder}/" for folder in ("include", "lib", "share"))


def executorch_folder():
    """The package of the wheel that the rules pin, downloaded once."""
    digest, name = (ROOT / "third_party/executorch_wheel/wheels.txt").read_text().split()[-2:]
    version = name.split("-")[1]
    cache = Path(os.environ.get("OPGEN_CACHE", Path.home() / ".cache/rules_opgen")) / f"executorch-{version}"
    if not cache.exists():
        cache.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache.parent) as folder:
            Path(folder, "pin.txt").write_text(f"executorch=={version} --hash=sha256:{digest}")
            pip = [sys.executable, "-m", "pip", "download", "-qr", "pin.txt", *_WHEEL_FLAGS]
            subprocess.run(pip, cwd=folder, check=True)
            with zipfile.ZipFile(Path(folder, name)) as wheel:
                wheel.extractall(f"{folder}/wheel", [n for n in wheel.namelist() if n.startswith(_NEEDED)])
            try:
                os.rename(f"{folder}/wheel", cache)
            except OSError:  # Another test process was first.
                assert cache.exists()
    return cache / "executorch"
