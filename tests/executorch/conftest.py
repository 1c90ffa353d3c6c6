import json
import os
import subprocess

import pytest

from harness import torch_schemas
from harness.executorch_wheel import executorch_folder
from harness.frameworks import generated_files


@pytest.fixture(scope="session")
def native_functions(corpus):
    """Only the corpus needs it."""
    return torch_schemas.native_functions()


@pytest.fixture
def dump(opgen):
    def run(*arguments):
        result = opgen("dump", "--target=executorch", *arguments)
        assert result.status == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.fixture
def generate(opgen, tmp_path):
    def run(*arguments, out="out"):
        result = opgen("generate", "--target=executorch", f"--out={tmp_path}/{out}", *arguments)
        assert result.status == 0, result.stderr
        return generated_files(tmp_path / out)

    return run


@pytest.fixture
def write(tmp_path):
    def run(name, value):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(value if isinstance(value, str) else json.dumps(value), encoding="utf-8")
        return tmp_path / name

    return run


@pytest.fixture
def cxx(tmp_path):
    """Runs the compiler in `tmp_path`, with the real runtime's headers. With `link` it writes `program`."""
    wheel = executorch_folder()
    includes = [wheel / "include", wheel / "include/executorch/runtime/core/portable_type/c10"]
    flags = [
        "-std=gnu++17",
        "-DC10_USING_CUSTOM_GENERATED_MACROS",
        "-I.",
        *(f"-isystem{i}" for i in includes),
    ]
    libraries = [f"-L{wheel}/lib", "-lexecutorch", f"-Wl,-rpath,{wheel}/lib", "-o", "program"]

    def run(*arguments, link=False):
        command = [os.environ.get("CXX", "c++"), *flags, *arguments, *(libraries if link else [])]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr[:6000]
        return result.stdout

    return run
