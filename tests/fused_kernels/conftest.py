import json
import os
import subprocess

import numpy
import pytest

from harness.fused_kernels import Compiled, inputs_of

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]


@pytest.fixture
def save(tmp_path):
    """Writes descriptions into a folder, and gives that."""

    def save(*descriptions):
        (tmp_path / "in").mkdir(exist_ok=True)
        for description in descriptions:
            (tmp_path / f"in/{description['op']}.info").write_text(json.dumps(description))
        return tmp_path / "in"

    return save


@pytest.fixture
def library(opgen, save, tmp_path):
    """Compiles descriptions into one shared library."""

    def build(descriptions, *flags, compiler=None, tuning=None):
        out = tmp_path / "out"
        (tmp_path / "tuning.json").write_text(json.dumps(tuning or {}))
        options = ["--target=fused-kernel", "--strict", f"--tuning={tmp_path}/tuning.json", f"--out={out}"]
        result = opgen("generate", *options, save(*descriptions))
        assert result.status == 0, result.stderr
        path = tmp_path / f"lib{len(list(tmp_path.glob('*.so')))}.so"
        command = [compiler or os.environ.get("CXX", "c++"), "-std=c++17", *WARNINGS, *flags, f"-I{out}"]
        sources = [out / f"{description['op']}.cc" for description in descriptions]
        subprocess.run([*command, "-fPIC", "-shared", "-pthread", *sources, "-o", path], check=True)
        return path

    return build


@pytest.fixture
def kernel(library):
    """Compiles a description into a function from its inputs to all its tensors afterwards."""

    def build(description, *flags, **options):
        path = library([description], *(flags or ["-O2"]), **options)

        def call(*inputs):
            declared = inputs_of(description)
            arrays = [numpy.array(x, t["data_type"]) for x, t in zip(inputs, declared, strict=True)]
            arrays += [numpy.full(t["shape"], 7, t["data_type"]) for t in description["output_desc"]]
            assert Compiled(path, description["op"], arrays)(arrays) == 0
            return arrays

        return call

    return build
