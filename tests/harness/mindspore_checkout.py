"""The MindSpore 2.4 checkout that the environment names, for the tests and the benchmark that need one."""

import os
from pathlib import Path
from typing import NamedTuple

HOW_TO_OPT_IN = (
    "set OPGEN_MINDSPORE_2_4 and OPGEN_MINDSPORE_2_4_INCLUDES, as docs/pyboost/mindspore-2.4.md says"
)


class Checkout(NamedTuple):
    root: Path
    include_dirs: list[Path]  # Of what MindSpore's own build downloads or finds.

    @property
    def op_files(self) -> Path:
        return self.root / "mindspore/ops/op_def/yaml"

    @property
    def aclnn_config(self) -> Path:
        return self.root / "mindspore/python/mindspore/ops_generate/aclnn_config.yaml"


def named_checkout() -> Checkout | None:
    root = os.environ.get("OPGEN_MINDSPORE_2_4")
    folders = os.environ.get("OPGEN_MINDSPORE_2_4_INCLUDES", "").split(os.pathsep)
    return Checkout(Path(root).resolve(), [Path(f).resolve() for f in folders if f]) if root else None
