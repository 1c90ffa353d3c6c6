"""The kernel index, and what is generated from it."""

import json

import pytest
import yaml

from harness.frameworks import ENCODINGS, assert_output_or_diagnostic, mutations
from harness.paths import ROOT

EXAMPLE = ROOT / "examples/executorch/functions.yaml"
ATEN = """\
- func: grow.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
- func: grow_.By(Tensor(a!) self, Scalar by=1) -> Tensor(a!)
  autogen: grow.By, grow.By_out
- func: make(int[2] size=[1,1], *, ScalarType? dtype, Layout? layout, Device? device,
    bool? pin_memory) -> Tensor
  autogen: make.out
- func: halve(Tensor self, *, ScalarType? dtype=None) -> (Tensor low, Tensor high)
  autogen: halve.out
- func: shatter(Tensor self) -> Tensor[]
  autogen: shatter.out
"""


def test_every_row_of_the_corpus(dump, corpus):
    answers = json.loads((corpus / "executorch/expected.json").read_text())
    assert sum(len(rows) for ops in answers.values() for rows in ops.values()) == 423
    for path, ops in answers.items():
        assert list(dump("--keys=upstream", corpus / "executorch/yaml" / path).items()) == list(ops.items())


def test_the_other_corpus_loads(dump, corpus):
    for path in (corpus / "executorch-more/yaml").rglob("*.yaml"):
        assert len(dump(path)) == len(yaml.load(path.read_text(), yaml.CSafeLoader))


@pytest.mark.full
def test_every_schema_of_the_corpus(dump, write, corpus, native_functions):
    schemas = json.loads((corpus / "executorch/schemas.json").read_text())
    assert len(schemas) == 203
    assert (
        dump(
            "--show=schemas",
            "--allow=no-kernels",
            native_functions,
            write("ops.yaml", [{"op": op} for op in schemas]),
        )
        == schemas
    )


@pytest.mark.full
@pytest.mark.parametrize("name", ["executorch", "executorch-more"])
def test_a_whole_corpus_generates(dump, generate, corpus, native_functions, name):
    arguments = ("--override", f"--native_functions={native_functions}", corpus / name / "yaml")
    registrations = "".join(generate(*arguments).values()).count('runtime::Kernel("')
    assert registrations == sum(map(len, dump(*arguments).values())) > 200


def test_schemas_that_pytorch_derives(dump, write):
    schemas = [
        "grow.By(Tensor self, Scalar by=1) -> Tensor",
        "grow.By_out(Tensor self, Scalar by=1, *, Tensor(a!) out) -> Tensor(a!)",
        "make.out(int[2] size=[1,1], *, Tensor(a!) out) -> Tensor(a!)",
        "halve.out(Tensor self, *, ScalarType? dtype=None, Tensor(a!) out0, "
        "Tensor(b!) out1) -> (Tensor(a!), Tensor(b!))",
        "shatter.out(Tensor self, *, Tensor(a!)[] out) -> ()",
    ]
    ops = write("ops.yaml", [{"op": schema.partition("(")[0]} for schema in schemas])
    aten = write("native_functions.yaml", ATEN)
    assert list(dump("--show=schemas", "--allow=no-kernels", aten, ops).values()) == schemas


# Each argument has the dtype of its initial: a is 1, b is 2, and so on.
@pytest.mark.parametrize(
    ("signature", "listed", "key"),
    [
        ("(Tensor b, Tensor a, *, Tensor(a!) c) -> Tensor(a!)", "cab", "2 1 3 3"),
        ("(Tensor a, *, Tensor(a!) b, Tensor(b!) c) -> (Tensor(a!), Tensor(b!))", "abc", "1 2 3"),
        ("(Tensor a, *, Tensor(a!) b) -> ()", "ab", "1 2 2"),
        ("(Tensor[] a, Tensor b, *, Tensor(a!)[] c) -> ()", "b", "2"),
        ("(Tensor? a, Tensor? b, *, Tensor(a!) c) -> Tensor(a!)", "bc", "2 3 3"),
        ("(Tensor(a!) a, Tensor b) -> Tensor(a!)", "ab", "1 2 1"),
        ("(Tensor a) -> Tensor", ["a", "return"], "1 15"),
        ("(Tensor a) -> int", "a", "1"),
    ],
)
def test_a_key_holds_each_tensor_of_the_call(dump, write, signature, listed, key):
    entry = {
        "func": "f" + signature,
        "type_alias": {"a": ["Char"], "b": ["Short"], "c": ["Int"], "return": ["BFloat16"]},
        "dim_order_alias": {"D": [0]},
        "kernels": [{"arg_meta": {name: [name, "D"] for name in listed}, "kernel_name": "f"}],
    }
    expected = "v1/" + "|".join(f"{dtype};0" for dtype in key.split())
    assert dump(write("ops.yaml", [entry])) == {"aten::f": [[expected, "f", "at::native"]]}


def test_a_later_file_overrides_only_the_keys_that_it_has(dump, opgen, write):
    scale = yaml.safe_load(EXAMPLE.read_text())[0]
    later = write("later.yaml", [{"func": scale["func"], "kernels": [{"kernel_name": "faster"}]}])
    refused = opgen("dump", "--target=executorch", EXAMPLE, later)
    assert refused.status == 1 and f"{EXAMPLE}:" in refused.stderr and f"{later}:" in refused.stderr
    before, after = dump(EXAMPLE)["demo::scale.out"], dump("--override", EXAMPLE, later)["demo::scale.out"]
    assert after == [["default", "faster", "at::native"], *before[1:]]


def test_selection(dump, opgen):
    assert list(dump("--only=demo::best.out", EXAMPLE)) == ["demo::best.out"]
    assert dump("--only=", EXAMPLE) == {}
    kept = [kernel for rows in dump("--dtypes=Half,Long", EXAMPLE).values() for _, kernel, _ in rows]
    assert kept == ["scale_any", "scale_half", "count_above"]
    for flag, hint in (("--only=demo::bets.out", "demo::best.out"), ("--dtypes=half", "Half")):
        result = opgen("dump", "--target=executorch", flag, EXAMPLE)
        assert result.status == 2 and f"did you mean '{hint}'?" in result.stderr


@pytest.mark.parametrize("key", ["CPU", "CUDA, CPU", "CompositeExplicitAutograd"])
def test_dispatch_names_the_fallback_of_an_entry_without_kernels(dump, write, key):
    entry = {"func": "demo::halve(int x) -> int", "dispatch": {"Meta": "other", key: "demo::halve_out"}}
    assert dump("--strict", write("ops.yaml", [entry])) == {
        "demo::halve": [["default", "halve_out", "demo::native"]]
    }


def test_dispatch_gives_way_to_the_kernels_of_another_file(dump, write):
    entry = {"func": "demo::count_above(Tensor x, float limit) -> int", "dispatch": {"CPU": "for_pytorch"}}
    assert dump(EXAMPLE, write("custom_ops.yaml", [entry])) == dump(EXAMPLE)


def test_the_order_of_the_files_changes_no_byte(generate, write):
    """They have one stem, and share an op that comes first in one and last in the other."""
    scale, best, count = yaml.safe_load(EXAMPLE.read_text())
    keyed, fallback = (scale | {"kernels": part} for part in (scale["kernels"][:-1], scale["kernels"][-1:]))
    paths = [write("a/ops.yaml", [keyed, best]), write("b/ops.yaml", [count, fallback]), write("c.yaml", [])]
    flag = "--register_function=app::register_kernels"
    assert generate(flag, *paths) == generate(flag, *paths[::-1], out="reversed")


def test_the_fields_and_the_rest_make_up_the_file(dump, write):
    text = EXAMPLE.read_text() + "  variants: function\n  structured: True\n  dispatch: {CPU: '12'}\n"
    path = write("ops.yaml", text)
    fields, rest = dump("--show=fields", path), dump("--show=rest", path)
    assert rest[0].keys() == {"func"}
    assert [entry | fields[entry["func"].partition("(")[0]] for entry in rest] == yaml.safe_load(text)


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_encodings_change_nothing(generate, tmp_path, encode):
    (tmp_path / "算子").mkdir()
    (tmp_path / "算子/functions.yaml").write_bytes(encode("# 算子\n" + EXAMPLE.read_text()))
    assert generate(tmp_path / "算子") == generate(EXAMPLE)


def test_a_default_cannot_leave_its_comment(generate, write):
    entry = {"func": "f(str s='*/\n#error \\\\') -> ()", "kernels": [{"kernel_name": "f"}]}
    lines = [
        line
        for line in "".join(generate(write("ops.yaml", [entry])).values()).split("\n")
        if "#error" in line
    ]
    assert len(lines) == 2 and all(line.startswith("// ") and not line.endswith("\\") for line in lines)


@pytest.mark.parametrize("name", ["ops.yaml", "native_functions.yaml"])
def test_any_mutation_yields_output_or_a_diagnostic(opgen, write, tmp_path, name):
    derived = "".join(
        f"- op: {op}\n  kernels: [kernel_name: k]\n" for op in ("grow.By_out", "halve.out", "make.out")
    )
    texts = {"ops.yaml": EXAMPLE.read_text() + derived, "native_functions.yaml": ATEN}

    def results():
        for text in mutations(texts[name], name, 150):
            paths = [write(*item) for item in (texts | {name: text}).items()]
            yield opgen("generate", "--target=executorch", f"--out={tmp_path}/out", *paths)

    assert_output_or_diagnostic(results())
