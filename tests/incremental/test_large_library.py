"""A library of over 1,024 files is read in parts."""

import shutil
from collections import Counter

import pytest

OP = "%s: {args: {%s: {dtype: tensor}}, returns: {y: {dtype: tensor}}}\n"
BUILD = """\
load("@rules_opgen//rules:defs.bzl", "op_library", "pyboost_sources")
op_library(name = "ops", srcs = glob(["*_op.yaml"]), docs = ["first_doc.yaml"])
pyboost_sources(name = "two", ops = [":ops"], only = ["op0", "op999"])
"""


def write_library(workspace):
    for number in range(1025):
        workspace.write(f"large/op{number}_op.yaml", OP % (f"op{number}", "x"))
    workspace.write("large/first_doc.yaml", "op0: {description: Its op is in another part.}\n")
    workspace.write("large/BUILD.bazel", BUILD)


@pytest.fixture
def large(checkout):
    write_library(checkout)
    yield checkout
    shutil.rmtree(checkout.root / "large")


@pytest.mark.full
def test_an_edit_reads_one_part_and_checks_still_span_all(large):
    assert Counter(action.mnemonic for action in large.build("//large:two"))["OpgenSplit"] == 5
    (register,) = (large.root / "bazel-bin/large/two").rglob("op_register.cc")
    assert "RegisterOp0OpDef" in register.read_text() and "RegisterOp999OpDef" in register.read_text()

    large.write("large/op0_op.yaml", OP % ("op0", "other"))
    ran = Counter(action.mnemonic for action in large.build("//large:two"))
    assert ran == {"OpgenSplit": 1, "OpgenGenerate": 1, "OpgenValidate": 2}

    large.write("large/op0_op.yaml", (OP % ("op0", "x")).replace("{args", "{class: {name: Op999}, args"))
    assert "both have the class 'Op999'" in large.run("build", "//large:ops", check=False).stderr
