"""The ATen schemas that ExecuTorch's `op:` entries refer to."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

# The file is the same in every wheel of a release, and this one is by far the smallest.
_TORCH = "torch==2.13.0 --hash=sha256:e76f9bcecc52b8ff711239a2f7547d5353df95878ab232f0773c1d95928b92f8"
_WHEEL_FLAGS = ["--platform=macosx_14_0_arm64", "--python-version=3.11", "--only-binary=:all:", "--no-deps"]


def native_functions():
    """PyTorch's native_functions.yaml, downloaded once."""
    cache = Path(os.environ.get("OPGEN_CACHE", Path.home() / ".cache/rules_opgen")) / "torch-2.13.0"
    if not (cache / "native_functions.yaml").exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            Path(folder, "pin.txt").write_text(_TORCH)
            subprocess.run(
                [sys.executable, "-m", "pip", "download", "-qr", "pin.txt", *_WHEEL_FLAGS],
                cwd=folder,
                check=True,
            )
            with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
                extracted = wheel.extract("torchgen/packaged/ATen/native/native_functions.yaml", folder)
            os.replace(extracted, cache / "native_functions.yaml")
    return cache / "native_functions.yaml"
