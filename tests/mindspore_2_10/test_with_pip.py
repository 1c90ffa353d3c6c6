"""opgen_add_extension: the tutorial's op, built by pip with the installed opgen, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from harness.manual import files_in
from harness.paths import ROOT

pytestmark = pytest.mark.full

PACKAGED = ["tools/opgen", "templates", "cmake", "runtime", "kernel", "extension"]


def test_it_gives_a_gradient_and_an_edit_compiles_one_op(tmp_path, wheel):
    source, project, venv = tmp_path / "source", tmp_path / "project", tmp_path / "venv"
    for folder in PACKAGED:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    project.mkdir()
    files = files_in("docs/package/tutorial-extension.md") | files_in("docs/set-up/cmake.md")
    files["other_op.yaml"] = files["leaky_square_op.yaml"].replace("leaky_square", "other")
    files["other.cc"] = (
        files["leaky_square.cc"].replace("leaky_square", "other").replace("LeakySquare", "Other")
    )
    for name, text in files.items():
        (project / name).write_text(text)

    environment = {**os.environ, "PYTHONPATH": "", "PATH": f"{venv}/bin{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        result = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout + result.stderr

    run(sys.executable, "-m", "venv", "--without-pip", venv)
    install = [sys.executable, "-m", "pip", f"--python={venv}/bin/python", "install"]
    run(*install, source, "scikit-build-core==0.11.6", "ninja==1.13.0")
    shutil.rmtree(source)
    # The environment is lent MindSpore, so that pip need not unpack its 2.5 GB again.
    (site,) = venv.glob("lib/*/site-packages")
    (site / "lent.pth").write_text(f"{wheel.parent}\n")

    def compiled():
        log = run(*install, "--verbose", "--no-build-isolation", "--no-deps", ".")
        return re.findall(r"Building CXX object \S*?\.dir/(\S*)\.o", log)

    assert "leaky_square.cc" in compiled()
    assert "graph gradient: [0.5, 6.0]" in run(venv / "bin/python", "try_it.py")
    (project / "other_op.yaml").write_text(files["other_op.yaml"].replace("cast: int", "cast: int, bool"))
    assert compiled() == ["opgen/my_ops/src/other/op_def.cc"]
