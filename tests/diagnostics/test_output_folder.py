"""What `opgen generate` may do to a folder that is not all its own."""

import errno
import fcntl
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from harness.frameworks import diagnostics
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


def warned_of(result, kind):
    return {line.partition(":")[0] for line in diagnostics(result) if line.endswith(f"[{kind}]")}


def test_an_op_that_is_gone_takes_along_only_what_was_generated_and_not_edited(opgen, generate, read_tree):
    _, before = generate()
    mine = {f"{COMMON}/mine.h": b"mine\n", f"{COMMON}/relu.h": b"edited\n"}
    for path, data in mine.items():
        Path("out", path).write_bytes(data)
    os.remove("ops/relu_op.yaml")

    first, second = (opgen("generate", "--out=out", "ops") for _ in range(2))

    fresh = generate("fresh")[1]
    assert read_tree(Path("out")) | {RECORD: b""} == fresh | mine | {RECORD: b""}
    assert first.stdout.endswith(f" {sum('relu' in path for path in before) - 1} removed\n")
    assert warned_of(first, "leftover-file") == warned_of(second, "leftover-file") == {f"out/{COMMON}/relu.h"}
    assert opgen("generate", "--strict", "--out=out", "ops").status == 1
    for path in mine:
        os.remove(f"out/{path}")
    assert generate()[1] == fresh


def test_without_the_record_each_run_names_the_files_of_an_op_that_is_gone(opgen, generate):
    _, before = generate()
    generate("out/mindspore/inner")
    Path(f"out/{COMMON}/mine.h").write_text("mine\n")
    os.remove(f"out/{RECORD}")
    os.remove("ops/relu_op.yaml")
    left = {f"out/{path}" for path in before if "relu" in path}
    for _ in range(2):
        assert warned_of(opgen("generate", "--out=out", "ops"), "leftover-file") == left
    assert all(map(os.path.exists, left))


def test_an_error_leaves_the_folder_as_it_was(opgen, generate, read_tree):
    _, before = generate()
    edit_add()
    Path("ops/relu_op.yaml").write_text("relu: [\n")
    assert opgen("generate", "--out=out", "ops").status == 1
    assert read_tree(Path("out")) == before


def test_a_record_of_version_1_is_understood(opgen):
    os.makedirs("out/gone")
    shutil.copy(RECORD_V1, f"out/{RECORD}")
    Path("out/gone/old.h").write_text("as written\n")
    Path("out/gone/edited.h").write_text("edited\n")
    assert opgen("generate", "--out=out", "ops").stdout.endswith(" 1 removed\n")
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
        (r'{"version": 1, "files": {"a\u0000b": []}}', "this record of generated files is damaged"),
        (r'{"version": 1, "files": {"\ud800": []}}', "this record of generated files is damaged"),
        pytest.param("[" * 100_000, "this record of generated files is damaged", id="deep"),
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


def test_a_file_of_the_users_own_stops_the_run_before_anything_is_written(opgen, read_tree):
    shutil.copytree(ROOT / "examples/executorch", "ex")
    before = read_tree(Path("ex"))
    result = opgen("generate", "--target=executorch", "--allow=assumed-key", "--out=ex", "ex")
    assert result.status == 1
    assert "ex/kernels.cc:1:1: error: opgen did not write this file, and will not replace it" in result.stderr
    assert read_tree(Path("ex")) == before


def saved(read_tree):
    """The copies, by the path of their original."""
    return sorted(
        (path.rpartition(".")[0], data) for path, data in read_tree(Path("out/.opgen-saved")).items()
    )


@pytest.mark.parametrize("kind", ["replaced-edit", "foreign-file"])
def test_somebodys_work_stops_the_run_and_is_saved_if_that_is_waived(opgen, generate, read_tree, kind):
    path = Path("out", COMMON, "add.h")
    path.parent.mkdir(parents=True)
    fresh = generate("out" if kind == "replaced-edit" else "fresh")[1]
    path.write_text("// Mine.\n")
    before = read_tree(Path("out"))

    result = opgen("generate", "--out=out", "ops")
    assert (result.status, warned_of(result, kind)) == (1, {str(path)})
    assert read_tree(Path("out")) == before

    for text in ("// Mine.\n", "// Mine again.\n"):
        path.write_text(text)
        result = opgen("generate", f"--allow={kind}", "--allow=replaced-edit", "--out=out", "ops")
        assert result.stdout.endswith(", 1 saved in .opgen-saved\n")
        assert path.read_bytes() == fresh[f"{COMMON}/add.h"]
    assert saved(read_tree) == [(f"{COMMON}/add.h", text) for text in (b"// Mine again.\n", b"// Mine.\n")]


def test_a_generated_file_that_is_not_on_record_is_saved_before_it_is_replaced(opgen, generate, read_tree):
    _, before = generate()
    edited = before[f"{COMMON}/add.h"] + b"// Mine.\n"
    Path(f"out/{COMMON}/add.h").write_bytes(edited)
    os.remove(f"out/{RECORD}")
    result = opgen("generate", "--out=out", "ops")
    assert (result.status, warned_of(result, "replaced-edit")) == (0, {f"out/{COMMON}/add.h"})
    assert saved(read_tree) == [(f"{COMMON}/add.h", edited)]
    assert generate()[1].items() > before.items()


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("sgd_step.info", "this file is an input"),
        ("link.h", "this file is an input"),
        ("launch_test.cc", "opgen did not write this file"),
        ("ops", "this is no ordinary file"),
    ],
)
def test_a_single_output_replaces_only_its_earlier_self(opgen, read_tree, header, message):
    shutil.copytree(ROOT / "examples/fused_kernel", ".", dirs_exist_ok=True)
    os.symlink("sgd_step_meta.json", "link.h")
    Path("old.h").write_text("// Generated by opgen from an older kernel.\n")
    command = ("kernel-meta", "--desc=sgd_step.info", "--meta=sgd_step_meta.json")
    assert opgen(*command, "--header=old.h").status == 0
    assert "namespace" in Path("old.h").read_text()
    assert [*read_tree(Path(".opgen-saved")).values()] == [b"// Generated by opgen from an older kernel.\n"]
    before = read_tree(Path())
    assert opgen(*command, f"--header={header}").stderr.startswith(f"{header}:1:1: error: {message}")
    assert read_tree(Path()) == before


def generate_module(opgen, module, *ops):
    paths = (f"ops/{op}_op.yaml" for op in ops)
    return opgen("generate", "--target=mindspore-2.10", f"--module={module}", "--out=out", *paths)


@pytest.mark.parametrize("record_names_modules", [True, False])
def test_modules_share_a_folder_and_each_removes_only_its_own(opgen, read_tree, record_names_modules):
    record = Path("out/.opgen-mindspore-2.10.json")
    shutil.copy(ROOT / "ops/mul_op.yaml", "ops")
    generate_module(opgen, "one", "add", "mul")
    if not record_names_modules:
        record.write_text(json.dumps({"version": 1, "files": json.loads(record.read_text())["files"]}))
    first = read_tree(Path("out"))

    assert generate_module(opgen, "two", "relu").stdout.endswith(" 0 kept, 0 removed\n")
    both = read_tree(Path("out"))
    assert {path for path in first if both[path] != first[path]} == {record.name}

    assert generate_module(opgen, "one", "add").status == 0
    assert read_tree(Path("out")).keys() == {path for path in both if "mul" not in path}


def test_a_module_cannot_take_the_files_of_another(opgen, read_tree):
    generate_module(opgen, "one", "add")
    before = read_tree(Path("out"))
    assert "error: this file belongs to the module 'one'" in generate_module(opgen, "two", "add").stderr
    assert read_tree(Path("out")) == before


def test_a_run_waits_for_the_one_that_has_the_folder(generate, read_tree, monkeypatch):
    _, expected = generate("fresh")
    os.mkdir("out")
    other_run = os.open("out", os.O_RDONLY)
    fcntl.flock(other_run, fcntl.LOCK_EX)
    asked, flock = threading.Event(), fcntl.flock
    monkeypatch.setattr(fcntl, "flock", lambda *arguments: (asked.set(), flock(*arguments)))
    run = threading.Thread(target=generate, daemon=True)
    run.start()
    assert asked.wait(60)
    run.join(0.2)
    assert os.listdir("out") == []
    os.close(other_run)
    run.join()
    assert read_tree(Path("out")) == expected


def test_a_subfolder_may_be_on_another_file_system(generate, monkeypatch):
    """Simulated: a rename into or out of `out/mindspore/ops` fails as the system would fail it."""

    def within_one(rename):
        def checked(source, destination):
            if source.startswith("out/mindspore/ops/") != destination.startswith("out/mindspore/ops/"):
                raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
            rename(source, destination)

        return checked

    os.makedirs("out/mindspore/ops")
    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, within_one(getattr(os, name)))
    assert generate()[1] == generate("fresh")[1]
    edit_add()
    assert generate()[1] == generate("fresh")[1]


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
