"""torch_extension in the real PyTorch."""

import subprocess
import zipfile

import pytest

from harness.bazel import having
from harness.paths import ROOT
from harness.scratch import changed, unary_op

pytestmark = pytest.mark.full

TESTS = [
    "//examples/torch_extension:test",
    "//examples/transformer/pytorch:test",
    "//tests/conformance:torch_cpu_test",
    "//examples/transformer/pytorch:ascend_test",
    "//tests/conformance:torch_ascend_test",
    "//tests/pytorch/hazards:test",
    "//tests/pytorch/hazards:ascend_test",
]


@pytest.mark.parametrize("target", TESTS)
def test_it_passes(checkout, target):
    checkout.run("test", "--test_timeout=900", target)


def test_our_declarations_are_pytorchs(torch_folder):
    """C functions cannot be overloaded, so one that differs does not compile."""
    text = '#include <torch/csrc/stable/c/shim.h>\n#include "extension/torch/stable_abi.h"\n'
    flags = ["-std=c++20", "-DTORCH_TARGET_VERSION=0x020a000000000000", "-Wredundant-decls", f"-I{ROOT}"]
    command = ["g++", *flags, "-isystem", torch_folder / "include", "-fsyntax-only", "-xc++", "-"]
    result = subprocess.run(
        command, input=text, text=True, capture_output=True, env={"PATH": "/usr/bin:/bin"}
    )
    assert result.returncode == 0, result.stderr
    ours = (ROOT / "extension/torch/stable_abi.h").read_text()
    dtypes = ours.count("ROW(") - ours.count("OPGEN_ROW(")
    # So each is in the interface of 2.10.
    assert result.stderr.count("redundant redeclaration") == ours.count("\nint32_t ") + dtypes


def test_the_wheel_serves_any_python_and_names_no_library_of_pytorchs(checkout, run_python, tmp_path):
    checkout.run("build", "//examples/transformer/pytorch:llm_ops.wheel")
    (wheel,) = (checkout.root / "bazel-bin/examples/transformer/pytorch").glob("*.whl")
    assert wheel.name.startswith("llm_ops-0.1.0-py3-none-linux_")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    metadata = (tmp_path / "llm_ops-0.1.0.dist-info/METADATA").read_text()
    assert metadata.endswith("Requires-Python: >=3.10\nRequires-Dist: torch>=2.10\n")
    symbols = subprocess.check_output(["nm", "-DCu", tmp_path / "llm_ops/_native.so"], text=True)
    assert "aoti_torch_empty_strided" in symbols
    assert [word for word in ("c10::", " at::", "torch::", " Py") if word in symbols] == []
    script = "import llm_ops.block, torch; print(llm_ops.swiglu(torch.tensor([0., 100, 1, 2])).tolist())"
    assert run_python(script, PYTHONPATH=str(tmp_path)) == "[0.0, 200.0]"


def test_an_edit_compiles_only_what_it_changes(checkout):
    package = "tests/pytorch/hazards"
    checkout.run("build", f"//{package}")
    with changed(
        checkout,
        {f"{package}/hazards.yaml": checkout.read(f"{package}/hazards.yaml").replace("1.0e-3", "2.0")},
    ):
        actions = checkout.build(f"//{package}")
        assert len(having("OpgenPackage", actions)) == 1
        assert having("CppCompile", actions) == []


def test_the_rule_reports_an_op_that_does_not_suit(checkout):
    checkout.write("unsuited/one_op.yaml", unary_op("one") + "  view: True\n")
    checkout.write(
        "unsuited/BUILD.bazel",
        'load("//rules:defs.bzl", "op_library", "torch_extension")\n'
        'op_library(name = "ops", srcs = ["one_op.yaml"])\ntorch_extension(name = "mine", ops = [":ops"])\n',
    )
    result = checkout.run("build", "//unsuited:mine", check=False)
    assert "unsuited/one_op.yaml:1:1: error: op 'one' is a view" in result.stderr
