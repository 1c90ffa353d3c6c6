"""Seeded: a kernel's name is refused with a located error, or it compiles."""

import json
import random
import re

import pytest

from harness.paths import ROOT
from opgen.cpp_keywords import KEYWORDS


def entries(names):
    return "".join(
        f"- func: demo::op{n}(int x) -> int\n  kernels: [kernel_name: {name}]\n"
        for n, name in enumerate(names)
    )


@pytest.mark.parametrize(
    "name",
    [
        *("ET_OPS::f", "MOD_OUT", "posix_ops::f", "sched_ops::f"),
        *("signal::fft", "MY_OPS::ADD", "demo::random", "log", "assert::f", "demo::ELU", "demo::EXP"),
        *("torch::executor::add_out", "executorch::mine::f", "demo::Tensor::f", "demo::std::f"),
    ],
)
def test_a_name_that_compiles_is_not_refused(dump, write, name):
    [[[_, function, _]]] = dump("--strict", write("ops.yaml", entries([name]))).values()
    assert function == name.rpartition("::")[2]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a::b()", "must be a C++ name such as app::register_kernels, not 'a::b()'"),
        ("main", "cannot hold the C library's global name 'main'"),
        ("random::f", "cannot hold the C library's global name 'random'"),
        ("app::errno", "cannot hold the macro 'errno'"),
        ("torch", "cannot hold the namespace 'torch'"),
        ("demo::native", "cannot be 'demo::native', which is a namespace of the kernels"),
    ],
)
def test_a_register_function_that_cannot_be_declared(opgen, write, name, message):
    path = write("ops.yaml", entries(["demo::f"]))
    result = opgen("check", "--target=executorch", f"--register_function={name}", path)
    assert (result.status, result.stderr) == (2, f"opgen: error: 'register_function' {message}\n")


@pytest.mark.full
@pytest.mark.parametrize("form", ["{}::f", "n::{}::f", "n::{}"])
def test_a_hostile_name_is_refused_or_compiles(opgen, generate, write, cxx, tmp_path, form):
    """The names are every macro and word of what generated code includes, and of the templates."""
    flags = ("--exception_boundary", "--register_function=app::register_kernels")
    generate(*flags, write("ops.yaml", entries(["f"])))
    text = cxx("-E", "-P", "-dD", "out/parts/ops.cc")
    templates = "".join(path.read_text() for path in ROOT.glob("templates/executorch/*"))
    words = {*re.findall(r"\b[A-Za-z]\w*", text + templates), *KEYWORDS}
    # Each accepted name costs a wrapper, so only a sample of those that are merely some local's name.
    likely = set(re.findall(r"(?m)^#define (\w+)", text)) | set(re.findall(r"\w+", templates)) | KEYWORDS
    likely |= set(re.findall(r"(?m)^(?:extern|typedef|struct|using) .*?(\w+) *[(;=]", text))
    names = sorted(words & likely | set(random.Random(form).sample(sorted(words), 300)))
    names = [form.format(name) for name in names]

    checked = opgen("check", "--target=executorch", "--format=json", write("ops.yaml", entries(names)))
    refused = {names[item["line"] // 2 - 1] for item in json.loads(checked.stderr)}
    assert form.format("errno") in refused
    accepted = [name for name in names if name not in refused]
    assert len(accepted) > 300
    generate(*flags, write("ops.yaml", entries(accepted)))
    cxx("-fsyntax-only", "-w", "out/parts/ops.cc")
