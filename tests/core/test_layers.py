"""Who may know what. See docs/develop/architecture.md."""

import ast
import re

from harness.paths import ROOT

ADAPTER = ROOT / "extension/mindspore"
OUR_HEADERS = ("opgen/", "extension/mindspore/")


def files(folder, *patterns):
    return [path for pattern in patterns for path in folder.rglob(pattern)]


def outside_releases(*patterns):
    return [path for path in files(ADAPTER, *patterns) if ADAPTER / "releases" not in path.parents]


def includes(path):
    return re.findall(r'#include "(.+)"', path.read_text())


def test_the_core_includes_only_itself():
    found = {name for path in files(ROOT / "kernel", "*.h", "*.cc") for name in includes(path)}
    assert found
    assert [
        name for name in found if not any((ROOT / base / name).exists() for base in (".", "kernel/include"))
    ] == []
    assert {name.partition("/")[0] for name in found} == {"kernel", "opgen"}


def test_only_a_release_includes_mindspores_headers():
    found = {(path.name, name) for path in outside_releases("*.h", "*.cc") for name in includes(path)}
    assert found
    assert [
        pair for pair in found if not (pair[1].startswith(OUR_HEADERS) or (ROOT / pair[1]).exists())
    ] == []


def test_only_a_release_imports_mindspores_private_modules():
    modules = set()
    for path in outside_releases("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module)
            elif isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
    assert {name for name in modules if name.startswith("mindspore")} == {"mindspore", "mindspore.ops"}


def test_the_adapter_for_pytorch_includes_nothing_of_it():
    texts = [path.read_text() for path in files(ROOT / "extension/torch", "*.h", "*.cc")]
    assert texts
    assert [line for text in texts for line in re.findall(r'#include [<"](?:torch|ATen|c10)/.*', text)] == []


def test_no_rule_names_a_release():
    rules = files(ROOT / "rules", "*.bzl")
    assert rules
    assert [path.name for path in rules if re.search(r"v2_\d", path.read_text())] == []
