"""The Python package works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from harness.paths import ROOT

PACKAGED = ["pyproject.toml", "README.md", "LICENSE", "tools/opgen", "templates"]
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))
}


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def source(tmp_path):
    """A copy, because setuptools leaves build/ and an egg-info beside the sources."""
    copy = tmp_path / "source"
    copy.mkdir()
    for path in PACKAGED:
        if (ROOT / path).is_dir():
            shutil.copytree(ROOT / path, copy / path, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / path, copy)
    return copy


def build_wheel(source):
    """By way of an sdist, so that this is checked too."""
    run(sys.executable, "-m", "build", f"--outdir={source.parent}/dist", cwd=source)
    (wheel,) = source.parent.glob("dist/*.whl")
    return wheel


def install_and_generate(requirement, source, opgen):
    folder = source.parent
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run("venv/bin/pip", "install", "--quiet", requirement, cwd=folder)
    shutil.rmtree(source)

    run("venv/bin/opgen", "new", "--out=ops", "scale", cwd=folder)
    run("venv/bin/opgen", "generate", "--strict", "--out=out", "ops", cwd=folder)

    # The checkout finds nothing to change.
    assert ": 0 written, " in opgen("generate", f"--out={folder}/out", folder / "ops").stdout
    assert run("venv/bin/opgen", "--help", cwd=folder) == opgen("--help").stdout


def test_pyproject_lists_every_package():
    text = (ROOT / "pyproject.toml").read_text()
    folders = {path.parent.relative_to(ROOT / "tools") for path in (ROOT / "tools/opgen").rglob("*.py")}
    assert [folder for folder in folders if f'"{".".join(folder.parts)}",' not in text] == []


@pytest.mark.full
def test_the_wheel_has_every_module_and_template_and_runs(source, opgen):
    wheel = build_wheel(source)
    wanted = {str(path.relative_to(source / "tools")) for path in source.glob("tools/**/*.py")}
    wanted |= {f"opgen/{path.relative_to(source)}" for path in source.glob("templates/*/*")}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("opgen/")} == wanted
    install_and_generate(wheel, source, opgen)


@pytest.mark.full
def test_pip_installs_from_git(source, opgen):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        run("git", *arguments, cwd=source)
    install_and_generate(f"git+{source.as_uri()}", source, opgen)
