import re
import shutil
from pathlib import Path

import pytest

from harness.compiler import compiler, including, without_attributes
from harness.paths import ROOT

MIXED = """\
mixed:
  args:
    int: {dtype: "tuple[tensor]"}
    op: {dtype: float, default: None}
  returns: {a: {dtype: tensor}, b: {dtype: tensor}}
  dispatch: {enable: True, Ascend: MixedOnAscend, GPU: MixedOnGpu}
"""
WRITTEN = """\
written:
  args: {x: {dtype: tensor}}
  returns: {x_after: {dtype: tensor, inplace: x}, a: {dtype: tensor}, b: {dtype: tensor}}
  dispatch: {enable: True}
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def start_every_kind(opgen, *flags):
    for body in ("kernel", "view", "customize"):
        assert opgen("new", *flags, f"--body={body}", f"a_{body}").status == 0
    Path("mixed_op.yaml").write_text(MIXED)
    Path("plain_op.yaml").write_text("plain: {args: {}, returns: {n: {dtype: int}}}")
    Path("written_op.yaml").write_text(WRITTEN)
    for name in ("mixed", "plain", "written"):
        assert opgen("new", *flags, name).status == 0


def labels_in(assembly):
    return " ".join(line for line in assembly.splitlines() if line.endswith(":"))


def test_what_it_writes_compiles_and_defines_every_hook(opgen, tmp_path):
    start_every_kind(opgen, "--host_kernel")
    assert opgen("generate", "--strict", "--hook_headers", "--out=out", ".").status == 0

    # Each file has a kRegistration of its own, and here they share a translation unit.
    hooks = [*tmp_path.glob("kernels/*.cc"), *tmp_path.glob("customize/*.cc")]
    text = "".join(
        f"#define kRegistration k{i}\n{including([hook])}#undef kRegistration\n"
        for i, hook in enumerate(hooks)
    )
    text += including(tmp_path.glob("out/mindspore/ops/**/*.cc"))
    assembly = compiler(tmp_path / "out", "-Wall", "-Werror", "-S", "-o-", text=text)

    labels = labels_in(assembly)
    classes = ["AKernel", "AView", "ACustomize", "Mixed", "Plain"]
    wanted = [name + hook for name in classes for hook in ("InferShape", "InferType")]
    wanted += ["AViewCalc", "ACustomizeCustomize", "MixedOnAscendCustomize", "MixedOnGpuCustomize"]
    assert [name for name in [*wanted, "AKernelKernel", "MixedKernel"] if name not in labels] == []


def test_with_a_module_it_writes_the_kernel_api(opgen, tmp_path):
    start_every_kind(opgen, "--module=mine")
    assert opgen("generate", "--strict", "--hook_headers", "--module=mine", "--out=out", ".").status == 0
    text = including(tmp_path.glob("[kvc]*/*.cc"))
    labels = labels_in(compiler(tmp_path / "out", "-Wall", "-Werror", "-S", "-o-", text=text))
    wanted = [f"mine{len(name)}{name}" for name in ("AViewInfer", "MixedKernel", "WrittenKernel")]
    wanted += ["AViewCalc", "ACustomizeCustomize", "MixedOnGpuCustomize", "PlainInferShape"]
    assert [name for name in wanted if name not in labels] == []


def test_for_2_10_it_defines_what_the_headers_declare(opgen, tmp_path):
    flags = ("--target=mindspore-2.10", "--prefix=My")
    start_every_kind(opgen, *flags)
    assert opgen("generate", *flags, "--out=out", ".").status == 0

    def functions(pattern, end):
        text = without_attributes("".join(path.read_text() for path in tmp_path.glob(pattern)))
        found = re.findall(rf"(?m)^(\w.* \w+(?:Infer|Kernel|Calc|Customize)\([^;{{]*?) ?{end}", text)
        return {"".join(function.split()) for function in found}

    declared, defined = functions("out/include/**/*.h", ";"), functions("[kvc]*/*.cc", "{")
    assert defined < declared
    optional = [re.match(r"void(\w+)", function)[1] for function in sorted(declared - defined)]
    assert optional == ["ACustomizeKernel", "AViewKernel"]
    assert "&gCustom_plainFuncImpl =" in Path("kernels/plain.cc").read_text()


def test_both_releases_get_the_same_kernel_file(opgen):
    for target in ("mindspore-2.4", "mindspore-2.10"):
        opgen("new", f"--target={target}", f"--out={target}", "f")
    assert "void FKernel(const opgen::Input &" in Path("mindspore-2.4/kernels/f.cc").read_text()
    assert Path("mindspore-2.4/kernels/f.cc").read_text() == Path("mindspore-2.10/kernels/f.cc").read_text()


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--target=paddle", "'paddle' is no MindSpore release"),
        ("--prefix=My", "--prefix does not apply to mindspore-2.4"),
        ("--module=class", "'class' cannot name"),
    ],
)
def test_a_flag_that_cannot_apply_writes_nothing(opgen, tmp_path, flag, message):
    result = opgen("new", flag, "f")
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_it_never_overwrites(opgen):
    files = ["ops/f_op.yaml", "ops/doc/f_doc.yaml", "ops/kernels/f.cc"]
    assert opgen("new", "--out=ops", "--module=m", "f").stdout == "".join(f"wrote {path}\n" for path in files)
    for path in files:
        Path(path).write_text(Path(path).read_text() + "# mine\n")

    assert opgen("new", "--out=ops", "--body=view", "f").stdout == "".join(
        f"kept  {path}\n" for path in files
    )
    assert all(Path(path).read_text().endswith("# mine\n") for path in files)


@pytest.mark.parametrize(
    ("table", "flags"),
    [("ops/aclnn_config.yml", []), ("aclnn_config.yaml", []), ("table.yaml", ["--aclnn_config=table.yaml"])],
)
def test_a_kernel_is_registered_under_its_name_in_the_aclnn_table(opgen, table, flags):
    Path("ops").mkdir()
    shutil.copy(ROOT / "ops/concat_op.yaml", "ops")
    shutil.copy(ROOT / "ops/aclnn_config.yaml", table)
    assert opgen("new", "--strict", "--host_kernel", "--out=ops", *flags, "concat").status == 0
    assert 'kRegistration("Concat", "aclnnCat", ConcatKernel);' in Path("ops/kernels/concat.cc").read_text()


@pytest.mark.parametrize("file", ["other_op.yaml", "mixed_op.yml", "infer/mixed_op.yaml", "all.yaml"])
def test_it_follows_an_op_that_another_file_defines(opgen, file):
    Path("infer").mkdir()
    Path(file).write_text(WRITTEN + MIXED)
    Path("all_doc.yaml").write_text("mixed: {description: Mine.}")
    Path("broken_op.yaml").write_text("[")
    assert opgen("new", "--module=m", "mixed").stdout.splitlines() == [
        f"kept  {file}",
        "kept  all_doc.yaml",
        "wrote kernels/mixed.cc",
        "wrote customize/mixed.cc",
    ]


@pytest.mark.parametrize(
    ("name", "message"), [("Mixed", "differ only in case"), ("mixed_", "the class 'Mixed'")]
)
def test_an_op_that_would_clash_is_not_started(opgen, tmp_path, name, message):
    Path("mixed_op.yaml").write_text(MIXED)
    assert message in opgen("new", name).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mixed_op.yaml"]


@pytest.mark.parametrize(
    ("text", "message"), [("f: 1", "op 'f' must be a mapping"), (MIXED, "does not define the op 'f'")]
)
def test_an_op_file_that_is_of_no_use_stops_it(opgen, tmp_path, text, message):
    Path("f_op.yaml").write_text(text)
    result = opgen("new", "f")
    assert result.status == 1
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["f_op.yaml"]
