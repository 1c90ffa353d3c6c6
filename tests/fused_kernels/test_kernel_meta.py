"""`opgen kernel-meta`."""

import json
import shutil

import pytest

from harness.frameworks import ENCODINGS, assert_output_or_diagnostic, diagnostics, mutations
from harness.paths import ROOT

EXAMPLE = ROOT / "examples/fused_kernel"
UNTYPED = ROOT / "tests/fused_kernels/untyped_sgd_step.info"  # The metadata needs no shapes or dtypes.
FILES = {"desc": "sgd_step.info", "meta": "sgd_step_meta.json", "op_table": "ops.json"}
METADATA = {
    "kernelName": "sgd_step__kernel0",
    "blockDim": 1,
    "parameters": [0, 0, 0, 0, 1],
    "args_remap": [[2, 1, 0], [1, 4]],
}
SUPPORT = {"supported": True, "fusion_name": "te_fusion_mul_sub_reduce_sum"}
CORPUS_ERRORS = {
    "unknown input": "is not in 'orig_input_names'",
    "output neither original nor in place": "is not in 'orig_output_names' and has no 'inplace_to'",
    "parameter past the last tensor": "this flag is past the last",
}


@pytest.fixture
def run(opgen, tmp_path, monkeypatch):
    """Runs on the example, with the text or bytes of some files replaced."""
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "example"))
    shutil.copy(UNTYPED, FILES["desc"])

    def run(**contents):
        for flag, data in contents.items():
            (tmp_path / "example" / FILES[flag]).write_bytes(data.encode() if isinstance(data, str) else data)
        return opgen(
            "kernel-meta", "--header=launch.h", *(f"--{flag}={name}" for flag, name in FILES.items())
        )

    return run


def text(flag):
    return (UNTYPED if flag == "desc" else EXAMPLE / FILES[flag]).read_text()


def edit(flag, old, new):
    return {flag: text(flag).replace(old, new, 1)}


def test_support_of_every_description_in_the_corpus(opgen, corpus, tmp_path):
    folder = corpus / "fused-kernels"
    answers = json.loads((folder / "expected.json").read_text())
    assert len(answers) == 151
    for name, answer in answers.items():
        header = tmp_path / "launch.h"
        result = opgen(
            "kernel-meta",
            f"--desc={folder}/desc/{name}",
            f"--op_table={folder}/tbe_ops.json",
            f"--header={header}",
        )
        assert f"kInputCount = {len(answer.pop('inputs'))};" in header.read_text()
        assert f"kOutputCount = {len(answer.pop('outputs'))};" in header.read_text()
        assert json.loads(result.stdout) == answer, name


def test_every_remap_case_in_the_corpus(opgen, corpus, tmp_path):
    cases = [
        json.loads(line) for line in (corpus / "fused-kernels/remap_cases.jsonl").read_text().splitlines()
    ]
    assert len(cases) == 40
    for case in cases:
        for key in ("desc", "meta"):
            (tmp_path / key).write_text(json.dumps(case[key]))
        result = opgen("kernel-meta", f"--desc={tmp_path}/desc", f"--meta={tmp_path}/meta")
        if "error" in case:
            assert result.status == 1 and CORPUS_ERRORS[case["error"]] in result.stderr
        else:
            assert json.loads(result.stdout) == case["expected"]


def test_the_example(run):
    assert json.loads(run().stdout) == METADATA | SUPPORT


def test_without_an_in_place_output_any_metadata_is_unchanged(run):
    metadata = {"parameters": [1], "odd": ["1", 1.5e300, -2, None, True, {"": '"\\\n*/ 核 😀'}, [], "null"]}
    result = run(
        meta=json.dumps(metadata, indent="\t"), **edit("desc", '"inplace_to": "weight"', '"inplace_to": null')
    )
    assert json.loads(result.stdout) == metadata | SUPPORT


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"op":', '"parallel_fusion": {}, "buffer_stitch": null, "op":', "buffer_stitch"),
        ('"op":', '"parallel_fusion": {}, "op":', "parallel_fusion"),
        ('"input_desc":', '"input_desc": null, "unused":', "no_inputs"),
        ('"Sub"', '"Pow"', "op:Pow"),
    ],
)
def test_why_a_kernel_is_unsupported(run, old, new, reason):
    report = json.loads(run(meta="{}", **edit("desc", old, new)).stdout)
    assert (report["supported"], report["reason"]) == (False, reason)


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_encodings_change_nothing(run, encode):
    assert json.loads(run(**{flag: encode(text(flag)) for flag in FILES}).stdout) == METADATA | SUPPORT


CATALOGUE = {
    "empty": ({"desc": ""}, ["sgd_step.info:1:1: error: the file is empty"]),
    "not an object": (
        {"desc": "[]"},
        ["sgd_step.info:1:1: error: a description must be a mapping, not a list"],
    ),
    "every broken file": (
        {"desc": "```json\n{}", "meta": '{"a" 1}', "op_table": "{\u00a0}"},
        [
            "ops.json:1:2: error: a no-break space (U+00A0) stands here; JSON needs plain spaces",
            "sgd_step.info:1:1: error: a Markdown code fence is not JSON; delete this line",
            "sgd_step_meta.json:1:6: error: invalid JSON: expecting ':' delimiter",
        ],
    ),
    "trailing comma": (
        {"meta": "[1, ]"},
        ["sgd_step_meta.json:1:3: error: JSON allows no comma after the last item"],
    ),
    "misspelt key": (
        edit("desc", "output_desc", "ouput_desc"),
        [
            "sgd_step.info:5:3: error: a description has no 'output_desc'; "
            "did you mean 'output_desc' for 'ouput_desc'?"
        ],
    ),
    "wrong type": (
        edit("desc", '"Mul"', "7"),
        ["sgd_step.info:3:24: error: 'name' must be a string, not '7'"],
    ),
    "unknown input": (
        edit("desc", '"gradient"', '"gradeint"'),
        ["sgd_step.info:4:35: error: 'gradeint' is not in 'orig_input_names'; did you mean 'gradient'?"],
    ),
    "unknown target": (
        edit("desc", '"inplace_to": "weight"', '"inplace_to": "wieght"'),
        ["sgd_step.info:5:63: error: 'wieght' is not in 'orig_input_names'; did you mean 'weight'?"],
    ),
    "target in a list": (
        edit("desc", '"inplace_to": "weight"', '"inplace_to": ["weight"]'),
        ["sgd_step.info:5:63: error: 'inplace_to' must be a string, not a list"],
    ),
    "target by number": (
        edit("desc", '"inplace_to": "weight"', '"inplace_to": 1'),
        ["sgd_step.info:5:63: error: 'inplace_to' must be a string, not '1'"],
    ),
    "no original names": (
        edit("desc", "orig_output_names", "other"),
        ["sgd_step.info:5:63: error: an in-place output needs 'orig_output_names' in 'global_attrs'"],
    ),
    "name is code": (
        edit("desc", "sgd_step", "a{};"),
        [
            "sgd_step.info:2:10: error: 'op', which names the header's namespace, must be an identifier, "
            "not 'a{};'"
        ],
    ),
    "name is a keyword": (
        edit("desc", "sgd_step", "new"),
        [
            "sgd_step.info:2:10: error: 'op', which names the header's namespace, "
            "cannot be the C++ keyword 'new'"
        ],
    ),
    "name is a macro": (
        edit("desc", "sgd_step", "errno"),
        ["sgd_step.info:2:10: error: 'op', which names the header's namespace, cannot be the macro 'errno'"],
    ),
    "flag too many": (
        edit("meta", "1]", "1, 1]"),
        ["sgd_step_meta.json:1:82: error: this flag is past the last of the kernel's 5 tensors"],
    ),
    "remapped twice": (
        {"meta": '{"args_remap": []}'},
        ["sgd_step_meta.json:1:2: error: this metadata is remapped already; give the compiler's own file"],
    ),
    "repeated key": (
        {"meta": '{"a": 1, "a": 2}'},
        [
            "sgd_step_meta.json:1:10: error: key 'a' is repeated [repeated-key]",
            "sgd_step_meta.json:1:2: note: this one is ignored",
        ],
    ),
    "no kernel name": ({"op_table": '{"Mul": {}}'}, ["ops.json:1:9: error: op 'Mul' has no 'kernel_name'"]),
    "too deep": (
        {"meta": "[" * 70 + "]" * 70},
        ["sgd_step_meta.json:1:65: error: nesting is over the limit of 64 levels"],
    ),
    "far too deep": (
        {"meta": "[" * 1_000_000},
        ["sgd_step_meta.json:1:1: error: nesting is over the limit of 64 levels"],
    ),
    "too many values": (
        {"meta": "[" + "0," * 200_000 + "0]"},
        ["sgd_step_meta.json:1:400000: error: the file is over the limit of 200,000 JSON values"],
    ),
}


@pytest.mark.parametrize(("contents", "expected"), CATALOGUE.values(), ids=CATALOGUE)
def test_catalogue(run, contents, expected):
    result = run(**contents)
    assert diagnostics(result) == expected
    assert result.status == ("error:" in expected[0])


@pytest.mark.parametrize("flag", FILES)
def test_any_mutation_yields_output_or_a_diagnostic(run, flag):
    assert_output_or_diagnostic(run(**{flag: mutated}) for mutated in mutations(text(flag), flag, 150))


@pytest.mark.parametrize("name", [*FILES.values(), "launch_test.cc"])
def test_the_header_replaces_no_input_and_nobody_elses_file(opgen, tmp_path, monkeypatch, name):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "example"))
    result = opgen("kernel-meta", f"--header={name}", *(f"--{flag}={file}" for flag, file in FILES.items()))
    assert result.status == 1 and diagnostics(result)[0].startswith(f"{name}:1:1: error: ")
    assert (tmp_path / "example" / name).read_bytes() == (EXAMPLE / name).read_bytes()
