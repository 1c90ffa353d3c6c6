"""Compares what we generate with what the wheel's own generator gives, and with its generated headers."""

import re
import subprocess
import sys
from collections import Counter

import pytest

from harness.paths import CORPUS_SLIPS, ROOT

pytestmark = pytest.mark.full

FIELDS = "name args returns signatures indexes func_impl enable_dispatch is_view is_graph_view".split()  # noqa: SIM905


def initializer(tokens):
    """Nested lists for the braces that `tokens` has just entered."""
    items = []
    for token in tokens:
        if token in "})":
            break
        items.append(initializer(tokens) if token in "{(" else {"false": "0", "true": "1"}.get(token, token))
    return items


def op_defs(text):
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    return {
        name: dict(zip(FIELDS, initializer(iter(re.findall(r'"[^"]*"|[\w:-]+|[{}()]', body))), strict=True))
        for name, body in re.findall(r"\bOpDef g(\w+) = \{(.*?)^\};", text, re.DOTALL | re.MULTILINE)
    }


def op_defs_of_gen_custom_ops(wheel, yaml, tmp_path):
    script = wheel / "ops_generate/gen_custom_ops.py"
    subprocess.run(
        [sys.executable, "-B", script, "-m", "m", "-i", yaml, "-o", tmp_path, "-d", ""], check=True
    )
    return op_defs((tmp_path / "gen_custom_ops_def.cc").read_text())


def op_defs_in(out):
    return op_defs("".join(path.read_text() for path in out.glob("src/*/op_def.cc")))


def test_op_defs_equal_those_of_gen_custom_ops(generate, corpus, wheel, tmp_path):
    yaml = corpus / "mindspore-custom-ops/yaml"
    theirs = op_defs_of_gen_custom_ops(wheel, yaml, tmp_path)
    assert len(theirs) == 37
    assert op_defs_in(generate(yaml)) == theirs


def test_so_do_those_of_a_folder_for_custom_op_builder(generate, wheel, tmp_path):
    yaml = ROOT / "tests/mindspore_2_10/builder_ops"
    theirs = op_defs_of_gen_custom_ops(wheel, yaml, tmp_path)
    assert len(theirs) == 3
    assert op_defs_in(generate(yaml, "--custom_op_builder", "--strict")) == theirs


def call_signature(header):
    """The return type, and then each parameter's."""
    unwrapped = " ".join(header.read_text().split())
    result, parameters = re.search(r"virtual ([^;(]*) Call\(([^;]*)\) = 0", unwrapped).groups()
    types = [result, *re.findall(r"const (.*?) &", parameters)]
    return [re.sub(r"mindspore::| ", "", type) for type in types]


def verdict(ours, theirs):
    if not theirs.exists():
        return "no class in the wheel"
    ours, theirs = call_signature(ours), call_signature(theirs)
    return "equal" if ours == theirs else "one more argument" if ours == theirs[:-1] else "other types"


def test_call_signatures_against_the_wheels_headers(generate, corpus, wheel):
    """The corpus is three releases older than the wheel, so some of its ops have changed."""
    folder = wheel / "include/mindspore/ccsrc/include/pynative/utils/pyboost/auto_generate"
    headers = generate(corpus / "mindspore-2.7", *CORPUS_SLIPS).glob("include/custom_ops/pyboost/*.h")
    verdicts = {header.stem: verdict(header, folder / header.name) for header in headers}
    assert verdicts.pop("normal_float_tensor") == "other types"  # Its `mean` became a number.
    assert Counter(verdicts.values()) == {"equal": 462, "one more argument": 30, "no class in the wheel": 31}
