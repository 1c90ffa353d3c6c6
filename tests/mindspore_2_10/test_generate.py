"""What `opgen generate --target=mindspore-2.10` writes. Nothing here needs the wheel."""

import ast
import subprocess

import pytest

from harness.paths import CORPUS_SLIPS, ROOT

EXAMPLE = ROOT / "examples/mindspore_extension"


def op(name="scale", args="x: {dtype: tensor}", more="dispatch: {enable: True}"):
    return f"{name}:\n  args: {{{args}}}\n  returns: {{out: {{dtype: tensor}}}}\n  {more}\n"


def definitions(out, kind="py"):
    """The package's functions and classes. Unlike parsing, compiling also finds repeated parameters."""
    tree = ast.parse((out / f"python/custom_ops/__init__.{kind}").read_text(encoding="utf-8"))
    compile(tree, kind, "exec")
    return {node.name: node for node in tree.body if isinstance(node, (ast.FunctionDef, ast.ClassDef))}


def test_the_examples_kernels_compile_without_mindspore(generate):
    out = generate(EXAMPLE, "--module=example_ops")
    includes = [f"-I{out}/include", f"-I{ROOT}/kernel/include"]
    everything = "".join(f'#include "{source}"\n' for source in sorted(EXAMPLE.glob("*.cc")))
    command = ["g++", "-std=c++17", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", *includes, "-xc++", "-"]
    result = subprocess.run(command, input=everything, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_required_argument_after_a_default_keeps_its_place(generate):
    out = generate(op(args="x: {dtype: tensor}, axis: {dtype: int, default: -1}, y: {dtype: tensor}"))
    assert ast.unparse(definitions(out)["scale"].args) == "x, axis=-1, y=None"
    assert ast.unparse(definitions(out, "pyi")["scale"].args) == "x: _Tensor, axis: int=-1, y: _Tensor=..."


def test_arguments_may_be_named_like_anything(generate):
    names = ["lambda", "lambda_", "self", "_out", "scale_op", "new"]
    out = generate(op(args=", ".join(f"{name}: {{dtype: int}}" for name in names)))
    function = definitions(out)["scale"]
    assert ast.unparse(function.args) == "lambda__, lambda_, self_, arg_out, scale_op, new"
    assert not ast.unparse(function.body[-1]).startswith("return scale_op(")
    assert "int64_t arg_new" in (out / "include/custom_ops/scale.h").read_text()


def test_an_op_may_be_named_like_a_builtin_type(generate):
    stub = definitions(generate(op("tuple", "x: {dtype: 'tuple[int]'}")), "pyi")
    assert ast.unparse(stub["tuple"].args) == "x: _builtins.tuple[int, ...]"


def test_a_description_stays_text(generate, tmp_path):
    (tmp_path / "scale_doc.yaml").write_text('scale:\n  description: \'a """ b \\n c\\\'\n')
    out = generate(op(), tmp_path / "scale_doc.yaml")
    for kind in ("py", "pyi"):
        assert ast.get_docstring(definitions(out, kind)["scale"]) == 'a """ b \\n c\\'


def test_disabled_classes_and_functions_are_not_exported(generate):
    out = generate(op("a", more="class: {disable: True}") + op("b", more="function: {disable: True}"))
    assert set(definitions(out, "pyi")) == {"a", "Custom_b"}


def test_without_dispatch_there_is_only_an_op_def_under_the_custom_name(generate):
    out = generate(op(more=""))
    assert [path.relative_to(out).as_posix() for path in out.rglob("*.[ch]*")] == ["src/scale/op_def.cc"]
    assert "extern OpFuncImpl &gCustom_scaleFuncImpl;" in (out / "src/scale/op_def.cc").read_text()
    assert "Custom_scale" in definitions(out)


def test_the_newer_keys(generate):
    out = generate(op(more="graph_view: True\n  dispatch: {enable: True, CPU: None, GPU: Mine}"))
    assert sorted(path.name for path in (out / "src/scale").iterdir()) == ["ascend.cc", "gpu.cc", "op_def.cc"]
    assert "/*is_graph_view=*/true" in (out / "src/scale/op_def.cc").read_text()
    assert "This op may do without it" in (out / "include/custom_ops/scale.h").read_text()
    assert "void MineCustomize(" in (out / "include/custom_ops/pyboost/scale.h").read_text()


def test_the_command_line_accepts_the_name_of_a_built_in_op(generate):
    assert "Add" in definitions(generate(op("add")))


def test_ops_cannot_share_a_python_name(opgen, tmp_path):
    (tmp_path / "a_op.yaml").write_text(op("a") + op("a_op"))
    result = opgen("check", "--target=mindspore-2.10", tmp_path)
    assert result.status == 1
    assert "a_op.yaml:5:1: error: op 'a_op' needs the Python name 'a_op'" in result.stderr


@pytest.mark.parametrize("module", ["my-ops", "import", "new", "../up", "mindspore"])
def test_bad_module_names(opgen, tmp_path, module):
    result = opgen("generate", "--target=mindspore-2.10", f"--out={tmp_path}", f"--module={module}", EXAMPLE)
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert f"'{module}' cannot name" in result.stderr


@pytest.mark.parametrize(("folder", "count"), [("mindspore-2.7", 745), ("mindspore-custom-ops", 37)])
def test_the_corpus_gives_op_defs_and_valid_python(generate, corpus, folder, count):
    out = generate(corpus / folder, *CORPUS_SLIPS)
    assert len(list(out.glob("src/*/op_def.cc"))) == count
    assert sum(isinstance(node, ast.ClassDef) for node in definitions(out).values()) == count
    assert definitions(out, "pyi").keys() <= definitions(out).keys()


def test_the_keys_that_2_10_added(generate):
    text = """\
bump:
  args:
    step: {dtype: number, disable_tensor_to_scalar: True}
    other: {dtype: number}
  returns: {out: {dtype: tensor}}
  composite: True
  gen_opapi: {out: {size: step}}
  dispatch: {enable: True, meta: None}
"""
    package = (generate(text, "--strict") / "python/custom_ops/__init__.py").read_text()
    assert 'Argument("step", "number")' in package
    assert 'Argument("other", "number", handler="_scalar_tensor_to_scalar")' in package


def test_a_folder_for_custom_op_builder(generate):
    out = generate(ROOT / "tests/mindspore_2_10/builder_ops", "--custom_op_builder", "--strict")
    assert sorted(str(path.relative_to(out)) for path in out.rglob("*.cc")) == [
        f"src/{op}/op_def.cc" for op in ("add3", "blend", "fill")
    ]
    assert "OpFuncImpl &gCustom_blendFuncImpl;" in (out / "src/blend/op_def.cc").read_text()
    assert "class Custom_add3(" in (out / "python/custom_ops/__init__.py").read_text()
