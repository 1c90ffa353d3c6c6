"""The Python package works away from the checkout."""

import zipfile

import pytest

from harness.paths import ROOT

DATA = [
    "templates/**/*.j2",
    "cmake/*",
    "runtime/include/**/*",
    "runtime/src/**/*",
    "kernel/include/**/*",
    "kernel/*.cc",
    "kernel/*.h",
    *(f"extension/**/*.{suffix}" for suffix in ("cc", "h", "lds", "py")),
]


def assert_generates(shell, opgen):
    shell("opgen", "new", "--out=ops", "scale")
    shell("opgen", "generate", "--strict", "--out=out", "ops")

    # The checkout finds nothing to change.
    assert ": 0 written, " in opgen("generate", f"--out={shell.folder}/out", shell.folder / "ops").stdout
    assert shell("opgen", "--help").stdout == opgen("--help").stdout


def test_pyproject_lists_every_package():
    text = (ROOT / "pyproject.toml").read_text()
    folders = {path.parent.relative_to(ROOT / "tools") for path in (ROOT / "tools/opgen").rglob("*.py")}
    assert [folder for folder in folders if f'"{".".join(folder.parts)}",' not in text] == []


@pytest.mark.full
def test_the_wheel_has_every_module_template_and_header_and_runs(installed, opgen):
    modules = [path for suffix in ("py", "bzl") for path in ROOT.glob(f"tools/opgen/**/*.{suffix}")]
    wanted = {str(path.relative_to(ROOT / "tools")) for path in modules}
    wanted |= {
        f"opgen/{path.relative_to(ROOT)}" for data in DATA for path in ROOT.glob(data) if path.is_file()
    }
    with zipfile.ZipFile(installed.wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("opgen/")} == wanted
    assert_generates(installed, opgen)


@pytest.mark.full
def test_pip_installs_from_git(shell, opgen):
    source = shell.copy_sources()
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        shell("git", "-C", source, *arguments)
    shell.install(f"git+{source.as_uri()}")
    assert_generates(shell, opgen)
