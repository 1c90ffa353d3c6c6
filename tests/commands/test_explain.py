import re

import pytest

from harness.compiler import without_attributes
from harness.paths import ROOT

OPS = ROOT / "ops"
TABLE = f"--aclnn_config={OPS}/aclnn_config.yaml"


def section(text, title):
    return re.search(rf"(?ms)^{title}\n(.*?)(?=\n\n\S|\n\Z)", text)[1].splitlines()


def test_each_backend_takes_its_own_path(opgen, tmp_path):
    text = (OPS / "narrow_op.yaml").read_text() + "    GPU: NarrowOnGpu\n    CPU: None\n"
    (tmp_path / "narrow_op.yaml").write_text(text)
    assert section(opgen("explain", "narrow", tmp_path).stdout, "Backends") == [
        "  Ascend  view       calls NarrowCalc, and shares the storage of `input`",
        "  GPU     customize  calls NarrowOnGpuCustomize",
        "  CPU     none       is marked `None`, so it has no class",
    ]
    assert section(opgen("explain", "--host_kernel", TABLE, "Concat", OPS).stdout, "Backends") == [
        "  Ascend  aclnn      infers, then launches aclnnCat",
        "  GPU     kernel     infers, then launches the kernel Concat",
        "  CPU     kernel     infers, then launches the kernel Concat, on cast copies if it lacks the dtypes",
    ]


def test_it_asks_for_the_kernel_api_unless_told_otherwise(opgen):
    text = opgen("explain", "relu", OPS).stdout
    assert "void ReluKernel(const opgen::Input &input," in text and "host_kernel" not in text
    assert '"opgen/host_kernel.h"' in opgen("explain", "--host_kernel", "relu", OPS).stdout


def test_an_op_without_dispatch_in_the_current_folder(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rank_op.yaml").write_text("rank: {args: {}, returns: {n: {dtype: int}}}")
    text = opgen("explain", "--host_kernel", "rank").stdout
    assert text.startswith("rank: class Rank, defined at ./rank_op.yaml:1\n\nIt has no `dispatch`")
    assert len(section(text, "Generated files")) == 2


def test_2_10_names_its_own_classes_and_calls_the_kernel_function(opgen):
    text = opgen("explain", "--target=mindspore-2.10", "--module=m", "--prefix=My", "relu", OPS).stdout
    assert text.startswith("relu: class MyRelu,")
    assert section(text, "Backends") == [
        "  Ascend  aclnn      infers, then launches aclnnRelu",
        "  GPU     kernel     infers, then launches the kernel MyRelu",
        "  CPU     kernel     infers, then calls m::ReluKernel",
    ]


@pytest.mark.parametrize("name", ["add", "dense", "split"])
@pytest.mark.parametrize("flags", [(), ("--module=mine",), ("--target=mindspore-2.10", "--prefix=My")])
def test_the_files_and_signatures_are_those_that_generate_writes(opgen, tmp_path, name, flags):
    text = opgen("explain", *(flags or ["--host_kernel"]), name, OPS).stdout
    hook_headers = [] if "--prefix=My" in flags else ["--hook_headers"]
    assert opgen("generate", *flags, *hook_headers, f"--ops={name}", f"--out={tmp_path}", OPS).status == 0

    paths = [
        path.relative_to(tmp_path) for path in tmp_path.rglob("*.*") if name in (path.stem, path.parent.name)
    ]
    assert set(section(text, "Generated files")) == {
        f"  {path}" for path in paths if path.parts[0] != "hooks"
    }

    def declarations(text):
        hooks = "InferShape|InferType|Infer|Calc|Customize"
        found = re.findall(rf"(?m)^ *(\S+ \w+(?:(?:{hooks})\(\s*const|Kernel\(\s*const opgen)[^;{{]*;)", text)
        return {"".join(declaration.split()) for declaration in found}

    included = re.findall(r'Include "(?!opgen)(.*)"', text)
    headers = "".join(next(tmp_path.rglob(path)).read_text() for path in included)
    assert declarations(text) == declarations(without_attributes(headers)) != set()
