"""opgen_add_library, from the installed wheel and outside the checkout."""

import re
import shutil

import pytest

from harness.executorch_wheel import executorch_folder
from harness.manual import commands_in
from harness.paths import ROOT

PAGE = "docs/set-up/cmake.md"
EXAMPLES = ROOT / "examples/cmake"
CUBE = """\
#include "demo/cube.h"
opgen::TensorSpec demo::CubeInfer(const opgen::TensorSpec &input) { return input; }
void demo::CubeKernel(const opgen::Input &, const opgen::Output &) {}
"""
# The ops reach the program through another library, and nothing names them.
INDIRECT = """
add_library(middle STATIC run_model.cc)
target_link_libraries(middle PRIVATE ops)
add_executable(indirect empty.cc)
target_link_libraries(indirect PRIVATE middle)
"""


class Project:
    def __init__(self, shell, source, binary):
        self.shell, self.source, self.binary = shell, shell.folder / source, shell.folder / binary

    def write(self, path, text):
        (self.source / path).write_text(text)

    def read(self, path):
        return (self.source / path).read_text()

    def build(self):
        """Gives the sources that it compiled, by their last folder and name, and whether it configured."""
        log = self.shell("cmake", "--build", self.binary).stdout
        paths = re.findall(r"Building CXX object \S*?\.dir/(.*)\.o$", log, re.M)
        short = (
            re.sub(r"^opgen/ops/(mindspore/ops/)?|(pyboost/)?auto_generate/", "", path) for path in paths
        )
        return sorted(short), "Configuring done" in log

    def run(self, program, *arguments):
        return self.shell(self.binary / program, *arguments).stdout


@pytest.fixture(scope="module")
def examples(installed):
    """The page's commands build both examples: one with Ninja, and one with Make."""
    shutil.copytree(EXAMPLES, installed.folder, dirs_exist_ok=True)
    installed.environment["EXECUTORCH"] = str(executorch_folder())
    installed.printed = [(command, installed("sh", "-c", command).stdout) for command, _ in commands_in(PAGE)]
    return installed


def project(examples, name, generator):
    """The page's own build, or that of a copy, in a folder with a space in its name."""
    if (
        f"CMAKE_GENERATOR:INTERNAL={generator}\n"
        in (examples.folder / f"build/{name}/CMakeCache.txt").read_text()
    ):
        return Project(examples, name, f"build/{name}")
    other = Project(examples, f"my {name}", f"my build/{name}")
    shutil.copytree(EXAMPLES / name, other.source)
    prefix = f"-DCMAKE_PREFIX_PATH={executorch_folder()}"
    examples("cmake", "-S", other.source, "-B", other.binary, "-G", generator, prefix)
    other.build()
    return other


def test_the_page_shows_the_examples():
    blocks = re.findall(r"(?s)```cmake\n(.*?)```", (ROOT / PAGE).read_text())
    blocks = [block for block in blocks if "opgen_add_library" in block]  # test_with_pip.py builds the other.
    for block, name in zip(blocks, ["mindspore", "executorch"], strict=True):
        assert (EXAMPLES / name / "CMakeLists.txt").read_text().endswith(block)


@pytest.mark.full
def test_the_commands_of_the_page_print_what_it_shows(examples):
    assert examples.printed == commands_in(PAGE) != []


@pytest.mark.full
@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_what_a_change_to_mindspore_ops_rebuilds(examples, generator):
    ops = project(examples, "mindspore", generator)
    assert ops.build() == ([], False)

    square = ops.read("ops/square_op.yaml")
    ops.write("ops/square_op.yaml", f"# A comment.\n{square}")
    assert ops.build() == ([], True)

    ops.write("ops/scale_op.yaml", ops.read("ops/scale_op.yaml").replace("factor", "gain"))
    own = ["kernel/common/scale.cc", "kernel/cpu/scale.cc", "op_def/defs/scale.cc", "ops/scale.cc"]
    assert ops.build() == (sorted([*own, "main.cc"]), True)

    ops.write("ops/cube_op.yaml", square.replace("square", "cube"))
    ops.write("ops/cube.cc", CUBE)
    listings = ["kernel/common/op_register.cc", "kernel/cpu/op_register.cc", "op_def/gen_ops_def.cc"]
    own = ["kernel/cpu/cube.cc", "kernel/common/cube.cc", "op_def/defs/cube.cc", "ops/cube.cc"]
    assert ops.build() == (sorted(own + listings), True)

    ops.write("ops/cube_op.yaml", "cube: [")
    for _ in range(2):  # A failure must not count as done.
        failed = examples("cmake", "--build", ops.binary, check=False)
        assert failed.returncode and re.search(
            r"ops/cube_op.yaml:\d:\d: error", failed.stdout + failed.stderr
        )

    (ops.source / "ops/cube_op.yaml").unlink()
    (ops.source / "ops/cube.cc").unlink()
    assert ops.build() == (listings, True)
    assert not list(ops.binary.glob("opgen/**/cube.*"))
    assert ops.run("demo") == "0.5\n2\n4.5\n"

    (ops.source / "ops/.#scale_op.yaml").symlink_to("an editor's lock")
    assert ops.build() == ([], False)


@pytest.mark.full
@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_what_a_change_to_an_executorch_model_rebuilds(examples, generator):
    ops = project(examples, "executorch", generator)
    model = ops.source / "model.pte"
    assert ops.build() == ([], False)

    model.write_bytes(model.read_bytes() + bytes(64))
    assert ops.build() == ([], True)

    (ops.binary / "opgen/ops/parts/functions.cc").unlink()
    assert ops.build() == (["parts/functions.cc"], True)

    ops.write("functions.yaml", ops.read("functions.yaml").replace("Vector: [0]", "Vector: [1, 0]"))
    assert ops.build() == (["kernels.cc", "parts/functions.cc"], True)
    assert ops.run("run_model", model) == "0 1.5 3 4.5 6 7.5 from 29 kernels\n"

    ops.write("empty.cc", "")
    ops.write("CMakeLists.txt", ops.read("CMakeLists.txt") + INDIRECT)
    ops.build()
    assert ops.run("indirect", model) == ops.run("run_model", model)


@pytest.mark.full
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("TARGET paddle YAML .", "TARGET must be mindspore-2.4 or executorch, not 'paddle'"),
        ("TARGET executorch YAML ${unset}", "YAML must name at least one file or folder"),
        ("TARGET executorch YAML . ONLY_FROM ${unset}", "ONLY_FROM has no value"),
        ("ops.yaml TARGET executorch YAML .", "unknown arguments: ops.yaml"),
        ("TARGET executorch YAML .", "call find_package(executorch) first, or set RUNTIME"),
        ("TARGET executorch YAML absent.yaml RUNTIME mine", "absent.yaml:1:1: error: cannot read this file"),
    ],
)
def test_a_wrong_call(installed, shell, arguments, message):
    """Here opgen is not on PATH."""
    (shell.folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(wrong NONE)\nfind_package(opgen CONFIG REQUIRED)\n"
        f"opgen_add_library(ops {arguments})\n"
    )
    folder = installed("opgen", "cmake-dir").stdout.strip()
    result = shell("cmake", "-S.", "-Bbuild", f"-Dopgen_DIR={folder}", check=False)
    assert result.returncode == 1 and message in " ".join(result.stderr.split())


def configured(installed, shell, arguments):
    """A project that is built in a folder of its sources. Gives the step that keeps it configured."""
    shell.environment = installed.environment
    (shell.folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(p CXX)\nfind_package(opgen CONFIG REQUIRED)\n"
        f"add_library(mine INTERFACE)\nopgen_add_library(ops {arguments} RUNTIME mine)\n"
    )
    shell("cmake", "-S.", "-Bbuild", "-GNinja")
    return lambda: shell("ninja", "-Cbuild", "build.ninja", check=False)


@pytest.mark.full
def test_a_search_leaves_out_the_build_folder_and_no_build_loses_an_edit(installed, shell):
    shutil.copy(EXAMPLES / "executorch/functions.yaml", shell.folder)
    update = configured(installed, shell, "TARGET executorch YAML .")
    assert "Configuring done" not in update().stdout

    header = shell.folder / "build/opgen/ops/kernels.h"
    header.write_text("// Mine.\n")
    result = update()
    assert result.returncode and "[replaced-edit]" in result.stdout + result.stderr
    assert header.read_text() == "// Mine.\n"


@pytest.mark.full
@pytest.mark.parametrize("path", ["ops", "."])
def test_a_table_above_the_op_files_is_watched_and_only_its_slips_fail(installed, shell, path):
    shutil.copytree(EXAMPLES / "mindspore/ops", shell.folder / "ops")
    (shell.folder / "ops/gone_doc.yaml").write_text("gone: {description: A remark fails nothing.}")
    update = configured(installed, shell, f"TARGET mindspore-2.4 YAML {path}")
    (shell.folder / "aclnn_config.yaml").write_text("Scale: aclnnMuls")
    assert update().returncode == 0
    again = update()
    assert again.returncode == 0 and "Configuring done" not in again.stdout
    assert "aclnnMuls" in next(shell.folder.glob("build/opgen/**/ascend/**/scale.cc")).read_text()
    (shell.folder / "aclnn_config.yaml").write_text("Scael: aclnnMuls")
    result = update()
    assert result.returncode and "--allow=unused-entry:aclnn_config.yaml" in result.stdout + result.stderr
