"""Each file, entry and flag counts, or a diagnostic says that it does not."""

import difflib
import json
import os
import re
from pathlib import Path

import pytest

from harness.frameworks import diagnostics
from opgen.diagnostics import Location, Source

OP = "%s: {args: {x: {dtype: tensor}}, returns: {y: {dtype: tensor}}, dispatch: {enable: True}}\n"


def write(files):
    for path, text in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)


@pytest.fixture(autouse=True)
def ops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"ops/foo_op.yaml": OP % "foo", "ops/bar_op.yaml": OP % "bar"})


@pytest.fixture
def kernels(opgen):
    """Gives each op's Ascend kernel, and the diagnostics. After an error there are no kernels."""

    def kernels(*arguments):
        result = opgen("docs", *arguments)
        warnings = [line for line in diagnostics(result) if ": note: " not in line]
        return dict(re.findall(r"(?m)^\| \[`(\w+)`.*?`(aclnn\w+)`", result.stdout)), warnings

    return kernels


PLAIN = {"bar": "aclnnBar", "foo": "aclnnFoo"}


def test_yml_is_read_like_yaml_unless_it_has_a_twin(kernels, opgen):
    write(
        {"ops/baz_op.yml": OP % "baz", "ops/baz_doc.yml": "baz: {description: Mine.}", "ops/foo_op.yml": "["}
    )
    twin = "error: a .yaml file has the same name, so this one is not read [skipped-file]"
    assert kernels("ops") == ({}, [f"ops/foo_op.yml:1:1: {twin}"])
    assert kernels("--allow=skipped-file", "ops") == (PLAIN | {"baz": "aclnnBaz"}, [])
    assert "Mine." in opgen("docs", "--allow=skipped-file", "ops").stdout


def test_the_case_of_a_files_name_does_not_matter(kernels, opgen):
    files = {
        "BAZ_OP.YAML": OP % "baz",
        "baz_doc.YAML": "baz: {description: Mine.}",
        "ACLNN_config.Yml": "Baz: aclnnA",
    }
    write({f"ops/{name}": text for name, text in files.items()})
    for paths in (["ops"], list(Path("ops").iterdir())):
        assert kernels(*paths) == (PLAIN | {"baz": "aclnnA"}, [])
        assert "Mine." in opgen("docs", *paths).stdout


def test_a_doc_that_notepad_named(kernels, opgen):
    write({"ops/foo_doc.yaml.txt": "foo: {description: Mine.}"})
    found, (warning,) = kernels("ops")
    assert found == PLAIN and warning.startswith("ops/foo_doc.yaml.txt:1:1: warning: a search reads only")
    assert "Mine." in opgen("docs", "--strict", "ops", "ops/foo_doc.yaml.txt").stdout


def test_a_search_passes_over_what_cmake_builds_but_not_a_source_folder_that_it_builds_in(kernels):
    write({"ops/build/CMakeFiles/log.yaml": "", "ops/build/_deps/foo_op.yaml": "["})
    write(
        {"ops/sub/CMakeLists.txt": "", "ops/sub/CMakeFiles/x_op.yaml": "[", "ops/sub/baz_op.yaml": OP % "baz"}
    )
    assert kernels("ops") == (PLAIN | {"baz": "aclnnBaz"}, [])


@pytest.mark.parametrize("name", ["halve.yaml", "halve_ops.yml", "halve_op.yaml.txt"])
def test_an_op_file_under_another_name(kernels, name):
    write({f"ops/{name}": OP % "halve", "ops/ci.yaml": "jobs: {}", "ops/foo_op.yaml.orig": OP % "foo"})
    advice = "a search reads only *_op.yaml or *_doc.yaml; rename this file, or name it as a PATH"
    assert kernels("ops") == ({}, [f"ops/{name}:1:1: error: {advice} [skipped-file]"])
    assert kernels("ops", f"ops/{name}") == (PLAIN | {"halve": "aclnnHalve"}, [])


def test_a_linked_folder_is_named_if_it_holds_ops_that_were_not_read(kernels):
    write({"more/baz_op.yaml": OP % "baz", "text/readme.txt": ""})
    for link, target in {"more": "../more", "bazel-out": "../more", "text": "../text", "loop": "."}.items():
        os.symlink(target, f"ops/{link}")
    found, (warning,) = kernels("ops")
    assert found == {}
    assert warning.startswith("ops/more:1:1: error: a search does not follow this link")
    assert kernels("ops", "ops/more") == kernels("ops", "more") == (PLAIN | {"baz": "aclnnBaz"}, [])


def test_aclnn_tables_in_searched_folders_are_read(kernels):
    write({"ops/aclnn_config.yaml": "Foo: aclnnA", "ops/sub/aclnn_config.yaml": "Bar: aclnnB"})
    assert kernels("ops") == ({"foo": "aclnnA", "bar": "aclnnB"}, [])
    write({"ops/sub/aclnn_config.yaml": "{}"})
    assert kernels("ops")[0] == PLAIN | {"foo": "aclnnA"}


def test_a_table_beside_or_above_a_named_file_is_read_but_not_one_above_the_current_folder(
    kernels, monkeypatch
):
    write({"aclnn_config.yaml": "Foo: aclnnA\nOther: aclnnC", "ops/aclnn_config.yml": "Bar: aclnnB"})
    assert kernels("ops/foo_op.yaml", "ops/bar_op.yaml") == ({"foo": "aclnnA", "bar": "aclnnB"}, [])
    monkeypatch.chdir("ops")
    assert kernels("foo_op.yaml", "bar_op.yaml") == (PLAIN | {"bar": "aclnnB"}, [])


def test_named_aclnn_tables_add_up_and_set_the_others_aside(kernels):
    write(
        {
            "a.yaml": "Foo: aclnnA\nBar: aclnnA",
            "b.yaml": "Foo: aclnnB",
            "ops/aclnn_config.yaml": "Bar: aclnnC",
        }
    )
    found, warnings = kernels("--aclnn_config=a.yaml", "--aclnn_config=b.yaml", "ops")
    assert found == {"foo": "aclnnB", "bar": "aclnnA"}
    assert [warning.partition(",")[0] for warning in warnings] == [
        "a.yaml:1:1: warning: another table has 'aclnnB' for this class",
    ]
    found, (error,) = kernels("--aclnn_config=b.yaml", "ops")
    assert found == {} and error.startswith("ops/aclnn_config.yaml:1:1: error: another aclnn table is named")
    assert kernels("--aclnn_config=./ops/aclnn_config.yaml", "ops") == (PLAIN | {"bar": "aclnnC"}, [])


def test_aclnn_keys_that_match_no_class(kernels):
    write({"ops/aclnn_config.yaml": "foo: aclnnA\nX: aclnnB\nY: aclnnC"})
    assert [warning.partition(" ")[2] for warning in kernels("ops")[1]] == [
        "error: there is no class 'foo' for this entry; did you mean 'Foo'? [unused-entry]",
        "warning: there is no class 'X' for this entry, nor for 1 more [unused-entry]",
    ]


def test_a_second_doc_is_named_only_if_it_differs(kernels):
    write({f"ops/{name}_doc.yaml": f"foo: {{description: {text}}}" for name, text in ("aA", "bA", "cC")})
    message = "'foo' has a different doc already, so this one is ignored [unused-entry]"
    assert kernels("ops")[1] == [f"ops/c_doc.yaml:1:1: warning: {message}"]


def test_files_of_op_names_add_up(opgen):
    write({"a.txt": "foo", "b.txt": "bar"})
    assert list(json.loads(opgen("dump", "--ops_file=a.txt", "--ops_file=b.txt", "ops").stdout)) == [
        "bar",
        "foo",
    ]


@pytest.mark.parametrize("flag", ["--ops=", "--ops=,", "--ops_file=none.txt"])
def test_selecting_no_op_is_bad_usage(opgen, flag):
    write({"none.txt": "# Nothing.\n"})
    result = opgen("generate", "--out=out", flag, "ops")
    assert (result.status, os.path.exists("out")) == (2, False)
    assert " names no op, so all would be left out" in result.stderr


NAMES = [f"op_{number}_ext" for number in range(100, 400)]
PADDLE_OP = "- {op: %s, args: (), output: Tensor, kernel: {func: f}, backward: %sx}\n"
MANY_SLIPS = {
    "orphan docs": (
        {
            "x_op.yaml": "".join(OP % n for n in NAMES),
            "x_doc.yaml": "".join(f"x{n}: {{description: a}}\n" for n in NAMES),
        },
        [],
    ),
    "missing grad ops": (
        {"x.yaml": "".join(PADDLE_OP % pair for pair in zip(reversed(NAMES), NAMES, strict=True))},
        ["--target=paddle"],
    ),
}


@pytest.mark.parametrize(("files", "flags"), MANY_SLIPS.values(), ids=MANY_SLIPS)
def test_each_slip_is_compared_with_a_few_names_and_finds_its_own(opgen, monkeypatch, files, flags):
    write(files)
    sizes, closest = [], difflib.get_close_matches
    monkeypatch.setattr(
        difflib,
        "get_close_matches",
        lambda word, names, n: sizes.append(len(names)) or closest(word, names, n),
    )
    assert re.findall(r"did you mean '(\w+)'", opgen("check", *flags, *files).stderr) == NAMES
    assert max(sizes) <= 16
    sizes.clear()
    opgen("check", "--allow=orphan-doc", "--allow=missing-grad-op", *flags, *files)
    assert sizes == []


def test_a_packed_location_is_small_and_shows_the_same():
    at = Location(Source("a.yaml", "\n" * 9999 + "".join(map(str, range(9999)))), 10_000, 5000)
    packed = json.dumps(at.pack())
    assert len(packed) < 200
    unpacked = Location.unpack(json.loads(packed))
    assert (str(unpacked), unpacked.excerpt()) == (str(at), at.excerpt())
    assert len(unpacked.source.text) < 200
