"""The checks against the wheel, on a stand-in for its headers. The rules run the same ones."""

import pytest

CLASSES = "include/mindspore/ccsrc/include/pynative/utils/pyboost/auto_generate"
TENSOR = "mindspore::tensor::TensorPtr"
SHRINK = f"""\
class PYBOOST_API SHRink : public pyboost::OpRunner {{
  virtual {TENSOR} Call(const {TENSOR} &input, const std::optional<mindspore::FP32ImmPtr> &limit) = 0;
}};
"""
OP = """\
shrink:
  args:
    input: {dtype: tensor}
    limit: {dtype: float, default: None}
  returns:
    output: {dtype: tensor}
  class: {name: SHRink}
  dispatch: {enable: True}
"""


@pytest.fixture
def run(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path, text in {f"{CLASSES}/shrink.h": SHRINK, "ops/prims.py": "class SHRink(Primitive): ..."}.items():
        (tmp_path / "wheel" / path).parent.mkdir(parents=True)
        (tmp_path / "wheel" / path).write_text(text)

    def run(command, text, *flags):
        (tmp_path / "shrink_op.yaml").write_text(text)
        out = ["--out=out"] if command == "generate" else []
        return opgen(command, "--target=mindspore-2.10", *out, *flags, "shrink_op.yaml")

    return run


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "dtype: float",
            "dtype: int",
            "4:5: error: 'limit' is a std::optional<Int64ImmPtr>, but MindSpore's is",
        ),
        (", default: None", "", "4:5: error: 'limit' is a FP32ImmPtr, but MindSpore's is a std::optional"),
        ("  returns:", "    more: {dtype: int}\n  returns:", "5:5: error: op 'shrink' has 3 arguments, but"),
        ("    limit: {dtype: float, default: None}\n", "", "1:1: error: op 'shrink' has 1 arguments, but"),
        ("  class:", "    mask: {dtype: tensor}\n  class:", "6:5: error: op 'shrink' returns std::tuple<"),
        (
            "  class: {name: SHRink}\n",
            "",
            "1:1: error: MindSpore's 'shrink' has another class; add `class: {name: SHRink}`",
        ),
        ("  dispatch: {enable: True}\n", "", "1:1: error: op 'shrink' needs `dispatch`"),
    ],
)
def test_a_signature_that_differs_is_located(run, old, new, message):
    result = run("check", OP.replace(old, new), "--mindspore=wheel", "--replaces=shrink")
    assert (result.status, result.stderr.count("error:")) == (1, 1)
    assert result.stderr.startswith(f"shrink_op.yaml:{message}")


def test_only_an_op_that_the_wheel_has_can_be_replaced(run):
    result = run("check", OP.replace("shrink:", "grow:"), "--mindspore=wheel", "--replaces=grow")
    assert "MindSpore has no PyBoost class for an op 'grow'" in result.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--replaces=shrink"], "--replaces needs --mindspore"),
        (
            ["--mindspore=wheel", "--replaces=shrunk"],
            "names 'shrunk', which is no op; did you mean 'shrink'?",
        ),
        (["--mindspore=."], "is not the folder of MindSpore 2.10's package"),
        (["--prefix=my"], "start with a capital"),
    ],
)
def test_bad_usage(run, flags, message):
    result = run("check", OP, *flags)
    assert result.status == 2
    assert message in result.stderr


def test_a_clash_is_refused_unless_the_op_replaces_or_has_a_prefix(run, tmp_path):
    assert (
        "1:1: error: MindSpore has a built-in op named 'SHRink'"
        in run("check", OP, "--mindspore=wheel").stderr
    )

    assert run("generate", OP, "--mindspore=wheel", "--replaces=shrink").status == 0
    assert "shrink" not in (tmp_path / "out/python/custom_ops/__init__.py").read_text()
    assert "Infer" not in (tmp_path / "out/include/custom_ops/shrink.h").read_text()

    assert run("generate", OP, "--mindspore=wheel", "--prefix=My").status == 0
    assert "class MySHRink(" in (tmp_path / "out/python/custom_ops/__init__.py").read_text()
    assert " SHRinkInfer(" in (tmp_path / "out/include/custom_ops/shrink.h").read_text()
    assert "LAUNCH_ACLNN(aclnnSHRink," in (tmp_path / "out/src/shrink/ascend.cc").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("enable: True", "enable: True, is_comm_op: True", "an extension cannot have a communication op"),
        (
            "{dtype: tensor}\n    limit",
            "{dtype: int, prim_init: True}\n    limit",
            "passes 'prim_init' arguments last",
        ),
    ],
)
def test_an_op_that_no_extension_can_have(run, old, new, message):
    text = OP.replace(old, new)
    results = [run("check", text), run("generate", text)]
    assert [result.status for result in results] == [1, 1]
    assert all(message in result.stderr for result in results)
