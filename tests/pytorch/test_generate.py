"""`--target=torch`, which needs no PyTorch."""

import ast

import pytest

from harness.paths import ROOT

OP = """\
{name}:
  args:
    x: {{dtype: tensor}}
    {argument}
  returns: {{out: {{dtype: tensor}}}}
  {keys}
"""
ENABLED = "dispatch: {enable: True}"


@pytest.mark.parametrize(
    ("change", "place", "message"),
    [
        ({"keys": ""}, "1:1", "needs `dispatch: {enable: True}`"),
        ({"keys": f"{ENABLED}\n  view: True"}, "1:1", "is a view"),
        ({"keys": "dispatch: {enable: True, Ascend: Mine}"}, "1:1", "has `Ascend: Mine`"),
        ({"keys": "dispatch: {enable: True, is_comm_op: True}"}, "1:1", "is a communication op"),
        ({"keys": f"{ENABLED}\n  labels: {{side_effect_io: True}}"}, "1:1", "the label 'side_effect_io'"),
        ({"name": "lambda"}, "1:1", "cannot have that name in torch.ops"),
        ({"argument": "mode: {dtype: int, arg_handler: str_to_enum}"}, "4:5", "'str_to_enum'"),
        ({"argument": "kind: {dtype: TypeId}"}, "4:5", "add `arg_handler: dtype_to_type_id`"),
        (
            {"argument": "kind: {dtype: TypeId, arg_handler: dtype_to_type_id, default: mstype.qint4x2}"},
            "4:5",
            "has the default mstype.qint4x2",
        ),
    ],
)
def test_what_means_nothing_in_pytorch_is_a_located_error(opgen, tmp_path, change, place, message):
    (tmp_path / "one_op.yaml").write_text(
        OP.format_map({"name": "one", "argument": "", "keys": ENABLED} | change)
    )
    result = opgen("check", "--target=torch", tmp_path)
    (error,) = [line for line in result.stderr.splitlines() if ": error: " in line]
    assert result.status == 1
    assert f"one_op.yaml:{place}: error: " in error
    assert message in error


def test_the_functions_are_typed_and_documented(opgen, tmp_path):
    ops = ROOT / "examples/mindspore_extension"
    assert opgen("generate", "--target=torch", "--module=mine", f"--out={tmp_path}", ops).status == 0
    assert (tmp_path / "src/axpy.cc").exists()
    assert (tmp_path / "include/mine/axpy.h").exists()
    module = ast.parse((tmp_path / "python/mine/__init__.py").read_text())
    axpy = next(node for node in module.body if getattr(node, "name", "") == "axpy")
    assert ast.unparse(axpy.args) == "x: _torch.Tensor, y: _torch.Tensor | float, alpha: float | int=1.0"
    assert ast.get_docstring(axpy).startswith("Gives `alpha * x + y`.")


def test_the_commands_that_show_classes_name_the_target_to_use(opgen):
    result = opgen("docs", "--target=torch", ROOT / "examples/transformer")
    assert (result.status, "use --target=mindspore-2.10" in result.stderr) == (2, True)
