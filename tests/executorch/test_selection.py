"""--only_from, and the headers that a selection yields."""

import random
import re
import sys

import pytest

from harness.frameworks import ENCODINGS, assert_output_or_diagnostic, diagnostics, mutations
from harness.paths import ROOT

OPS = ROOT / "examples/executorch/functions.yaml"
MODEL = ROOT / "examples/cmake/executorch/model.pte"
VECTOR, MATRIX = "v1/6;0|6;0|6;0", "v1/6;0,1|6;0,1|6;0,1"
REGISTRY_SIZE = "executorch/runtime/kernel/selected_max_kernel_num.h"

# In the layout of ExecuTorch's tools, for that model.
SELECTION = f"""\
build_features: []
custom_classes: []
et_kernel_metadata:
  demo::scale.out:
  - {MATRIX}
  - {VECTOR}
  executorch_prim::mul.Scalar:
  - v1
include_all_non_op_selectives: false
include_all_operators: false
kernel_metadata: {{}}
operators:
  aten::sym_size.int:
    include_all_overloads: false
  demo::scale.out:
    debug_info:
    - model.pte
    include_all_overloads: false
    is_root_operator: true
"""


@pytest.fixture
def kernels(dump, write):
    """The kernel of each row that a selection keeps."""

    def run(selection, *flags, ops=OPS):
        index = dump("--strict", f"--only_from={write('selection.yaml', selection)}", *flags, ops)
        return sorted(kernel for rows in index.values() for _, kernel, _ in rows)

    return run


@pytest.fixture
def check(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *flags: opgen("check", "--target=executorch", *flags, OPS)


def calls(*keys, op="demo::scale.out"):
    return {"et_kernel_metadata": {op: list(keys)}}


def registry_size(files):
    return int(re.search(r"#define EXECUTORCH_SELECTED_MAX_KERNEL_NUM (\d+)", files[REGISTRY_SIZE])[1])


def test_a_model_keeps_the_kernels_that_its_calls_reach(dump):
    assert dump("--strict", f"--only_from={MODEL}", OPS) == {
        "demo::scale.out": [
            ["default", "scale_any", "demo::native"],
            [VECTOR, "scale_vector", "demo::native"],
        ]
    }


def test_a_model_is_known_by_its_mark_too(dump, tmp_path):
    (tmp_path / "model.pte.out").write_bytes(MODEL.read_bytes())
    assert dump(f"--only_from={tmp_path}/model.pte.out", OPS) == dump(f"--only_from={MODEL}", OPS)


@pytest.mark.parametrize("encode", [str.encode, *ENCODINGS.values()], ids=["utf-8", *ENCODINGS])
def test_a_model_and_its_selection_give_the_same_files(generate, tmp_path, encode):
    (tmp_path / "selected_operators.yaml").write_bytes(encode(SELECTION))
    files = generate("--strict", f"--only_from={tmp_path}/selected_operators.yaml", OPS)
    assert files == generate("--strict", f"--only_from={MODEL}", OPS, out="from_model")
    assert registry_size(files) == 28 + 2


EVERY_SCALE = ["scale_any", "scale_half", "scale_transposed", "scale_vector", "scale_vector"]
SELECTIONS = {
    "an exact key needs no fallback": (calls(VECTOR), ["scale_vector"]),
    "another key needs just the fallback": (calls("v1/4;0|4;0|4;0"), ["scale_any"]),
    "a comma after rank 1": (calls("v1/5;0,|5;0,|5;0,"), ["scale_half"]),
    "a key of another length goes by its dtypes": (calls("v1/5;0|5;0"), ["scale_any", "scale_half"]),
    "default": (calls("default"), EVERY_SCALE),
    "default, not in a list": ({"et_kernel_metadata": {"demo::scale.out": "default"}}, EVERY_SCALE),
    "no keys": ({"operators": {"demo::scale.out": None}}, EVERY_SCALE),
    "all overloads": ({"operators": {"demo::scale": {"include_all_overloads": True}}}, EVERY_SCALE),
    "all ops": (
        {"include_all_operators": True, **calls(VECTOR)},
        ["best_out", "count_above", *EVERY_SCALE],
    ),
    "just prim ops": ({"operators": {"executorch_prim::et_view.default": {}, "sym_size.int": {}}}, []),
    "nothing": ({"operators": {}}, []),
    "keys of a later PyTorch": ({"operators": {"demo::best.out": {"rank": 1}}, "tags": ["a"]}, ["best_out"]),
}


@pytest.mark.parametrize(("selection", "expected"), SELECTIONS.values(), ids=SELECTIONS)
def test_what_a_selection_keeps(kernels, selection, expected):
    assert kernels(selection) == expected


def test_selections_add_up_and_dtypes_narrow_them(kernels):
    half = calls("v1/5;0|5;0|5;0")
    assert kernels(half, f"--only_from={MODEL}", "--only=demo::count_above") == [
        *("count_above", "scale_any", "scale_half", "scale_vector")
    ]
    assert kernels(half, "--dtypes=Float") == ["scale_any"]
    assert kernels(half, "--keys=upstream") == ["scale_any", "scale_half"]


def test_one_file_does_not_narrow_the_overloads_of_another(kernels):
    every_overload = {"operators": {"demo::scale": {"include_all_overloads": True}}}
    assert kernels(every_overload, f"--only_from={MODEL}") == EVERY_SCALE
    assert kernels(every_overload | calls(VECTOR)) == ["scale_vector"]


def test_a_selection_may_lie_among_the_kernel_files(dump, write, tmp_path):
    write("ops/functions.yaml", OPS.read_text())
    write("ops/selected_operators.yaml", SELECTION)
    selected = dump(f"--only_from={tmp_path}/ops/./selected_operators.yaml", tmp_path / "ops")
    assert list(selected) == ["demo::scale.out"]


def test_prim_ops_in_only_are_no_error(dump):
    only = "--only=demo::best.out,aten::sym_size.int,executorch_prim::et_view.default"
    assert list(dump("--strict", only, OPS)) == ["demo::best.out"]


def test_the_registry_has_room_for_the_ops_of_other_libraries(generate, write):
    path = write("selection.yaml", calls(VECTOR, MATRIX, op="aten::neg.out"))
    files = generate("--strict", "--allow=foreign-op", f"--only_from={path}", "--only=demo::best.out", OPS)
    assert registry_size(files) == 28 + 1 + 2


def test_the_registry_keeps_its_default_unless_ops_are_selected(generate):
    assert "#define" not in generate("--dtypes=Float", OPS)[REGISTRY_SIZE]
    assert REGISTRY_SIZE not in generate(OPS)


STANDARD_OPS = [
    {
        "func": f"{signature}, *, Tensor(a!) out) -> Tensor(a!)",
        "kernels": [{"kernel_name": f"kernel_{number}"}],
    }
    for number, signature in enumerate(
        [
            "pow.Tensor_Scalar_out(Tensor self, Scalar exponent",
            "add.out(Tensor self, Tensor other",
            "cat.out(Tensor[] tensors",
            "demo::scale.out(Tensor x, Scalar factor",
        ]
    )
]
ALWAYS = {"Bool", "Long", "Float", "Double"}
EVERY_DTYPE = None
FLOAT_ADD = calls(VECTOR, op="add.out")
KEPT_DTYPES = {
    "integer pow computes in Double": (calls("v1/4;0|4;0|4;0", op="pow.Tensor_Scalar_out"), [], ALWAYS),
    "Half is computed in Float": (calls("v1/5;0|5;0|5;0|5;0", op="add.out"), [], ALWAYS | {"Half"}),
    "Byte and Char meet in Short": (
        calls("v1/0;0|1;0|6;0|6;0", op="add.out"),
        [],
        ALWAYS | {"Byte", "Char", "Short", "Int"},
    ),
    "complex numbers widen": (
        calls("v1/9;0|7;0|9;0|9;0", op="add.out"),
        [],
        ALWAYS | {"ComplexFloat", "ComplexDouble"},
    ),
    "a prim op needs no key": (FLOAT_ADD | {"operators": {"sym_size.int": {}}}, [], ALWAYS),
    "an unusual dtype": (calls("v1/12;0|12;0|12;0|12;0", op="add.out"), [], EVERY_DTYPE),
    "no key": (calls("default", op="add.out"), [], EVERY_DTYPE),
    "only": (FLOAT_ADD, ["--only=pow.Tensor_Scalar_out"], EVERY_DTYPE),
    "all ops": (FLOAT_ADD | {"include_all_operators": True}, [], EVERY_DTYPE),
    "a key hides a list's dtypes": (calls(VECTOR, op="cat.out"), [], EVERY_DTYPE),
    "a foreign op may take a list": (calls(VECTOR, op="stack.out"), ["--allow=foreign-op"], EVERY_DTYPE),
    "an op of one's own": (calls(VECTOR), [], EVERY_DTYPE),
    "dtypes says what no key does": (calls(VECTOR), ["--dtypes=Half"], ALWAYS | {"Half"}),
    "dtypes drops none of a call's": (
        calls("v1/3;0|3;0|3;0") | {"include_all_operators": True},
        ["--dtypes=Half"],
        ALWAYS | {"Half", "Int"},
    ),
}


def kept_dtypes(files):
    header = files["selected_op_variants.h"]
    return set(re.findall(r"ScalarType::(\w+)", header)) if "return false" in header else EVERY_DTYPE


@pytest.mark.parametrize(("selection", "flags", "expected"), KEPT_DTYPES.values(), ids=KEPT_DTYPES)
def test_the_dtypes_that_kernels_keep(generate, write, selection, flags, expected):
    only_from = f"--only_from={write('selection.yaml', selection)}"
    assert kept_dtypes(generate(only_from, *flags, write("ops.yaml", STANDARD_OPS))) == expected


def test_a_model_shows_its_dtypes_without_the_schemas(generate, tmp_path):
    (tmp_path / "m.pte").write_bytes(MODEL.read_bytes().replace(b"demo::scale", b"aten::stack"))
    assert kept_dtypes(generate("--allow=foreign-op", f"--only_from={tmp_path}/m.pte", OPS)) == ALWAYS


NO_OPERATORS = "error: this selection has no 'operators'; to select no op, write 'operators: {}'"
MISTAKES = {
    "a kernel file": ("- op: add.out", "1:1: error: a selection must be a mapping, not a list"),
    "another file": ("name: model", f"1:1: {NO_OPERATORS}"),
    "no keys at all": ("{}", f"1:1: {NO_OPERATORS}"),
    "just PyTorch's keys": ("custom_classes: []", f"1:1: {NO_OPERATORS}"),
    "not all ops, and no others": (
        "include_all_operators: false\net_kernel_metadata: {}",
        f"1:1: {NO_OPERATORS}",
    ),
    "nothing under operators": ("custom_classes: []\noperators:\n", f"2:1: {NO_OPERATORS}"),
    "an op too far left": (
        "operators:\n  demo::best.out: {}\ndemo::scale.out: {}",
        "3:1: error: 'demo::scale.out' is not directly under 'operators'; check its indentation",
    ),
    "an op too far right": (
        "operators:\n  demo::best.out:\n    add.out:",
        "3:5: error: 'add.out' is not directly under 'operators'; check its indentation",
    ),
    "ops under another key": (
        "operators: {}\nkeep: [demo::scale.out]",
        "2:1: error: unknown key 'keep'; ops are selected only under 'operators' [unknown-key]",
    ),
    "a misspelt flag": (
        "operators:\n  demo::best.out: {include_all_overlods: true}",
        "2:20: error: unknown key 'include_all_overlods'; did you mean 'include_all_overloads'? "
        "[unknown-key]",
    ),
    "all overloads, and the named one is unknown": (
        "operators:\n  demo::best.dim: {include_all_overloads: true}",
        "2:3: error: the selection needs 'demo::best.dim', which no kernel file defines; "
        "did you mean 'demo::best.out'? [foreign-op]",
    ),
    "a misspelt key": (
        "operators: {}\net_kernel_metdata: {}",
        "2:1: error: unknown key 'et_kernel_metdata'; did you mean 'et_kernel_metadata'? [unknown-key]",
    ),
    "a misspelt op": (
        "operators:\n  demo::scael.out: {}",
        "2:3: error: the selection needs 'demo::scael.out', which no kernel file defines; "
        "did you mean 'demo::scale.out'? [foreign-op]",
    ),
    "code for a name": (
        "operators:\n  'a\")': {}",
        "2:4: error: an op's name must look like 'namespace::name.overload', not 'a\")'",
    ),
    "a call without a kernel": (
        "et_kernel_metadata:\n  demo::best.out: [v1/7;0|7;0|4;0]",
        "2:20: error: 'demo::best.out' has no kernel for the key 'v1/7;0|7;0|4;0', and no fallback "
        "[missing-kernel]",
    ),
    "a bad key": (
        "et_kernel_metadata:\n  demo::best.out: [v2/Float]",
        "2:20: error: a kernel key must be 'default' or look like 'v1/6;0,1|6;0,1', not 'v2/Float'",
    ),
    "a bad dtype": (
        "et_kernel_metadata:\n  demo::best.out: [v1/99;0]",
        "2:20: error: no dtype has the number 99",
    ),
}


@pytest.mark.parametrize(("text", "expected"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes(check, write, text, expected):
    write("selection.yaml", text)
    result = check("--only_from=selection.yaml")
    assert (result.status, diagnostics(result)) == (1, [f"selection.yaml:{expected}"])
    if kind := re.search(r"\[([a-z-]+)\]$", expected):
        assert check(f"--allow={kind[1]}", "--only_from=selection.yaml").status == 0


@pytest.mark.parametrize("text", ["", "# No ops yet.\n", "custom_classes: []\nops:\n  demo::scale.out: {}"])
def test_no_allow_lets_a_selection_without_operators_pass(check, write, text):
    write("selection.yaml", text)
    result = check("--allow=empty-file", "--allow=unknown-key", "--only_from=selection.yaml")
    assert (result.status, diagnostics(result)) == (1, [f"selection.yaml:1:1: {NO_OPERATORS}"])


def test_a_selected_op_whose_entry_has_no_kernels(check, write):
    write("bare.yaml", [{"func": "demo::bare() -> ()"}])
    write("selection.yaml", "operators:\n  demo::bare: {}")
    [message] = diagnostics(check("--allow=no-kernels", "--only_from=selection.yaml", "bare.yaml"))
    assert message.endswith("the selection needs 'demo::bare', whose entry has no kernels [missing-kernel]")


HINTS = {
    "vendor::pad.out": None,
    "aten::mul.out": None,
    "aten::pad.out": None,
    "demo::shift.out": None,
    "aten::addd.out": "aten::add.out",
    "aten::Add.out": "aten::add.out",
    "aten::add.Tensor": "aten::add.out",
    "aten::scale.out": "demo::scale.out",
    "demo::scale": "demo::scale.out",
    "demo::scale_out": "demo::scale.out",
}


@pytest.mark.parametrize(("op", "meant"), HINTS.items())
def test_an_op_is_suggested_only_for_a_slip(check, write, op, meant):
    write("add.yaml", [{"func": "add.out(*, Tensor(a!) out) -> ()", "kernels": [{"kernel_name": "add_out"}]}])
    write("selection.yaml", {"operators": {op: {}}})
    for flag in ("--only_from=selection.yaml", f"--only={op}"):
        message = check(flag, "add.yaml").stderr
        assert f"'{op}'" in message
        assert re.findall(r"did you mean '(.*)'", message) == ([meant] if meant else [])


def test_dtypes_that_leave_an_op_without_a_kernel(check):
    message = "'dtypes' leaves 'demo::best.out' with no kernel; one key needs Float and Long"
    named = check("--only=demo::best.out", "--dtypes=Float")
    assert named.status == 1 and f"error: {message} [missing-kernel]" in named.stderr
    unnamed = check("--dtypes=Float")
    assert unnamed.status == 0 and f"warning: {message} [dropped-op]" in unnamed.stderr


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "cannot read this file: No such file or directory"),
        (b"", "this is no ExecuTorch model: bytes 5 to 8 are not 'ET12'"),
        (MODEL.read_bytes()[:200], "this model is damaged, or cut short"),
        (MODEL.read_bytes()[:8] + bytes(200), "this model has no methods, so it would select nothing"),
    ],
    ids=["absent", "empty", "cut", "zeroed"],
)
def test_a_bad_model(check, tmp_path, data, message):
    if data is not None:
        (tmp_path / "m.pte").write_bytes(data)
    assert diagnostics(check("--only_from=m.pte")) == [f"m.pte:1:1: error: {message}"]


def test_a_model_without_the_optional_package(check, monkeypatch):
    monkeypatch.setitem(sys.modules, "flatbuffers", None)
    assert "needs the Python package 'flatbuffers'" in check(f"--only_from={MODEL}").stderr


def test_any_damage_yields_output_or_a_diagnostic(opgen, tmp_path):
    chance = random.Random(0)

    def damaged_models():
        for _ in range(150):
            data = bytearray(MODEL.read_bytes())
            for _ in range(3):
                data[chance.randrange(len(data))] = chance.choice([0, 1, 5, 0x80, 0xFF])
            yield data

    def results(name, contents):
        for data in contents:
            (tmp_path / name).write_bytes(data)
            flags = ("--target=executorch", f"--out={tmp_path}/out", f"--only_from={tmp_path / name}")
            yield opgen("generate", *flags, OPS)

    assert_output_or_diagnostic(results("m.pte", damaged_models()))
    assert_output_or_diagnostic(results("s.yaml", map(str.encode, mutations(SELECTION, "selection", 100))))
