"""What MindSpore's CMake build needs of the output, checked without a checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.compiler import compiler, including
from harness.manual import files_in
from harness.mindspore_libraries import LIBRARIES
from harness.paths import ROOT

SAMPLE = Path(__file__).with_name("sample.yaml")
ASCEND = "mindspore/ops/kernel/ascend/pyboost/auto_generate"
PYTHON = "mindspore/python/mindspore/ops/auto_generate"

TOP_CMAKE_FILE = "cmake_minimum_required(VERSION 3.14)\nproject(Fake NONE)\nadd_subdirectory(mindspore/ops)"
# Like MindSpore's, it writes into the tree that it lies in: both files that opgen replaces, and others.
FAKE_GENERATOR = f"""
from pathlib import Path
root = Path(__file__).parents[4]
for path in ("{PYTHON}/gen_ops_prim.py", "{PYTHON}/pyboost_inner_prim.py", "{ASCEND}/sample_view.cc"):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text((root / "mindspore/ops/op_def/yaml/sample_op.yaml").read_text())
"""


@pytest.fixture
def generate(opgen, tmp_path):
    def generate(*flags):
        result = opgen("generate", f"--out={tmp_path}", *flags, SAMPLE)
        assert result.status == 0, result.stderr
        return tmp_path

    return generate


def test_the_primitives_need_only_the_root_on_the_include_path(generate):
    """The core library has no more."""
    out = generate()
    command = [os.environ.get("CXX", "c++"), "-E", "-xc++", f"-I{out}", f"-I{ROOT}/runtime/include", "-"]
    text = including(LIBRARIES["core"].files(out))
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    assert "kPrimSampleView" in result.stdout and "kNameSampleView" in result.stdout, result.stderr


def test_what_crosses_between_libraries_is_exported(generate):
    out = generate("--hook_headers", "--ops=sample_view")
    sources = [
        *out.glob("mindspore/ops/op_def/**/defs/*.cc"),
        *out.glob("mindspore/ops/kernel/common/**/sample*.cc"),
    ]
    hook = """#include "view/sample_view_strides_calc.h"
        namespace mindspore::ops {
        TensorStorageInfoPtrList SampleViewCalc(const PrimitivePtr &, const ValuePtrList &) { return {}; }
        }"""
    library = out / "library.so"
    compiler(out, "-fvisibility=hidden", "-shared", "-fPIC", f"-o{library}", text=including(sources) + hook)
    exported = subprocess.check_output(["nm", "-DC", "--defined-only", library], text=True)
    factory = "OpFactory<mindspore::kernel::pyboost::SampleView>"
    for name in (
        "gSampleView\n",
        "gSampleViewView\n",
        "SampleViewCalc(",
        f"{factory}::Get(",
        f"{factory}::Create(",
    ):
        assert f"::{name}" in exported
    assert "extern OPS_API OpDef gSampleView;" in next(out.rglob("gen_ops_def.h")).read_text()


def test_aclnn_gets_only_types_that_mindspore_can_convert(generate):
    """It has no conversion for std::vector<bool>, or for an optional int, float, bool, str or dtype."""
    out = generate("--hook_headers", "--backends=ascend")
    for path, text in {
        "transform/acl_ir/op_api_convert.h": "",
        "kernel/ascend/pyboost/aclnn_utils.h": """#pragma once
            template <class... T> void Convert(const T &...) {
              static_assert(!(... || std::is_same_v<T, std::vector<bool>>));
              static_assert(!(... || std::is_same_v<T, std::optional<int64_t>>));
              static_assert(!(... || std::is_same_v<T, std::optional<std::string>>));
            }
            #define LAUNCH_ACLNN(kernel, ...) Convert(__VA_ARGS__)""",
    }.items():
        (out / "mindspore/ops" / path).parent.mkdir(parents=True, exist_ok=True)
        (out / "mindspore/ops" / path).write_text(text)
    compiler(out, "-fsyntax-only", text=including(out.glob(f"{ASCEND}/sample_every_*.cc")))


def test_two_customize_headers_with_one_include_guard_can_share_a_shard(opgen, tmp_path):
    guard = "MINDSPORE_MINDSPORE_CCSRC_PLUGIN_DEVICE_CPU_KERNEL_PYBOOST_CUSTOMIZE_MEAN_EXT_H_"
    ops = {"binary_cross_entropy_with_logits": "Entropy", "mean_ext": "Mean"}
    for name, prefix in ops.items():
        (tmp_path / f"{name}_op.yaml").write_text(
            f"{name}:\n  args: {{}}\n  returns: {{y: {{dtype: tensor}}}}\n"
            f"  dispatch: {{enable: True, CPU: {prefix}}}\n"
        )
    assert opgen("generate", f"--out={tmp_path}", "--shards=1", "--hook_headers", tmp_path).status == 0
    for name in ops:
        header = tmp_path / f"hooks/kernel/cpu/pyboost/customize/{name}.h"
        header.write_text(f"#ifndef {guard}\n#define {guard}\n{header.read_text()}#endif\n")
    compiler(tmp_path, "-fsyntax-only", text=including(tmp_path.glob("**/cpu/**/shard-0.cc")))


def compiled_text(out, library):
    """For each file that CMake would compile, what is left of it and of the .cc files that it includes."""
    for path in LIBRARIES[library].files(out):
        text = (out / path).read_text()
        text = re.sub(r'#include "(.*\.cc)"', lambda m, at=out / path.parent: (at / m[1]).read_text(), text)
        text = re.sub(r"#include.*", "", text)
        yield subprocess.check_output(["cpp", "-xc++", "-P"], input=text, text=True)


def test_with_shards_each_class_is_compiled_once_and_only_in_a_shard(generate):
    alone = [re.findall(r"(\w+)::Call\(", text) for text in compiled_text(generate(), "gpu")]
    sharded = [re.findall(r"(\w+)::Call\(", text) for text in compiled_text(generate("--shards=2"), "gpu")]
    assert (sum(map(bool, alone)), sum(map(bool, sharded))) == (9, 2)
    assert sorted(sum(sharded, [])) == sorted(sum(alone, []))  # noqa: RUF017
    assert not list(generate().rglob("shard*"))


def test_a_negative_number_of_shards_is_bad_usage(opgen, tmp_path):
    result = opgen("generate", f"--out={tmp_path}", "--shards=-1", SAMPLE)
    assert result.status == 2 and "shards" in result.stderr


def test_the_snippet_of_the_manual_works_as_pasted(tmp_path):
    root = tmp_path / "a checkout"
    op_file = root / "mindspore/ops/op_def/yaml/sample_op.yaml"
    for path, text in {
        "CMakeLists.txt": TOP_CMAKE_FILE,
        "mindspore/ops/CMakeLists.txt": "include(../../cmake/gencode.cmake)",
        "cmake/gencode.cmake": files_in("docs/pyboost/mindspore-2.4.md")["cmake/gencode.cmake"],
        "mindspore/python/mindspore/ops_generate/gen_ops.py": FAKE_GENERATOR,
        "mindspore/python/mindspore/ops_generate/aclnn_config.yaml": "SampleNullary: aclnnRenamed",
        op_file: SAMPLE.read_text(),
    }.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)

    def cmake(*arguments):
        """Gives the time at which each file of the checkout was written."""
        environment = os.environ | {"PYTHONPATH": str(ROOT / "tools")}
        subprocess.run([shutil.which("cmake"), *arguments], cwd=tmp_path, env=environment, check=True)
        return {path: path.stat().st_mtime_ns for path in root.glob("mindspore/**/*.*") if path != op_file}

    before = cmake(f"-S{root}", "-Bbuild", f"-DPYTHON_EXECUTABLE={sys.executable}")
    assert "aclnnRenamed" in (root / ASCEND / "sample_nullary.cc").read_text()
    assert (root / ASCEND / "shard-15.cc").exists()

    op_file.write_text(SAMPLE.read_text().replace("axis:", "dimension:"))
    after = cmake("--build", "build", "--target", "generated_code")
    changed = {path.name for path in after if after[path] != before.get(path)}
    assert changed == {"sample_view.h", "sample_view.cc", "gen_ops_prim.py"}
    assert "dimension" in (root / PYTHON / "gen_ops_prim.py").read_text()
