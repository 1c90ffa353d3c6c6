"""Commands as they were typed, and an output folder as it was stored."""

import json
import shlex
from pathlib import Path

import pytest

from harness.scratch import copy_sources

HERE = Path(__file__).parent
COMMANDS = json.loads((HERE / "command_line/commands.json").read_text())
STORED = json.loads((HERE / "command_line/output_folder.json").read_text())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(copy_sources(tmp_path, HERE))
    return tmp_path / "out"


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("case", COMMANDS, ids=lambda case: case["command"])
def test_a_command_gives_what_it_gave(opgen, folder, case):
    result = opgen(*shlex.split(case["command"]))
    assert result.status == case.get("status", 0), result.stderr
    assert case.get("prints", "") in result.stdout + result.stderr
    assert set(case.get("writes", [])) <= files_in(folder)
    for path, text in case.get("holds", {}).items():
        assert text in (folder / path).read_text()


@pytest.fixture
def stored(folder):
    for path, text in STORED["files"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return folder


def test_a_stored_folder_is_brought_up_to_date(opgen, stored):
    result = opgen(*shlex.split(STORED["command"]))
    assert (result.status, result.stderr) == (0, "")
    fresh = stored.with_name("fresh")
    opgen(*shlex.split(STORED["command"].replace("--out=out", "--out=fresh")))
    generated = [path for path in files_in(fresh) if not path.startswith(".")]
    assert len(generated) >= len(STORED["files"]) - 1
    for path in generated:
        assert (stored / path).read_bytes() == (fresh / path).read_bytes()


def test_a_stored_record_says_what_may_be_removed(opgen, stored):
    edited = "mindspore/ops/kernel/cpu/pyboost/auto_generate/stretch.cc"
    (stored / edited).write_text("// Mine now.\n")
    (stored / "stretch_notes.txt").write_text("Mine.\n")
    assert opgen("generate", "--out=out", "--backends=cpu", "pyboost/more.yaml").status == 0
    assert {path for path in files_in(stored) if "stretch." in path} == {edited}
    assert (stored / "stretch_notes.txt").exists()
