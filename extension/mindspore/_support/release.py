"""Keeps the package's library from being loaded beside a MindSpore whose C++ interface may differ."""

from pathlib import Path

import mindspore

FOLDER = Path(__file__).parent.parent
# `opgen merge-wheels` adds the libraries for other releases, each with its version in its name.
_OTHERS = [library.stem.partition("-")[2] for library in FOLDER.glob("_native-*.so")]
LIBRARY_SUFFIX = f"-{mindspore.__version__}.so" if mindspore.__version__ in _OTHERS else ".so"


def require(package: str, built_for: str) -> None:
    releases = [built_for, *sorted(_OTHERS)]
    if mindspore.__version__ not in releases:
        raise ImportError(
            f"{package} was built for MindSpore {' and '.join(releases)}, but this is MindSpore "
            f"{mindspore.__version__}. Install mindspore=={built_for}, or build {package} again.",
            name=package,
        )
