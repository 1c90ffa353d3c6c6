import re

import pytest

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
    assert section(opgen("explain", TABLE, "Concat", OPS).stdout, "Backends") == [
        "  Ascend  aclnn      infers, then launches aclnnCat",
        "  GPU     kernel     infers, then launches the kernel Concat",
        "  CPU     kernel     infers, then launches the kernel Concat, on cast copies if it lacks the dtypes",
    ]


def test_an_op_without_dispatch_in_the_current_folder(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rank_op.yaml").write_text("rank: {args: {}, returns: {n: {dtype: int}}}")
    text = opgen("explain", "rank").stdout
    assert text.startswith("rank: class Rank, defined at ./rank_op.yaml:1\n\nIt has no `dispatch`")
    assert len(section(text, "Generated files")) == 2


@pytest.mark.parametrize("name", ["add", "dense", "split"])
def test_the_files_and_signatures_are_those_that_generate_writes(opgen, tmp_path, name):
    text = opgen("explain", name, OPS).stdout
    opgen("generate", "--hook_headers", f"--ops={name}", f"--out={tmp_path}", OPS)

    written = {f"  {path.relative_to(tmp_path)}" for path in tmp_path.glob(f"mindspore/**/{name}.*")}
    assert set(section(text, "Generated files")) == written

    def declarations(text):
        found = re.findall(r"(?m)^ *(\S+ \w+(?:InferShape|InferType|Calc|Customize)\(const[^;{]*;)", text)
        return {" ".join(declaration.split()) for declaration in found}

    headers = "".join(path.read_text() for path in tmp_path.glob("hooks/**/*.h"))
    assert declarations(text) == declarations(headers) != set()
    assert all((tmp_path / "hooks" / path).exists() for path in re.findall(r'Include "(?!opgen)(.*)"', text))
