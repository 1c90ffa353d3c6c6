"""The wheel of an extension, as pip sees it. Nothing here needs MindSpore."""

import io
import subprocess
import sys
import sysconfig
import time
import zipfile

import pytest

from opgen.diagnostics import UsageError
from opgen.mindspore.wheel import wheel

PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
TAG = f"{PYTHON}-{PYTHON}-{sysconfig.get_platform().replace('-', '_').replace('.', '_')}"
FILES = {"__init__.py": b"VALUE = 7\n", "data/a, b.txt": b"\xff"}


def test_pip_installs_it(tmp_path):
    path = tmp_path / f"my_ops-1.0rc1+cpu-{TAG}.whl"
    path.write_bytes(wheel("My_Ops", "1.0rc1+cpu", TAG, ["absent>=1"], FILES))
    install = [sys.executable, "-m", "pip", "install", "--no-index", f"--target={tmp_path / 'site'}", path]
    assert "absent>=1" in subprocess.run(install, capture_output=True, text=True).stderr
    subprocess.run([*install, "--no-deps"], check=True, capture_output=True)
    assert {name: (tmp_path / "site/My_Ops" / name).read_bytes() for name in FILES} == FILES


def test_the_record_has_every_file():
    with zipfile.ZipFile(io.BytesIO(wheel("p", "1", TAG, [], {"a": b""}))) as archive:
        rows = archive.read("p-1.dist-info/RECORD").decode().splitlines()
        assert [row.partition(",")[0] for row in rows] == archive.namelist()
    assert rows[0] == "p/a,sha256=47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU,0"


def test_neither_the_time_nor_the_order_changes_it(monkeypatch):
    first = wheel("p", "1", TAG, [], FILES)
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert wheel("p", "1", TAG, [], dict(reversed(FILES.items()))) == first


@pytest.mark.parametrize("version", ["", "v1", "1.0-beta", "01", "1.0 "])
def test_a_version_that_pip_would_refuse_or_respell(version):
    with pytest.raises(UsageError, match="cannot be the version of a wheel"):
        wheel("p", version, TAG, [], FILES)
