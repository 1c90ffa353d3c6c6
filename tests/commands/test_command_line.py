"""What all commands share: help, usage errors, the form of diagnostics, and template overrides."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness.paths import ROOT
from opgen import __version__, targets

COMMANDS = [
    "generate",
    "check",
    "dump",
    "new",
    "explain",
    "docs",
    "kernel-meta",
    "fuse",
    "tune",
    "merge-wheels",
    "cmake-dir",
]
ADD = ROOT / "ops/add_op.yaml"
ASCEND = "mindspore/ops/kernel/ascend/pyboost/auto_generate"


def in_a_process(*arguments, prelude="", **options):
    command = [sys.executable, "-c", f"{prelude}\nimport opgen.__main__", *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tools")}
    return subprocess.run(command, env=environment, stderr=subprocess.PIPE, text=True, **options)


def test_version(opgen):
    assert opgen("--version").stdout == f"opgen {__version__}\n"


def test_the_overview_lists_every_command(opgen):
    overview = opgen("--help").stdout
    assert re.findall(r"(?m)^  ([a-z-]+)  ", overview) == COMMANDS
    assert (opgen().status, opgen().stderr) == (2, overview)


@pytest.mark.parametrize(
    "arguments",
    [*([name] for name in COMMANDS), *(["generate", f"--target={name}"] for name in targets.MODULES)],
)
def test_help_shows_public_flags_and_the_manual_has_each(opgen, arguments):
    text = opgen(*arguments, "--help").stdout
    assert text.startswith(f"usage: opgen {arguments[0]} ")
    assert text == opgen("help", *arguments).stdout
    assert "Private" not in text
    manual = (ROOT / "docs/reference/cli.md").read_text()
    assert [
        flag for flag in re.findall(r"(?m)^  --(?:\[no\])?(\w+)", text) if f"--{flag}" not in manual
    ] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["genrate"], "unknown command 'genrate'; did you mean 'generate'?"),
        (["check"], "name at least one file or folder to read"),
        (["generate", ADD], "--out is required"),
        (["check", "--stict", ADD], "unknown flag --stict; did you mean '--strict'?"),
        (["check", "--target", "padle", ADD], "unknown target 'padle'; did you mean 'paddle'?"),
        (["check", "--allow=empty", ADD], "unknown kind of warning 'empty'; did you mean 'empty-file'?"),
        (["check", "--format=xml", ADD], "flag --format=xml: value should be one of <text|json>"),
        (["explain"], "name the op to explain"),
        (["explain", "ad", ADD], "there is no op 'ad'; did you mean 'add'?"),
        (["new"], "name exactly one op"),
        (["new", "../f"], "an op's name must be an identifier (ASCII letters, digits and _), not '../f'"),
        (["new", "op_register"], "an op cannot be named 'op_register': a generated file has that name"),
        (
            ["generate", "--out=out", "--template=op.hh.j2", ADD],
            "mindspore-2.4 has no template 'op.hh.j2'; did you mean 'op.h.j2'?",
        ),
    ],
)
def test_bad_usage(opgen, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = opgen(*arguments)
    assert (result.status, result.stdout, result.stderr) == (2, "", f"opgen: error: {message}\n")
    assert os.listdir() == []


def test_diagnostics_as_json(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("f_op.yaml").write_text("f: 1\nf: 2\n")
    result = opgen("check", "--format=json", "f_op.yaml")
    place = {"file": "f_op.yaml", "line": 2, "column": 1}
    note = place | {"line": 1, "message": "this one is ignored"}
    error = "op 'f' must be a mapping, not '2'"
    assert result.status == 1
    assert json.loads(result.stderr) == [
        place
        | {"severity": "error", "kind": "repeated-key", "message": "key 'f' is repeated", "notes": [note]},
        place | {"column": 4, "severity": "error", "kind": None, "message": error, "notes": []},
    ]
    assert json.loads(opgen("check", "--format=json", ADD).stderr) == []


def test_dump(opgen):
    add = json.loads(opgen("dump", ADD).stdout)["add"]
    assert [(arg["name"], arg["dtype"], arg["default"]) for arg in add["args"]] == [
        ("input", "tensor", None),
        ("other", "tensor", None),
        ("alpha", "number", "1"),
    ]
    assert add["location"] == {"file": str(ADD), "line": 1, "column": 1}


def test_the_aclnn_table_counts_when_a_glob_brings_it_along(opgen, tmp_path):
    assert opgen("generate", f"--out={tmp_path}", *(ROOT / "ops").glob("*.yaml")).status == 0
    assert "LAUNCH_ACLNN(aclnnCat," in (tmp_path / ASCEND / "concat.cc").read_text()


def test_an_override_changes_only_the_files_of_its_template(opgen, tmp_path):
    opgen("generate", f"--out={tmp_path}/out", ADD)
    template = tmp_path / "ascend.cc.j2"
    template.write_text(
        '{% extends "backend.cc.j2" %}{% block launch %}    Mine({{ body.function }});\n{% endblock %}'
    )

    result = opgen("generate", f"--out={tmp_path}/out", f"--template={template}", ADD)

    assert ": 1 written, " in result.stdout
    assert "    Mine(aclnnAdd);\n  }));\n" in (tmp_path / "out" / ASCEND / "add.cc").read_text()


def test_a_closed_pipe_is_no_error_to_report():
    reader, writer = os.pipe()
    os.close(reader)
    result = in_a_process("dump", ADD, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


def test_output_that_cannot_be_written_is_one_line():
    with ADD.open() as read_only:
        result = in_a_process("dump", ADD, stdout=read_only)
    assert (result.returncode, result.stderr) == (1, "opgen: error: cannot print: Bad file descriptor\n")


@pytest.mark.parametrize(
    ("command", "closed", "status", "stderr"),
    [
        ("dump", 1, 1, "opgen: error: cannot print: Bad file descriptor\n"),
        ("check", 1, 0, ""),
        ("no-such-command", 2, 2, ""),
    ],
)
def test_a_closed_stream(command, closed, status, stderr):
    result = in_a_process(command, ADD, preexec_fn=lambda: os.close(closed))
    assert (result.returncode, result.stderr) == (status, stderr)


def test_a_repeated_list_adds_up(opgen, tmp_path):
    dumped = opgen("dump", "--ops=add", "--ops", "mul,relu,", ROOT / "ops").stdout
    assert list(json.loads(dumped)) == ["add", "mul", "relu"]
    opgen("generate", f"--out={tmp_path}", "--backends=cpu", "--backends=gpu", ADD)
    assert sorted(os.listdir(tmp_path / "mindspore/ops/kernel")) == ["common", "cpu", "gpu"]


def test_a_flag_that_is_replaced_is_a_remark_and_an_empty_one_a_slip(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = opgen("generate", "--out=a", "--out=b", ADD)
    warning = "<command line>:1:1: warning: --out takes one value, so only 'b' counts [ignored-flag]\n"
    assert (result.status, result.stderr, os.listdir()) == (0, warning, ["b"])
    result = opgen("check", "--target=executorch", "--native_functions=", ROOT / "examples/executorch")
    assert "error: --native_functions is empty, so it has no effect [ignored-flag]" in result.stderr


def test_a_bug_is_one_line_too():
    result = in_a_process("check", ADD, prelude="import opgen.sources; del opgen.sources.Sources.find")
    assert result.returncode == 70
    assert re.fullmatch(r"opgen: internal error: AttributeError.*please report it.*\n", result.stderr)
