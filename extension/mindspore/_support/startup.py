"""The last steps of the package's import."""

import importlib
import importlib.util
import os

from .internals import inline_in_bytecode
from .release import FOLDER

_VENDOR_PATH = "ASCEND_CUSTOM_OPP_PATH"  # MindSpore and CANN read it when the first op runs on Ascend.


def finish(package: str) -> None:
    inline_in_bytecode(package.partition(".")[0], (str(FOLDER / "__init__.py"), str(FOLDER / "_support")))
    if vendors := sorted(str(folder) for folder in FOLDER.glob("vendors/*/")):
        others = [folder for folder in os.environ.get(_VENDOR_PATH, "").split(":") if folder]
        os.environ[_VENDOR_PATH] = ":".join(dict.fromkeys(vendors + others))
    if importlib.util.find_spec(f"{package}._on_import"):
        importlib.import_module(f"{package}._on_import")
