"""What the one lowering gives for each release."""

import re

import pytest

from harness.compiler import without_attributes
from harness.paths import ROOT
from opgen import worker
from opgen.mindspore.pyboost.layout import LAYOUTS

MIXED = """\
mixed:
  args: {x: {dtype: tensor}, scale: {dtype: float}}
  returns: {x_out: {dtype: tensor, inplace: x}, y: {dtype: tensor}}
  dispatch: {enable: True}
"""


@pytest.fixture(params=[name for name in LAYOUTS if name.startswith("mindspore")])
def generate(request, opgen, tmp_path):
    """Gives a function that finds a generated file of the one op by its role."""

    def run(text, *flags):
        (tmp_path / "input_op.yaml").write_text(text)
        result = opgen(
            "generate", f"--target={request.param}", f"--out={tmp_path}", *flags, tmp_path / "input_op.yaml"
        )
        assert result.status == 0, result.stderr
        files = LAYOUTS[request.param].op_files
        return lambda role, **fields: (
            tmp_path / files[role].path.format(op=text.partition(":")[0], **fields)
        ).read_text()

    return run


def test_aclnn_gets_the_fresh_output_beside_an_in_place_one(generate):
    source = generate(MIXED)("backend_source", backend="ascend")
    assert "LAUNCH_ACLNN(aclnnMixed, device_context, stream_id, x, scale_value, outputs[1]);" in source


def test_aclnn_gets_no_absent_scalar_and_booleans_as_bytes(generate):
    arguments = 'limit: {dtype: int, default: None}, mask: {dtype: "tuple[bool]"}'
    source = generate(MIXED.replace("scale: {dtype: float}", arguments))("backend_source", backend="ascend")
    assert "aclnnMixed cannot take None for limit" in source
    assert "std::vector<uint8_t>" in source


def test_long_lines_are_wrapped(generate):
    args = ", ".join(f"a_rather_long_name_{index}: {{dtype: tensor}}" for index in range(9))
    read = generate(MIXED.replace("scale: {dtype: float}", args), "--module=mine")
    texts = [read("definition"), read("header", module="mine"), read("kernel_header", module="mine")]
    texts += [read("backend_source", backend=backend) for backend in ("ascend", "gpu", "cpu")]
    assert max(len(line) for text in texts for line in text.splitlines()) <= 120


def test_the_authors_functions_are_the_same_in_every_release(generate):
    header = generate(MIXED, "--module=mine")("kernel_header", module="mine")
    assert re.findall(r"(?m)^\S.*\);$", without_attributes(header)) == [
        "opgen::TensorSpec MixedInfer(const opgen::TensorSpec &x, float scale);",
        "void MixedKernel(const opgen::Output &x, float scale, const opgen::Output &y);",
    ]


def test_shared_code_imports_no_release():
    package = ROOT / "tools/opgen/mindspore"
    shared = [path for path in package.rglob("*.py") if "releases" not in path.relative_to(package).parts]
    assert len(shared) > 20
    assert [path.name for path in shared if re.search(r"(?m)^\s*(from|import) .*v2_", path.read_text())] == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('#include "m/a.h"', ["a.h"]),
        ('  #  include "./m/b.h"\n#include <vector>', ["b.h"]),
        ('#include "sub/helper.h"', ["b.h"]),
        ("#include HEADER", ["a.h", "b.h"]),
        ("int caf\xe9;", []),
    ],
)
def test_a_source_sees_the_op_headers_that_it_includes(tmp_path, source, expected):
    files = {"k.cc": source, "helper.h": '#include "helper.h"\n#include "m/b.h"', "a.h": "A", "b.h": "B"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="latin-1")
    flags = ["--generated=m/a.h=a.h", "--generated=m/b.h=b.h", "--written=helper.h"]
    result = worker.perform(
        ["mindspore.pyboost.visible_headers:COMMAND", *flags, "--", "k.cc", "seen"], tmp_path
    )
    assert result.status == 0, result.stderr
    assert sorted(path.name for path in (tmp_path / "seen").rglob("*.h")) == expected
