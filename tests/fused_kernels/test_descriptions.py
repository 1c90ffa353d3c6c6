"""What `--target=fused-kernel` says of bad descriptions, and makes of odd ones."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from harness.frameworks import ENCODINGS, assert_output_or_diagnostic, diagnostics, generated_files, mutations
from harness.fused_kernels import describe, op, tensor
from harness.paths import ROOT

SOFTMAX = (ROOT / "examples/fused_kernel/softmax.info").read_text()
X, Y = tensor("x", [2, 3]), tensor("y", [2, 3])


@pytest.fixture
def generate(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(data):
        Path("k.info").write_bytes(data.encode() if isinstance(data, str) else data)
        return opgen("generate", "--target=fused-kernel", "--out=out", "k.info")

    return run


def one(name, operands=(X,), result=Y, inputs=(X,), **attributes):
    return describe("k", inputs, [op(name, operands, result, **attributes)], [result])


def constant(value, dtype="float32", shape=(1,)):
    return tensor("c", shape, dtype, value=value)


def in_place(*targets):
    return one("Neg") | {"output_desc": [Y | {"inplace_to": target} for target in targets]}


BLOCKS = tensor("x", [2, 2, 16, 16], format="FRACTAL_NZ")
COUNTS = tensor("x", [2, 3], "int8")
EMPTY, PAIRS = tensor("x", [2, 0]), tensor("x", [2, 3], "complex64")
TWO_AXES = one("ReduceSum", axis=0)
TWO_AXES["op_desc"][0]["attr"].append({"name": "axis", "value": -1})
# The description, the text that the error points at, and its message.
CATALOGUE = [
    (one("Sqr"), '"Sqr"', "unknown op 'Sqr'; did you mean 'Sqrt'?"),
    (
        one("Conv2D"),
        '"Conv2D"',
        "Conv2D is not supported; call a convolution library, and fuse what follows it",
    ),
    (one("Add"), '"Add"', "Add takes 2 operands, not 1"),
    (one("Neg", [tensor("nothing", [2, 3])]), '"nothing"', "tensor 'nothing' is not defined"),
    (one("Add", [X, Y]), '"y"', "tensor 'y' depends on itself"),
    (one("Neg", result=X), '"x"', "tensor 'x' is defined twice"),
    (one("Neg", [tensor("x", [5])]), "[5]", "tensor 'x' has the shape [2, 3], not [5]"),
    (one("Neg", [COUNTS]), '"int8"', "tensor 'x' is float32, not int8"),
    (one("Neg", result=tensor("y", [3, 2])), "[3, 2]", "Neg gives the shape [2, 3] here, not [3, 2]"),
    (one("Neg", result=tensor("y", [2, 3], "int8")), '"int8"', "Neg gives float32 here, not int8"),
    (one("Exp", [COUNTS], inputs=[COUNTS]), '"int8"', "Exp takes floating-point numbers, not int8"),
    (one("Add", [X, constant(1, "int8")]), '"int8"', "Add cannot mix float32 and int8; add a Cast"),
    (one("Add", [X, constant(1, shape=[2])]), '"Add"', "Add cannot broadcast [2, 3] and [2] together"),
    (one("Cast", [constant(128, "int8")]), "128", "int8 cannot hold '128'"),
    (one("Cast", [constant(1.5, "int8")]), "1.5", "int8 cannot hold '1.5'"),
    (one("Cast", [constant("1")]), '"1"', "'value' must be a number without quotes, not '1'"),
    (one("Cast", [constant(1, "flaot32")]), '"flaot32"', "unknown dtype 'flaot32'; did you mean 'float32'?"),
    (one("Cast", dst_type="int8"), '"int8"', "'dst_type' is 'int8', but the output is float32"),
    (one("Neg", [tensor("x", [-1, 3])]), "-1", "a dimension must be a fixed extent, not -1"),
    (one("Neg", [tensor("x", [2**41])]), "[219", "this is over the limit of 32 dimensions or 2^40 elements"),
    (one("Reshape", result=tensor("y", [7])), '"Reshape"', "Reshape cannot turn [2, 3] into [7]"),
    (one("Reshape", shape=[3, 2]), "[2, 3]", "Reshape gives the shape [3, 2] here, not [2, 3]"),
    (one("BroadcastTo", result=tensor("y", [3])), '"Broad', "BroadcastTo cannot broadcast [2, 3] to [3]"),
    (one("Transpose", perm=[0, 0]), "[0, 0]", "'perm' has an axis twice"),
    (one("Transpose"), '"Transpose"', "Transpose needs a 'perm' that lists each axis of [2, 3]"),
    (one("ReduceSum", axis=[2]), "[2]", "the shape [2, 3] has no axis 2"),
    (one("ReduceSum", axis=1, keep_dims=True), "[2, 3]", "ReduceSum gives the shape [2, 1] here, not [2, 3]"),
    (one("MatMul", [X, X]), '"MatMul"', "MatMul cannot multiply [2, 3] by [2, 3]"),
    (one("Assign", [constant(1), X]), '"Assign"', "Assign can only write to an input of the kernel"),
    (
        one("Add", [BLOCKS, constant(1, shape=[20])], inputs=[BLOCKS]),
        "[20]",
        "beside FRACTAL_NZ, [20] must be whole [16, 16] blocks",
    ),
    (one("MatMul", [X, X], pack_b=True), "true", "MatMul is supported only where 'pack_b' is false"),
    (one("Log", base=10.0), "10.0", "Log is supported only where 'base' is -1"),
    (
        one("MatMul", [X, X], transpose_b=True, transpose_x2=False),
        "false",
        "'transpose_x2' contradicts 'transpose_b'",
    ),
    (
        one("ReduceSum", [X, X]),
        '{"tensor_name"',
        "the 'axis' of ReduceSum must be a constant, with a 'value'",
    ),
    (one("ReduceSum", [X, constant([1], "int64")], axis=0), "[1]", "attribute 'axis' has two values"),
    (
        one("ReduceMax", [EMPTY], tensor("y", [2]), [EMPTY], axis=1),
        '"ReduceMax"',
        "ReduceMax has no result for an axis without elements",
    ),
    (
        one("StridedSlice", begin=[0], end=[2], strides=[0]),
        '"Strided',
        "StridedSlice needs a 'begin', an 'end' and 'strides' of one length, and no stride of 0",
    ),
    (
        one("StridedSlice", begin=[2], end=[3], strides=[1], shrink_axis_mask=1),
        '"Strided',
        "StridedSlice has the index 2 for an axis of 2",
    ),
    (one("Neg", [PAIRS], inputs=[PAIRS]), '"complex64"', "Neg takes numbers, not complex64"),
    (TWO_AXES, "-1", "attribute 'axis' has two values"),
    (in_place(["x"]), '["x"]', "'inplace_to' must be a string, not a list"),
    (in_place("y"), '"y"', "'y' is not an input"),
    (in_place("x", "x"), '"x"', "the kernel already writes something else to this input"),
    (
        one("Neg") | {"op": "free"},
        "free",
        "'op', which names the kernel's function, cannot be 'free', which C or C++ already uses",
    ),
]


@pytest.mark.parametrize(("description", "at", "message"), CATALOGUE, ids=[case[2] for case in CATALOGUE])
def test_catalogue(generate, description, at, message):
    text = json.dumps(description)
    result = generate(text)
    (error,) = (line for line in diagnostics(result) if ": error: " in line)
    place, _, said = error.partition(": error: ")
    assert (result.status, said) == (1, message)
    assert text[int(place.split(":")[2]) - 1 :].startswith(at)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("keep_dims", "keepDims", "ReduceMax has no attribute 'keepDims'; did you mean 'keep_dims'?"),
        ("keep_dims", "mode", "ReduceMax has no attribute 'mode', and it may change the result"),
        ('"attr"', '"attrs"', "unknown key 'attrs'; did you mean 'attr'?"),
    ],
)
def test_what_might_change_the_result_is_never_ignored(opgen, tmp_path, right, wrong, message):
    description = one("ReduceMax", result=tensor("y", [1, 1]), keep_dims=True, visited=True)
    (tmp_path / "k.info").write_text(json.dumps(description).replace(right, wrong))
    result = opgen("check", "--target=fused-kernel", "--strict", tmp_path)
    assert result.status == 1 and [line.partition("error: ")[2] for line in diagnostics(result)] == [
        f"{message} [unknown-key]"
    ]
    assert opgen("check", "--target=fused-kernel", "--allow=unknown-key", tmp_path).status == 0


def test_a_folder_may_hold_launch_metadata_too(opgen, tmp_path):
    (tmp_path / "softmax.info").write_text(SOFTMAX)
    (tmp_path / "softmax.json").write_text('{"kernelName": "softmax_kernel", "sha256": "0"}')
    assert list(json.loads(opgen("dump", "--target=fused-kernel", tmp_path).stdout)) == ["softmax"]
    assert opgen("check", "--target=fused-kernel", tmp_path / "softmax.json").status == 1


def test_one_run_reports_each_mistake_and_none_of_its_consequences(generate):
    a, b = tensor("a", [2, 3]), tensor("b", [2, 3])
    ops = [op("Sqr", [X], a), op("Exp", [X, X], b), op("Add", [a, b], Y)]
    assert len(diagnostics(generate(json.dumps(describe("k", [X], ops, [Y]))))) == 2


def test_two_files_cannot_define_one_kernel(opgen, tmp_path):
    for name in ("a.info", "b.json"):
        (tmp_path / name).write_text(SOFTMAX)
    result = opgen("check", "--target=fused-kernel", tmp_path)
    assert "b.json:2:9: error: kernel 'softmax' is defined twice" in result.stderr


def test_encodings_and_the_order_of_ops_change_nothing(generate):
    generate(SOFTMAX)
    wanted, backwards = generated_files(Path("out")), json.loads(SOFTMAX)
    backwards["op_desc"].reverse()
    for data in [json.dumps(backwards), *(encode(SOFTMAX) for encode in ENCODINGS.values())]:
        assert generate(data).status == 0
        assert generated_files(Path("out")) == wanted


def test_any_mutation_yields_output_or_a_diagnostic(generate):
    assert_output_or_diagnostic(generate(text) for text in mutations(SOFTMAX, 0, 100))


def test_any_misplaced_value_yields_output_or_a_diagnostic(generate):
    """Unlike the mutations of text, these are all JSON."""

    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            yield value, key
            yield from places(value[key])

    def misplace(seed):
        chance, description = random.Random(seed), json.loads(SOFTMAX)
        every = list(places(description))
        (parent, key), (other, other_key) = chance.sample(every, 2)
        odd = [None, True, 0, 1, 2, 1.5, "", "\ud800", "Assign", "MatMul", "bool", [], {}, [[]], [6]]
        parent[key] = json.loads(json.dumps(chance.choice([other[other_key], chance.choice(odd)])))
        return json.dumps(description)

    assert_output_or_diagnostic(generate(misplace(seed)) for seed in range(200))


def test_the_names_of_tensors_stay_text(kernel):
    names = ["a\n#error", "b\\", "*/ ??/", '"; int c;', "\u202e核\0", "\ud800", "lane", ""]
    links = [tensor(name, [2]) for name in names]
    ops = [op("AddN", links[:-1], links[-1])]
    call = kernel(describe("names", links[:-1], ops, links[-1:]), "-O0", "-include", "opgen/fused/names.h")
    assert call(*[[1, 2]] * 7)[-1].tolist() == [7, 14]


def test_a_kernels_name_is_refused_or_compiles(generate):
    refused = ["a b", "a;b", "../a", "1a", "", "int", "main", "std", "opgen", "errno", "linux", "NULL", "exp"]
    refused += [
        "random",
        "memcpy",
        "int64_t",
        "pthread_create",
        "EXIT_FAILURE",
        "INT8_MAX",
        "_Z1f",
        "a" * 300,
    ]
    refused += ["OPGEN_INLINE", "RAND_MAX", "CLOCK_REALTIME"]
    accepted = [
        "Add",
        "Stage0",
        "fused",
        "fused_internal",
        "internal",
        "count",
        "CallCompiled",
        "math",
        "GELU",
    ]
    for name in refused + accepted:
        result = generate(json.dumps(one("Neg") | {"op": name}))
        assert result.status == (name in refused), name
        if name in accepted:
            flags = ["-std=gnu++17", "-fsyntax-only", "-Iout", "-include", f"opgen/fused/{name}.h"]
            subprocess.run(["c++", *flags, f"out/{name}.cc"], check=True)
