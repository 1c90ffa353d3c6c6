"""Reads which ops an installed MindSpore 2.10 has, without importing it.

The repository rule runs this file with MindSpore's own interpreter, so it imports only the standard library.
"""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import TypedDict

_CLASS_HEADERS = "include/mindspore/ccsrc/include/pynative/utils/pyboost/auto_generate"
_CALL = re.compile(r"class \w+ (\w+) : public .*?virtual (.*?) Call\((.*?)\) = 0;", re.DOTALL)
# MindSpore keeps the primitives of C++ and those of Python in one namespace with ours.
_PRIMITIVES = (
    ("include/mindspore/ops/include/primitive", "*.h", r"\bkPrim(\w+)"),
    ("include/mindspore/core/include/ir", "*.h", r"\bkPrim(\w+)"),
    ("ops", "*.py", r"(?m)^class (\w+)\([\w.]*Primitive\w*\)"),
)


class BuiltInClass(TypedDict):
    name: str
    result: str
    parameters: list[list[str]]  # A type and a name each.


class WheelIndex(TypedDict):
    primitives: list[str]
    classes: dict[str, BuiltInClass]  # By the op's name.


def index_wheel(root: Path) -> WheelIndex:
    primitives = {
        name
        for folder, files, pattern in _PRIMITIVES
        for path in (root / folder).rglob(files)
        for name in re.findall(pattern, path.read_text(encoding="utf-8", errors="replace"))
    }
    classes: dict[str, BuiltInClass] = {}
    for header in sorted((root / _CLASS_HEADERS).glob("*.h")):
        text = header.read_text(encoding="utf-8", errors="replace").replace("mindspore::", "")
        if call := _CALL.search(text):
            parameters = [[*found] for found in re.findall(r"const (.*?) &(\w+)", call[3])]
            classes[header.stem] = {"name": call[1], "result": call[2], "parameters": parameters}
    return {"primitives": sorted(primitives), "classes": classes}


if __name__ == "__main__":
    print(json.dumps(index_wheel(Path(sys.argv[1]))))
