import shutil
from pathlib import Path

import pytest

from harness.compiler import compiler, including
from harness.paths import ROOT

MIXED = """\
mixed:
  args:
    int: {dtype: "tuple[tensor]"}
    op: {dtype: float, default: None}
  returns: {a: {dtype: tensor}, b: {dtype: tensor}}
  dispatch: {enable: True, Ascend: MixedOnAscend, GPU: MixedOnGpu}
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_what_it_writes_compiles_and_defines_every_hook(opgen, tmp_path):
    for body in ("kernel", "view", "customize"):
        assert opgen("new", f"--body={body}", f"a_{body}").status == 0
    Path("mixed_op.yaml").write_text(MIXED)
    Path("plain_op.yaml").write_text("plain: {args: {}, returns: {n: {dtype: int}}}")
    for name in ("mixed", "plain"):
        assert opgen("new", name).status == 0
    assert opgen("generate", "--strict", "--hook_headers", "--out=out", ".").status == 0

    # Each file has a kRegistration of its own, and here they share a translation unit.
    hooks = [*tmp_path.glob("kernels/*.cc"), *tmp_path.glob("customize/*.cc")]
    text = "".join(
        f"#define kRegistration k{i}\n{including([hook])}#undef kRegistration\n"
        for i, hook in enumerate(hooks)
    )
    text += including(tmp_path.glob("out/mindspore/ops/**/*.cc"))
    assembly = compiler(tmp_path / "out", "-Wall", "-Werror", "-S", "-o-", text=text)

    labels = " ".join(line for line in assembly.splitlines() if line.endswith(":"))
    classes = ["AKernel", "AView", "ACustomize", "Mixed", "Plain"]
    wanted = [name + hook for name in classes for hook in ("InferShape", "InferType")]
    wanted += ["AViewCalc", "ACustomizeCustomize", "MixedOnAscendCustomize", "MixedOnGpuCustomize"]
    assert [name for name in [*wanted, "AKernelKernel", "MixedKernel"] if name not in labels] == []


def test_it_never_overwrites(opgen):
    files = ["ops/f_op.yaml", "ops/doc/f_doc.yaml", "ops/kernels/f.cc"]
    assert opgen("new", "--out=ops", "f").stdout == "".join(f"wrote {path}\n" for path in files)
    for path in files:
        Path(path).write_text(Path(path).read_text() + "# mine\n")

    assert opgen("new", "--out=ops", "--body=view", "f").stdout == "".join(
        f"kept  {path}\n" for path in files
    )
    assert all(Path(path).read_text().endswith("# mine\n") for path in files)


def test_a_kernel_is_registered_under_its_name_in_the_aclnn_table(opgen):
    for name in ("concat_op.yaml", "aclnn_config.yaml"):
        shutil.copy(ROOT / "ops" / name, ".")
    opgen("new", "concat")
    assert 'kRegistration("Concat", "aclnnCat", ConcatKernel);' in Path("kernels/concat.cc").read_text()


@pytest.mark.parametrize(
    ("text", "message"), [("f: 1", "op 'f' must be a mapping"), (MIXED, "does not define the op 'f'")]
)
def test_an_op_file_that_is_of_no_use_stops_it(opgen, tmp_path, text, message):
    Path("f_op.yaml").write_text(text)
    result = opgen("new", "f")
    assert result.status == 1
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["f_op.yaml"]
