"""`opgen fuse` and its cache. A script asks for kernels here; tests/mindspore_2_10 has the real MindSpore."""

import json
import signal
import sys

import pytest

from harness.fused_kernels import describe, fuse, op, tensor

_CLIENT = """
import json, os, pathlib, sys
import akg

root = os.environ["MS_COMPILER_CACHE_PATH"]
folder = pathlib.Path(root, "akg_kernel_meta")
folder.mkdir()
for text in sys.argv[1:]:
    (folder / (json.loads(text)["op"] + ".info")).write_text(text)
    assert akg.ms.compilewithjson(text, json.dumps({"compile_cache": root}))
print(*sorted(path.name for path in folder.iterdir() if path.suffix != ".info"))
"""


def unary(name, kind="Neg"):
    x, y = tensor("x", [2]), tensor("y", [2])
    return json.dumps(describe(name, [x], [op(kind, [x], y)], [y]) | {"process": "cpu"})


def asking_for(*descriptions):
    """With -S, the script's Python has none of the packages that opgen needs."""
    return ["--", sys.executable, "-S", "-c", _CLIENT, *descriptions]


@pytest.fixture
def run(tmp_path):
    def run(*arguments, **environment):
        process = fuse(tmp_path, *arguments, **environment)
        printed, said = process.communicate()
        return process.returncode, printed.strip(), said.replace("opgen fuse: ", "").splitlines()

    return run


@pytest.mark.full
def test_a_kernel_is_compiled_again_only_when_what_made_it_changes(run, tmp_path):
    both = asking_for(unary("a"), unary("b"))
    assert run("--descriptions=saved", *both) == (
        0,
        "a.json a.so b.json b.so",
        ["2 compiled, 0 cached, 0 unfused"],
    )
    assert (tmp_path / "saved/a.info").read_text() == unary("a")
    assert run(*asking_for(unary("a"))) == (0, "a.json a.so", ["0 compiled, 1 cached, 0 unfused"])
    (tmp_path / "tuning.json").write_text('{"b": {"tile": 128}}')
    assert run("--tuning=tuning.json", *both)[2] == ["1 compiled, 1 cached, 0 unfused"]

    anew = ["1 compiled, 0 cached, 0 unfused"]
    assert run(*asking_for(unary("a", "Abs")))[2] == anew
    for release in (1, 2):
        (tmp_path / "cxx").write_text(f'#!/bin/sh\n# {release}\nexec c++ "$@"\n')
        (tmp_path / "cxx").chmod(0o755)
        assert run(*asking_for(unary("a")), CXX="./cxx")[2] == anew
    (tmp_path / "kernel.h.j2").write_text("// Another generator.\n")
    assert run("--template=kernel.h.j2", *asking_for(unary("a")))[2] == anew


def test_runs_at_the_same_time_share_the_cache_and_nothing_else(tmp_path):
    waiting = fuse(tmp_path, "--", sys.executable, "-c", "print(flush=True); import time; time.sleep(600)")
    waiting.stdout.readline()
    others = [fuse(tmp_path, *asking_for(unary("a"))) for _ in range(2)]
    assert [other.communicate()[0] for other in others] == ["a.json a.so\n"] * 2
    assert len(list((tmp_path / "cache").iterdir())) == 1
    assert not (tmp_path / "opgen_fuse/0/akg_kernel_meta").exists()
    waiting.terminate()
    waiting.communicate()
    assert waiting.returncode == 128 + signal.SIGTERM


def test_what_cannot_be_compiled_runs_unfused_with_one_line(run):
    status, files, said = run(*asking_for(unary("a", "Sqr"), unary("b")), CXX="c++ -include missing.h")
    assert (status, files, len(said)) == (0, "", 3)
    assert said[0] == "warning: a runs unfused: unknown op 'Sqr'; did you mean 'Sqrt'?"
    assert said[1].startswith("warning: b runs unfused: ") and "missing.h" in said[1]
    assert said[2] == "0 compiled, 0 cached, 2 unfused"


def test_the_command_keeps_its_arguments_and_its_status(run):
    script = "import os, sys; print(sys.argv[1], os.environ['MS_DEV_GRAPH_KERNEL_FLAGS']); sys.exit(3)"
    assert run(
        "--", sys.executable, "-c", script, "--help", MS_DEV_GRAPH_KERNEL_FLAGS="--enable_expand_ops=Erfc"
    ) == (
        3,
        "--help --opt_level=2 --enable_expand_ops=Erfc",
        ["warning: no kernel reached our compiler; MindSpore fuses only in graph mode, or under `jit`"],
    )


def test_a_kernel_of_another_compiler_ends_the_run(run):
    folder = "$MS_COMPILER_CACHE_PATH/akg_kernel_meta"
    status, _, said = run("--", "sh", "-c", f"mkdir {folder}; touch {folder}/a.so; exec sleep 600")
    assert status == 1 and said[0].startswith("error: MindSpore used its own compiler in place of ours")


@pytest.mark.parametrize(
    ("arguments", "environment", "message"),
    [
        ([], {}, "name a command to run"),
        (["--", "pyhton"], {}, "there is no program 'pyhton'"),
        (["--", "true"], {"CXX": "c+++"}, "there is no C++ compiler 'c+++'"),
        (["--", "true"], {"CXX": "false"}, "does not run"),
    ],
)
def test_bad_usage(run, arguments, environment, message):
    status, _, (said,) = run(*arguments, **environment)
    assert status == 2 and message in said
