"""Keeps the package's library from being loaded beside a MindSpore whose C++ interface may differ."""

import mindspore


def require(package: str, built_for: str) -> None:
    if mindspore.__version__ != built_for:
        raise ImportError(
            f"{package} was built for MindSpore {built_for}, but this is MindSpore {mindspore.__version__}. "
            f"Install mindspore=={built_for}, or build {package} again.",
            name=package,
        )
