"""The wheel of an extension, as pip sees it. Nothing here needs MindSpore."""

import io
import shutil
import subprocess
import sys
import sysconfig
import time
import zipfile

import pytest
from packaging.requirements import InvalidRequirement, Requirement

from harness.paths import ROOT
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


@pytest.mark.parametrize(("package", "project"), [("_ops", "ops"), ("ops_", "ops"), ("my__ops", "my_ops")])
def test_pip_installs_a_name_with_odd_underscores(tmp_path, package, project):
    path = tmp_path / f"{project}-1-{TAG}.whl"
    path.write_bytes(wheel(package, "1", TAG, [], FILES))
    install = [sys.executable, "-m", "pip", "install", "--no-index", f"--target={tmp_path / 'site'}", path]
    subprocess.run(install, check=True, capture_output=True)
    assert (tmp_path / "site" / package / "__init__.py").exists()


REQUIREMENTS = """\
scipy|scipy>=1.10|a.b-c[x, y] (>=1,<2rc1)|a==1.*|a~=1.2|a==1+cpu|a @ https://example.com/a.whl|\
a; python_version < "3.11" and (os_name == 'posix' or "x" not in sys_platform)|\
|scipy 1.10|scipy=1.10|scipy=>1|>=1|a>=|a>=1.*|a~=1|a>=1;|a; python < "3"|a; (os_name == "x"|a[|\
a>=1 b>=2"""


@pytest.mark.parametrize("text", REQUIREMENTS.split("|"))
def test_a_requirement_is_refused_if_pip_would_refuse_it(text):
    try:
        Requirement(text)
    except InvalidRequirement:
        with pytest.raises(UsageError, match="cannot be a requirement"):
            wheel("p", "1", TAG, [text], FILES)
    else:
        assert f"Requires-Dist: {text}\n".encode() in wheel("p", "1", TAG, [text], FILES)


def built_for(folder, release, more=b""):
    support = ROOT / "extension/mindspore/_support/release.py"
    start = f'from ._support import release\nrelease.require(__name__, "{release}")\n'
    files = {"__init__.py": start.encode(), "_support/release.py": support.read_bytes() + more}
    path = folder / release / f"p-1-{TAG}.whl"
    path.parent.mkdir()
    path.write_bytes(
        wheel("p", "1", TAG, [f"mindspore=={release}"], files | {"_native.so": release.encode()})
    )
    return path


def test_a_merged_wheel_picks_the_library_of_the_installed_release(opgen, tmp_path):
    wheels = [built_for(tmp_path, release) for release in ("2.10.0", "2.8.0")]
    assert opgen("merge-wheels", f"--out={tmp_path / 'all'}", *wheels).status == 0
    shutil.unpack_archive(tmp_path / "all" / wheels[0].name, tmp_path, "zip")
    assert "mindspore>=2.8.0,<=2.10.0" in (tmp_path / "p-1.dist-info/METADATA").read_text()

    def imported_beside(release):
        (tmp_path / "mindspore.py").write_text(f"__version__ = '{release}'\n")
        script = "import p; print(open(f'p/_native{p.release.LIBRARY_SUFFIX}').read())"
        result = subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path, capture_output=True, text=True)
        return result.stdout + result.stderr

    assert [imported_beside(release) for release in ("2.8.0", "2.10.0")] == ["2.8.0\n", "2.10.0\n"]
    assert "built for MindSpore 2.10.0 and 2.8.0, but this is MindSpore 2.9.0" in imported_beside("2.9.0")


def test_wheels_of_other_sources_are_not_merged(opgen, tmp_path):
    wheels = [built_for(tmp_path, "2.10.0"), built_for(tmp_path, "2.8.0", b"# edited")]
    assert "differ in their _support/release.py" in opgen("merge-wheels", f"--out={tmp_path}", *wheels).stderr


def test_another_release_gets_one_line_that_names_ours(tmp_path):
    (tmp_path / "mindspore").mkdir()
    (tmp_path / "mindspore/__init__.py").touch()
    (tmp_path / "mindspore/version.py").write_text("__version__ = '2.7.1'\n")
    command = [sys.executable, ROOT / "extension/mindspore/releases/installed.py"]
    result = subprocess.run(command, env={"PYTHONPATH": str(tmp_path)}, capture_output=True, text=True)
    assert (
        result.stderr == f"{tmp_path}/mindspore is MindSpore 2.7.1, but extensions need 2.8, 2.9 or 2.10.\n"
    )
