"""What `opgen generate` writes, and how little of it a change reaches."""

import os
import random
import shutil
import subprocess
import sys

import pytest

from harness.paths import ROOT

COMMON = "mindspore/ops/kernel/common/pyboost/auto_generate"
SCALE = """\
scale:
  args:
    input: {dtype: tensor}
  returns:
    output: {dtype: tensor}
  dispatch: {enable: True}
"""


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def differences(before, after):
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


@pytest.fixture
def generate(opgen, tmp_path):
    shutil.copytree(ROOT / "ops", tmp_path / "ops")
    (tmp_path / "ops/scale_op.yaml").write_text(SCALE)

    def generate(*flags):
        result = opgen("generate", f"--out={tmp_path}/out", *flags, tmp_path / "ops")
        assert result.status == 0, result.stderr
        return contents(tmp_path / "out")

    return generate


def test_a_new_argument_changes_only_the_files_of_its_op(generate, tmp_path):
    before = generate()
    (tmp_path / "ops/scale_op.yaml").write_text(
        SCALE.replace("  returns", "    by: {dtype: float}\n  returns")
    )
    assert differences(before, generate()) == {
        "mindspore/ccsrc/pipeline/pynative/op_function/auto_generate/ops/scale.cc",
        "mindspore/ops/op_def/auto_generate/defs/scale.cc",
        *(
            f"mindspore/ops/kernel/{layer}/pyboost/auto_generate/scale.{suffix}"
            for layer in ("common", "ascend", "gpu", "cpu")
            for suffix in ("h", "cc")
        ),
    }


def test_the_five_big_files_of_mindspore_are_replaced_by_lists(generate):
    files = generate()
    for path in (
        f"{COMMON}/op_register.cc",
        "mindspore/ops/op_def/auto_generate/gen_ops_def.cc",
        "mindspore/ccsrc/pipeline/pynative/op_function/auto_generate/pyboost_functions.cc",
        "mindspore/ccsrc/runtime/pynative/op_function/auto_generate/pyboost_grad_functions.cc",
        "mindspore/ccsrc/pipeline/pynative/grad/function/auto_generate/pyboost_native_grad_functions.cc",
    ):
        assert b"scale.h" not in files[path]
    assert b"RegisterScaleGradient();" in files[f"{COMMON}/op_register.cc"]


def test_backends_and_ops_limit_the_output(generate, tmp_path):
    (tmp_path / "wanted.txt").write_text("# For the phone.\nrelu\n")
    files = generate("--backends=cpu", "--ops=scale", f"--ops_file={tmp_path}/wanted.txt")
    classes = {path.removeprefix("mindspore/ops/kernel/") for path in files if "/kernel/" in path}
    assert {path for path in classes if path.endswith(".cc")} == {
        f"{layer}/pyboost/auto_generate/{name}.cc"
        for layer in ("common", "cpu")
        for name in ("relu", "scale", "op_register")
    }


def test_an_unknown_name_in_a_selection_is_an_error(opgen, tmp_path):
    (tmp_path / "wanted.txt").write_text("add\n  relo\n")
    arguments = ("generate", f"--out={tmp_path}/out", ROOT / "ops")
    from_file = opgen(*arguments, f"--ops_file={tmp_path}/wanted.txt")
    assert from_file.status == 1
    assert "wanted.txt:2:3: error: there is no op 'relo'; did you mean 'relu'?" in from_file.stderr
    assert "did you mean 'relu'?" in opgen(*arguments, "--ops=relo").stderr
    assert "did you mean 'ascend'?" in opgen(*arguments, "--backends=acsend").stderr
    assert not (tmp_path / "out").exists()


def test_a_backend_marked_none_gets_no_class(generate, tmp_path):
    (tmp_path / "ops/scale_op.yaml").write_text(SCALE.replace("True}", "True, GPU: None}"))
    files = generate()
    assert "mindspore/ops/kernel/cpu/pyboost/auto_generate/scale.cc" in files
    assert "mindspore/ops/kernel/gpu/pyboost/auto_generate/scale.cc" not in files
    assert b"Scale" not in files["mindspore/ops/kernel/gpu/pyboost/auto_generate/op_register.cc"]


def test_every_inplace_output_is_aliased_and_an_optional_bool_works(generate, tmp_path):
    (tmp_path / "ops/scale_op.yaml").write_text(
        "scale:\n"
        "  args: {a: {dtype: tensor}, b: {dtype: tensor}, exact: {dtype: bool, default: None}}\n"
        "  returns: {x: {dtype: tensor, inplace: b}, y: {dtype: tensor, inplace: a}}\n"
        "  dispatch: {enable: True}\n"
    )
    text = generate()["mindspore/ops/kernel/ascend/pyboost/auto_generate/scale.cc"].decode()
    assert "outputs_[0]->set_device_address(b->device_address());" in text
    assert "outputs_[1]->set_device_address(a->device_address());" in text
    assert "LAUNCH_ACLNN(aclnnScale, device_context, stream_id, a, b, exact_value);" in text


@pytest.mark.parametrize(("seed", "locale"), [(1, "C"), (2, "tr_TR.ISO-8859-9")])
def test_bytes_ignore_hash_seed_locale_and_file_order(generated_catalog, tmp_path, seed, locale):
    files = [*ROOT.glob("ops/*_op.yaml"), *ROOT.glob("ops/doc/*_doc.yaml"), ROOT / "ops/aclnn_config.yaml"]
    random.Random(seed).shuffle(files)
    variables = {
        "PYTHONHASHSEED": str(seed),
        "LC_ALL": locale,
        "PYTHONUTF8": "0",
        "PYTHONPATH": f"{ROOT}/tools",
    }
    command = [sys.executable, "-m", "opgen", "generate", f"--out={tmp_path}", *files]
    subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
    assert differences(contents(tmp_path), contents(generated_catalog)) == set()
