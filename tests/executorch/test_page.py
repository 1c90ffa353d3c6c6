"""Keeps docs/other-targets/executorch.md true. test_executorch_bazel.py runs the page's Bazel command."""

import os
import re
import subprocess
import sys

from harness.manual import commands_in
from harness.paths import ROOT

PAGE = "docs/other-targets/executorch.md"


def test_its_commands_print_what_it_shows(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tools"), "PYTHON": sys.executable}
    commands = commands_in(PAGE)
    assert len(commands) >= 4
    for command, shown in commands:
        script = f'opgen() {{ "$PYTHON" -m opgen "$@" 2>&1; }}; {command}'
        result = subprocess.run(["sh", "-c", script], cwd=tmp_path, env=environment, stdout=subprocess.PIPE)
        assert (result.returncode, result.stdout.decode()) == (0, shown), command


def test_its_yaml_declares_the_functions_that_it_names(generate, write):
    text = re.search(r"(?s)```yaml\n(.*?)```", (ROOT / PAGE).read_text(encoding="utf-8"))[1]
    header = generate("--strict", write("functions.yaml", text))["parts/functions.h"]
    assert "namespace demo::native {" in header
    assert re.findall(r"Tensor& (\w+)\(", header) == ["scale_vector", "scale_any"]
