"""The worker as Bazel sees it: a process that speaks JSON on its standard streams."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.paths import ROOT

GENERATE = "mindspore.pyboost.actions:GENERATE"
OP = "a:\n  args: {%s: {dtype: tensor}}\n  returns: {y: {dtype: tensor}}\n  dispatch: {enable: True}\n"
HEADER = "out/mindspore/ops/kernel/common/pyboost/auto_generate/a.h"
SPLIT = [
    "mindspore.actions:SPLIT",
    "--names=names.json",
    "--places=places.json",
    "--",
    "a_op.yaml",
    "=a",
    "-",
]

# A command that prints from Python and from below it, as a careless library might.
NOISY = """
import os
from opgen.command import Command
COMMAND = Command("", "", lambda run: (print("stray", flush=True), os.write(1, b"stray too")))
"""


class Worker:
    def __init__(self, folder, tools):
        self.command = [sys.executable, ROOT / "rules/private/bootstrap.py", tools, "--"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(
            [*self.command, "--persistent_worker"], cwd=folder, text=True, **pipes
        )

    def send(self, arguments, **fields):
        self.process.stdin.write(json.dumps({"arguments": arguments, **fields}) + "\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, arguments, **fields):
        self.send(arguments, **fields)
        return self.receive()


def lay_out(folder, argument="x"):
    """Writes the inputs of a generation action, and gives its arguments."""
    for name in ("common", "2.4"):
        shutil.copytree(ROOT / "templates/mindspore" / name, folder / "templates", dirs_exist_ok=True)
    (folder / "out/aclnn").mkdir(parents=True, exist_ok=True)
    (folder / "out/aclnn/a.json").write_text("{}")
    (folder / "a_op.yaml").write_text(OP % argument)
    templates = [f"--built_in_template=templates/{path.name}" for path in (folder / "templates").iterdir()]
    paths = ["a_op.yaml", "out/aclnn/a.json", "out/mindspore/ops/op_def/auto_generate/defs/a.cc"]
    return [GENERATE, "--release=mindspore-2.4", *templates, "--", *paths, "a"]


@pytest.fixture
def worker(tmp_path):
    shutil.copytree(ROOT / "tools/opgen", tmp_path / "tools/opgen")
    (tmp_path / "tools/opgen/noisy.py").write_text(NOISY)
    worker = Worker(tmp_path, tmp_path / "tools")
    with worker.process:
        yield worker
    assert worker.process.returncode == 0


def test_it_survives_bad_requests_and_reports_them_in_the_response(worker, tmp_path):
    generate = lay_out(tmp_path)
    (tmp_path / "a_op.yaml").write_text("a: [\n")
    bad_yaml = worker.ask(SPLIT, requestId=1)
    assert (bad_yaml["requestId"], bad_yaml["exitCode"]) == (1, 1)
    assert bad_yaml["output"].startswith("a_op.yaml:2:1: error: invalid YAML")
    assert worker.ask([GENERATE, "--nonsense"])["output"] == "opgen: error: unknown flag --nonsense\n"
    assert worker.ask(["no.such:COMMAND"])["exitCode"] == 1
    assert worker.ask(["noisy:COMMAND"]) == {"requestId": 0, "exitCode": 0, "output": ""}

    lay_out(tmp_path)
    assert worker.ask(generate, requestId=2) == {"requestId": 2, "exitCode": 0, "output": ""}


def test_it_answers_what_is_no_request_and_carries_on(worker):
    lines = [b'{"arguments": [', b"[1]", b"\xff", b'{"arguments": [], "sandboxDir": 1}', b"{}"]
    worker.process.stdin.buffer.write(b"\n".join(lines) + b"\n")
    worker.send(["noisy:COMMAND"], requestId=7)
    for refusal in [worker.receive() for _ in lines]:
        assert refusal["exitCode"] == 2
        assert re.fullmatch(r"opgen: error: this is no JSON work request: .*\n", refusal["output"])
    assert worker.receive() == {"requestId": 7, "exitCode": 0, "output": ""}


def test_requests_in_flight_keep_to_their_own_sandboxes(worker, tmp_path):
    for number in range(1, 6):
        arguments = lay_out(tmp_path / f"box{number}", f"x{number}")
        worker.send(arguments, requestId=number, sandboxDir=f"box{number}")
    assert sorted(worker.receive()["requestId"] for _ in range(5)) == [1, 2, 3, 4, 5]
    for number in range(1, 6):
        assert f"&x{number})" in (tmp_path / f"box{number}" / HEADER).read_text()


def test_nothing_stale_outlives_a_request(worker, tmp_path):
    """The edits keep each file's size and time, which is all that a lazy cache would look at."""
    arguments = lay_out(tmp_path)
    worker.ask(arguments)
    worker.ask(SPLIT)
    for path, old, new in (("a_op.yaml", "{x:", "{z:"), ("templates/base_class.j2", "virtual", "VIRTUAL")):
        file = tmp_path / path
        times = file.stat()
        file.write_text(file.read_text().replace(old, new))
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    places = (tmp_path / "places.json").read_text()
    worker.ask(arguments)
    worker.ask(SPLIT)
    assert "VIRTUAL BaseTensorPtr Call(const BaseTensorPtr &z)" in (tmp_path / HEADER).read_text()
    assert (tmp_path / "places.json").read_text() != places


def test_one_shot_writes_the_same_bytes(worker, tmp_path):
    arguments = lay_out(tmp_path / "once")
    (tmp_path / "arguments").write_text("\n".join(arguments) + "\n")
    subprocess.run([*worker.command, f"@{tmp_path}/arguments"], cwd=tmp_path / "once", check=True)
    worker.ask(lay_out(tmp_path / "served"), sandboxDir="served")
    once, served = (
        {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}
        for root in (tmp_path / "once/out", tmp_path / "served/out")
    )
    assert once == served and len(once) > 10


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_stays_under_150_mb_after_5000_requests(worker, tmp_path):
    generate = lay_out(tmp_path)
    for number in range(5000):
        (tmp_path / "a_op.yaml").write_text(OP % f"x{number}")
        if number % 100 == 0:
            with (tmp_path / "templates/op.h.j2").open("a") as template:
                template.write(f"// {number}\n")
        assert worker.ask(SPLIT if number % 2 else generate)["exitCode"] == 0
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{worker.process.pid}/status").read_text())
    assert int(peak[1]) < 150_000
