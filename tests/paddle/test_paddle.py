"""What is generated for Paddle."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from harness.compiler import compiler, including
from harness.frameworks import ENCODINGS, assert_output_or_diagnostic, generated_files, mutations
from harness.manual import commands_in
from harness.paddle import LIGHT_HEADER, PADDLE_HEADERS
from harness.paths import ROOT
from opgen.cpp_keywords import KEYWORDS

EXAMPLE = ROOT / "examples/paddle"
KINDS = {"GetInputShape": "input", "GetOutputShape": "output", "GetGradVarShapeFromOutput": "output_grad"}


@pytest.fixture
def generate(opgen, tmp_path):
    def run(*arguments):
        result = opgen("generate", "--target=paddle", f"--out={tmp_path}/out", *arguments)
        assert result.status == 0, result.stderr
        return generated_files(tmp_path / "out")

    return run


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "example")


def methods_in(cpp):
    for name, body in re.findall(r"^void (\w+)::CacheGradOpSymbolicShape\(.*?\n(.*?)^}", cpp, re.M | re.S):
        if "PADDLE_THROW" in body:
            yield {"class": name, "unimplemented": True}
            continue
        calls = re.findall(r"(\w+)\(context, op, (\d+)\),  // (\w+)", body)
        yield {
            "class": name,
            "grad_op": re.search(r'"(.*)"', body)[1],
            "inputs": [[shape, KINDS[call], int(index)] for call, index, shape in calls if call in KINDS],
            "outputs": [
                [shape, int(index)] for call, index, shape in calls if call == "GetGradVarShapeFromInput"
            ],
        }


def test_the_generated_cpp_has_every_method_and_key_of_the_corpus(generate, corpus):
    expected = json.loads((corpus / "paddle/expected.json").read_text())
    files = generate(corpus / "paddle/yaml")
    methods = sorted(methods_in("".join(files.values())), key=lambda method: method["class"])
    assert len(methods) == 486
    assert methods == sorted(expected["methods"], key=lambda method: method["class"])
    rows = re.findall(r'add\("(.*?)", \{(.*)\}\)', files["attributes.cc"])
    assert len(rows) == 802
    assert {key: json.loads(f"[{names}]") for key, names in rows} == expected["original_attributes"]
    assert re.findall(r"#define OPGEN_PADDLE_MEMBERS_OF_(\w+)", files["members.h"]) == [
        m["class"] for m in methods
    ]


def test_dump_equals_the_corpus_in_order_and_reports_each_method_that_throws(opgen, corpus):
    result = opgen("dump", "--target=paddle", corpus / "paddle/yaml")
    assert json.loads(result.stdout) == json.loads((corpus / "paddle/expected.json").read_text())
    assert result.stderr.count("[unimplemented-method]") == 9


def test_an_older_corpus_loads(generate, corpus):
    assert "AbsOp" in {
        method["class"] for method in methods_in("".join(generate(corpus / "paddle-beta2/yaml").values()))
    }


def test_a_mutable_attribute_follows_the_inputs(generate):
    methods = {
        method["class"]: method for method in methods_in(generate("--shards=1", EXAMPLE)["methods_0.cc"])
    }
    assert list(methods) == ["BlendOp", "SqrtOp", "SqrtSrOp", "SqrtSr_Op", "Sqrt_Op"]
    assert methods["BlendOp"]["inputs"] == [
        ["y", "input", 1],
        ["mask", "output", 0],
        ["out_grad", "output_grad", 1],
        ["weight", "input", 2],
    ]


def test_an_edit_changes_one_shard(generate, example):
    before = generate(example)
    backward = example / "backward.yaml"
    backward.write_text(
        "# Lines move.\n" + backward.read_text().replace("(Tensor y, Tensor mask", "(Tensor x, Tensor mask")
    )
    assert len([path for path, text in generate(example).items() if text != before[path]]) == 1


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_encodings_and_the_order_of_files_change_nothing(generate, example, encode):
    before = generate(example)
    files = sorted(example.glob("*.yaml"), reverse=True)
    for path in files:
        path.write_bytes(encode("# 算子\n" + path.read_text()))
    assert generate(*files) == before


def test_keywords_and_defaults_reach_the_code_only_as_text(generate, example):
    for path in example.glob("*.yaml"):
        text = re.sub(r"\bmask\b", "class", re.sub(r"\by(?=\b|_grad)", "op", path.read_text()))
        path.write_text(text.replace("= false", '= "*/ a, b)"'))
    cpp = generate("--shards=1", example)["methods_0.cc"]
    assert "GetOutputShape(context, op, 0),  // class\n" in cpp
    assert "GetInputShape(context, op, 1),  // op\n" in cpp
    assert "*/" not in cpp


def test_sparse_and_string_ops_change_nothing_even_under_a_dense_ops_name(generate, example):
    before = generate(example)
    (example / "sparse_ops.yaml").write_text(
        "- {op: sqrt, args: (Tensor x), output: Tensor, backward: sqrt_grad,\n"
        "   kernel: {func: 'sqrt_coo{sparse_coo -> sparse_coo}'}}\n"
        "- {backward_op: sqrt_grad, args: (Tensor out_grad), output: Tensor, invoke: sqrt(out_grad)}\n"
    )
    (example / "text.yaml").write_text(
        "- {op: blend, args: (Tensor x), output: Tensor(out@StringTensor), kernel: {func: strings_blend}}"
    )
    assert generate(example) == before


def test_hostile_names_compile(generate, tmp_path):
    """Each keyword, macro and word of the templates is the name of an op, an input and an attribute."""
    templates = "".join(path.read_text() for path in (ROOT / "templates/paddle").glob("*.j2"))
    words = {
        *re.findall(r"\b[A-Za-z_]\w*", templates),
        *KEYWORDS,
        "errno",
        "linux",
        "EOF",
        "random",
        "_",
        "__x",
    }
    by_class = {name.lower().replace("_", ""): name for name in sorted(words)}
    entries = []
    for number, name in enumerate(by_class.values()):
        grad, kernel = f"grad{number}", {"func": "kernel"}
        op = {"op": name, "args": f"(Tensor a0, int {name})", "output": "Tensor(b0)", "backward": grad}
        entries.append(op | {"kernel": kernel} | ({"inplace": "(a0 -> b0)"} if number % 2 else {}))
        forward = f"{name} (Tensor {name}) -> Tensor(b0)"
        args = f"(Tensor {name})" if number % 3 else f"(Tensor b0, int {name})"
        output = f"Tensor({name}_grad)" if number % 5 else "Tensor(other)"
        entries.append(
            {"backward_op": grad, "forward": forward, "args": args, "output": output, "kernel": kernel}
        )
    (tmp_path / "ops.yaml").write_text(json.dumps(entries))

    files = generate("--shards=1", "--include=classes.h", tmp_path / "ops.yaml")

    classes = [method["class"] for method in methods_in(files["methods_0.cc"])]
    assert len(classes) > len(by_class)
    for header in PADDLE_HEADERS:
        (tmp_path / header).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / header).touch()
    declared = "".join(
        f"struct {c} {{ pir::Operation* operation(); OPGEN_PADDLE_MEMBERS({c}); }};\n" for c in classes
    )
    text = f'{LIGHT_HEADER}#include "out/members.h"\nnamespace paddle::dialect {{\n{declared}}}\n'
    (tmp_path / "classes.h").write_text(text)
    compiler(tmp_path, f"-I{tmp_path}", "-fsyntax-only", text=including(tmp_path.glob("out/*.cc")))


def test_the_commands_of_the_manual_print_what_it_shows(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "examples/paddle")
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tools")}
    commands = commands_in("docs/other-targets/paddle.md")
    assert len(commands) == 3
    for command, shown in commands:
        script = f'opgen() {{ "{sys.executable}" -m opgen "$@" 2>&1; }}; {command}'
        assert (
            subprocess.check_output(["sh", "-c", script], cwd=tmp_path, env=environment, text=True) == shown
        )
    method = re.search(r"(?s)```cpp\n(.*?)```", (ROOT / "docs/other-targets/paddle.md").read_text())[1]
    assert method in "".join(generated_files(tmp_path / "generated").values())


@pytest.mark.parametrize("name", ["ops.yaml", "backward.yaml", "op_compat.yaml"])
def test_any_mutation_yields_output_or_a_diagnostic(opgen, example, tmp_path, name):
    def results():
        for text in mutations((EXAMPLE / name).read_text(), name, 100):
            (example / name).write_text(text, encoding="utf-8")
            yield opgen("generate", "--target=paddle", f"--out={tmp_path}/out", example)

    assert_output_or_diagnostic(results())
