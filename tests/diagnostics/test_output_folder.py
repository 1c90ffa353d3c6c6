"""What `opgen generate` may do to a folder that is not all its own."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness.paths import ROOT

RECORD = ".opgen-mindspore-2.4.json"
RECORD_V1 = Path(__file__).with_name("record_v1.json")
COMMON = "mindspore/ops/kernel/common/pyboost/auto_generate"


@pytest.fixture(autouse=True)
def ops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("ops")
    for name in ("add", "relu"):
        shutil.copy(ROOT / f"ops/{name}_op.yaml", "ops")


@pytest.fixture
def generate(opgen, read_tree):
    def generate(out="out"):
        result = opgen("generate", f"--out={out}", "ops")
        assert (result.status, result.stderr) == (0, "")
        return result.stdout, read_tree(Path(out))

    return generate


def edit_add():
    Path("ops/add_op.yaml").write_text(Path("ops/add_op.yaml").read_text().replace("alpha", "beta"))


def generate_in_a_process(prelude="", **options):
    command = [sys.executable, "-Bc", f"{prelude}\nimport opgen.__main__", "generate", "--out=out", "ops"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tools"), "XDG_CACHE_HOME": os.path.abspath("cache")}
    return subprocess.run(command, env=environment, capture_output=True, text=True, **options)


def test_only_files_whose_bytes_change_are_written(generate):
    summary, before = generate()
    count = len(before) - 1
    assert summary == f"out: {count} written, 0 kept, 0 removed\n"
    for path in before:
        os.utime(f"out/{path}", (0, 0))
    assert generate() == (f"out: 0 written, {count} kept, 0 removed\n", before)

    edit_add()
    summary, after = generate()

    changed = {path for path in after if after[path] != before[path]}
    assert {path for path in after if os.path.getmtime(f"out/{path}")} == changed
    assert {Path(path).name for path in changed} == {"add.h", "add.cc", RECORD}
    assert summary == f"out: {len(changed) - 1} written, {count + 1 - len(changed)} kept, 0 removed\n"


def test_an_op_that_is_gone_takes_along_only_what_was_generated_and_not_edited(generate):
    _, before = generate()
    mine = {f"{COMMON}/mine.h": b"mine\n", f"{COMMON}/relu.h": b"edited\n"}
    for path, data in mine.items():
        Path("out", path).write_bytes(data)
    os.remove("ops/relu_op.yaml")

    summary, after = generate()

    assert after == generate("fresh")[1] | mine
    assert summary.endswith(f" {sum('relu' in path for path in before) - 1} removed\n")


def test_an_error_leaves_the_folder_as_it_was(opgen, generate, read_tree):
    _, before = generate()
    edit_add()
    Path("ops/relu_op.yaml").write_text("relu: [\n")
    assert opgen("generate", "--out=out", "ops").status == 1
    assert read_tree(Path("out")) == before


def test_a_record_of_version_1_is_understood(generate):
    os.makedirs("out/gone")
    shutil.copy(RECORD_V1, f"out/{RECORD}")
    Path("out/gone/old.h").write_text("as written\n")
    Path("out/gone/edited.h").write_text("edited\n")
    assert generate()[0].endswith(" 1 removed\n")
    assert os.listdir("out/gone") == ["edited.h"]


def test_a_record_cannot_name_files_outside_the_folder(generate):
    digests = json.loads(RECORD_V1.read_text())["files"]["gone/old.h"]
    outside = Path("outside.h")
    outside.write_text("as written\n")
    os.mkdir("out")
    files = {"../outside.h": digests, str(outside.absolute()): digests}
    Path("out", RECORD).write_text(json.dumps({"version": 1, "files": files}))
    assert generate()[0].endswith(" 0 removed\n")
    assert outside.exists()


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"version": 2}', "a newer opgen wrote this folder"),
        ("{", "this record of generated files is damaged"),
    ],
)
def test_a_record_that_cannot_be_trusted_stops_the_run(opgen, record, message):
    os.mkdir("out")
    Path("out", RECORD).write_text(record)
    assert opgen("generate", "--out=out", "ops").stderr.startswith(f"out/{RECORD}:1:1: error: {message}")
    assert os.listdir("out") == [RECORD]


def test_a_file_in_place_of_the_folder_is_named(opgen):
    Path("out").touch()
    result = opgen("generate", "--out=out", "ops")
    assert (result.status, result.stderr) == (1, f"out/{RECORD}:1:1: error: Not a directory\n")


FULL_DISK = """
import errno, os
write, room = os.write, 12_000
def write_while_there_is_room(descriptor, data):
    global room
    if not room:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    room -= (size := write(descriptor, data[:room]))
    return size
os.write = write_while_there_is_room
"""


def test_a_full_disk_leaves_every_generated_file_as_it_was(generate, read_tree):
    _, before = generate()
    edit_add()

    result = generate_in_a_process(FULL_DISK)

    assert result.returncode == 1
    assert result.stderr.startswith("out/mindspore/")
    assert result.stderr.endswith(":1:1: error: No space left on device\n")
    assert read_tree(Path("out")) | {RECORD: b""} == before | {RECORD: b""}


def test_a_write_that_the_system_cuts_short_leaves_nothing():
    result = generate_in_a_process(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert (result.returncode, result.stderr) == (1, f"out/{RECORD}:1:1: error: File too large\n")
    assert os.listdir("out") == []


KILL = """
import itertools, os, signal
function, calls = os.{0}, itertools.count(1)
os.{0} = lambda *args: signal.raise_signal(signal.SIGKILL) if next(calls) == {1} else function(*args)
"""


@pytest.mark.parametrize(("function", "call"), [("write", 1), ("write", 5), ("replace", 12)])
def test_a_killed_run_leaves_whole_files_and_the_next_one_cleans_up(generate, read_tree, function, call):
    _, old = generate()
    edit_add()
    shutil.copy(ROOT / "ops/mul_op.yaml", "ops")
    _, new = generate("new")

    assert generate_in_a_process(KILL.format(function, call)).returncode == -signal.SIGKILL

    for path, data in read_tree(Path("out")).items():
        assert path.startswith(".opgen-") or data in (old.get(path), new[path])
    os.remove("ops/mul_op.yaml")
    assert generate()[1] == generate("fresh")[1]
