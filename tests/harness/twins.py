"""Extensions whose classes take the place of MindSpore's own, written from the corpus's op files."""

import json
import re
from pathlib import Path

import yaml

from harness.paths import ROOT

SCRIPTS = ROOT / "tests/mindspore_2_10/replacing"

_BUILD = """\
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_opgen//rules:defs.bzl", "mindspore_extension", "op_library")

OP_FILES = glob(["*_op.yaml"])

op_library(
    name = "ops",
    srcs = OP_FILES,
    aclnn_config = "aclnn_config.yaml",
    allow = ["unused-entry"],  # The table misspells some ops, which matters once their `dispatch` changes.
    templates = glob(["*.j2"], allow_empty = True),
)

cc_library(name = "headers", hdrs = glob(["*.h"]), includes = ["."])

mindspore_extension(
    name = "{name}",
    srcs = glob(["*.cc"], allow_empty = True),
    classes = {classes},
    copts = ["-O0"],
    ops = [":ops"],
    replaces = [file.removesuffix("_op.yaml") for file in OP_FILES],
    shards = 1,
    deps = [":headers"],
)
"""

# Each class says that it was called, and one can be told to swap its arguments.
_PROBES = """
{% block includes %}
#include "probe.h"
{% if body.kind == Kind.ACLNN %}
#include "opgen/internal/aclnn.h"
{% endif %}
{% endblock %}

{% block enter %}
  probe::Record("{{ op.name }}");
{% if op.name == "SWAPPED" %}
  if (probe::ShouldSwap()) return Call(other, input);
{% endif %}
{{ super() }}{% endblock %}
"""
SWAPPED = "div"


def has_generated_body(op, backend):
    dispatch = op["dispatch"]
    is_special = backend in dispatch["unimplemented"] or backend in dict(dispatch["prefixes"])
    return not (op["is_view"] or is_special)


def write_twins(workspace, name, ops, corpus, *, backend=None, dispatch=None, blocks="", entries=()):
    """Writes the package `name`. `dispatch` replaces each op's own. `entries` are aclnn calls by op."""
    table = yaml.safe_load((corpus / "mindspore-2.7/aclnn_config.yaml").read_text())
    for op in ops.values():
        text = Path(op["location"]["file"]).read_text(encoding="utf-8")
        body = yaml.load(text, yaml.BaseLoader)[op["name"]] | ({"dispatch": dispatch} if dispatch else {})
        if op["name"] in entries:
            body["dispatch"], table[op["class_name"]] = {"enable": True}, entries[op["name"]]
        workspace.write(f"{name}/{op['name']}_op.yaml", yaml.dump({op["name"]: body}, sort_keys=False))
    workspace.write(f"{name}/aclnn_config.yaml", yaml.dump(table))
    classes = json.dumps([backend] if backend else [])
    workspace.write(f"{name}/BUILD.bazel", _BUILD.format(name=name, classes=classes))
    for header in SCRIPTS.glob("*.h"):
        workspace.write(f"{name}/{header.name}", header.read_text())
    if backend:
        template = (ROOT / f"templates/mindspore/common/{backend}.cc.j2").read_text()
        workspace.write(f"{name}/{backend}.cc.j2", template + _PROBES.replace("SWAPPED", SWAPPED) + blocks)


def digest_kernels(module, headers):
    """A source that defines the kernel which each of `headers` declares."""
    lines = ['#include "digest.h"']
    for header in headers:
        name, parameters = re.search(r"void (\w+Kernel)\((.*?)\);", header.read_text(), re.DOTALL).groups()
        arguments = ", ".join(re.findall(r"(\w+)(?:,|$)", parameters))
        lines.append(f'#include "{module}/{header.name}"')
        lines.append(f"void {module}::{name}({parameters}) {{ Digest{{{arguments}}}; }}")
    return "\n".join(lines) + "\n"
