"""`opgen cmake-dir`."""

from pathlib import Path

from opgen.command import Command

_PACKAGE = Path(__file__).resolve().parent
# A wheel has the module inside the package; a checkout has it at its root.
_INSTALLED = _PACKAGE / "cmake"
_FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent.parent / "cmake"

COMMAND = Command("Prints the folder of the CMake package.", "", lambda run: run.print(_FOLDER.as_posix()))
