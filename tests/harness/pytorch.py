"""A Python that has PyTorch and torch_npu."""

import os
import subprocess

from harness.paths import ROOT

# Without --no-deps, torch-npu would bring a PyTorch of its own choice.
_INSTALL = """
source tools/conda.sh
venv=$OPGEN_CACHE/venv-torch-2.13.0
install() {
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --no-compile torch==2.13.0 numpy pyyaml
  "$venv/bin/pip" install --quiet --no-compile --no-deps torch-npu==2.13.0
}
install_once "$venv" install >&2
echo "$venv/bin/python"
"""


def torch_python():
    """The one that OPGEN_TORCH_PYTHON names, or else one that is installed once."""
    named = os.environ.get("OPGEN_TORCH_PYTHON")
    return named or subprocess.check_output(["bash", "-euc", _INSTALL], cwd=ROOT, text=True).strip()
