"""Keeps the JSON Schema for editors true to the reader."""

import json

import jsonschema
import pytest
import yaml

from harness.paths import ROOT
from opgen.mindspore import reader, values

SCHEMA = json.loads((ROOT / "schema/mindspore_op.schema.json").read_text())
DEFINITIONS = SCHEMA["definitions"]
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def accepts(path):
    return VALIDATOR.is_valid(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def test_it_is_a_schema():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


def test_it_has_the_keys_dtypes_and_limits_of_the_reader():
    keys = {name: set(item["properties"]) for name, item in DEFINITIONS.items() if "properties" in item}
    assert keys == {
        "op": set(reader.OP_KEYS),
        "argument": set(reader.ARGUMENT_KEYS),
        "output": set(reader.OUTPUT_KEYS),
        "args_signature": set(reader.SIGNATURE_KEYS),
        "naming": set(reader.NAMING_KEYS),
        "dispatch": set(reader.DISPATCH_KEYS),
    }
    assert set(DEFINITIONS["dtype"]["anyOf"][0]["enum"]) == set(values.DTYPES)
    assert DEFINITIONS["identifier"]["maxLength"] == values.MAX_NAME_LENGTH
    assert DEFINITIONS["op"]["properties"]["args"]["maxProperties"] == reader.MAX_ITEMS


@pytest.mark.parametrize(
    ("change", "is_valid"),
    [
        ({"args": None, "dispatch": None, "class": None}, True),
        ({"args": {"x": {"dtype": "List[Tensor]", "default": [1], "type_cast": ["int"]}}}, True),
        ({"args_signature": {"rw_write": "x", "dtype_group": "(x),"}}, True),
        ({"dispatch": {"CPU": "None", "GPU": "Mine"}, "labels": {"any": "text"}}, True),
        ({"args": {"x": {"dtype": "tuple[TypeId]"}}}, False),
        ({"args": {"x": {"dtype": "int", "default": {"a": 1}}}}, False),
        ({"args": {"x": {}}}, False),
        ({"args": {"x y": {"dtype": "int"}}}, False),
        ({"returns": {}}, False),
        ({"view": "perhaps"}, False),
        ({"veiw": True}, False),
        ({"args_signature": {"dtype_group": "x"}}, False),
        ({"dispatch": {"CPU": "a::b"}}, False),
    ],
    ids=str,
)
def test_it_agrees_with_check(opgen, tmp_path, change, is_valid):
    path = tmp_path / "f_op.yaml"
    op = {"args": {"x": {"dtype": "tensor"}}, "returns": {"y": {"dtype": "tensor"}}}
    path.write_text(json.dumps({"f": op | change}))
    assert (accepts(path), opgen("check", path).status == 0) == (is_valid, is_valid)


def test_it_accepts_the_catalog():
    assert {accepts(path) for path in (ROOT / "ops").glob("*_op.yaml")} == {True}


def test_of_the_corpus_it_refuses_just_the_files_with_unknown_keys(opgen, corpus):
    found = json.loads(opgen("check", "--format=json", corpus / "mindspore-2.4/yaml").stderr)
    misspelt = {item["file"] for item in found if item["kind"] == "unknown-key" and "_op." in item["file"]}
    files = (corpus / "mindspore-2.4/yaml").rglob("*_op.yaml")
    assert {str(path) for path in files if not accepts(path)} == misspelt
