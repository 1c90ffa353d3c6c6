"""Tuning files, and the search that writes them."""

import json

import numpy
import pytest

from harness.fused_kernels import describe, inputs_of, op, tensor
from harness.paths import ROOT
from opgen.command import execute
from opgen.fused_kernels import tune
from opgen.fused_kernels.compiler.choices import ALTERNATIVES
from opgen.fused_kernels.trial import Trial

X = tensor("x", [400, 1100])
NEGATE = describe("negate", [X], [op("Neg", [X], tensor("y", X["shape"]))], [tensor("y", X["shape"])])


def of_every_kind():
    w, cube = tensor("w", [1100, 270]), tensor("cube", [50, 400, 3])
    results = [
        op("Tanh", [w], tensor("bent", w["shape"])),
        op("ReduceSum", [X], tensor("columns", [1100]), axis=0),
        op("ReduceSum", [X], tensor("rows", [400]), axis=1),
        op("ReduceSum", [cube], tensor("middles", [50, 3]), axis=1),
        op("Transpose", [X], tensor("flipped", [1100, 400]), perm=[1, 0]),
        op("MatMul", [X, w], tensor("product", [400, 270])),
    ]
    return describe("all_kinds", [X, w, cube], results, [item["output_desc"][0] for item in results])


@pytest.mark.full
def test_every_choice_changes_the_source_and_no_bit_of_the_result(opgen, save, kernel, tmp_path, monkeypatch):
    description = of_every_kind()
    for name, values in ALTERNATIVES.items():
        listings = set()
        for value in values:
            (tmp_path / "one.json").write_text(json.dumps({"all_kinds": {name: value}}))
            flags = ["--target=fused-kernel", f"--tuning={tmp_path}/one.json"]
            listings.add(opgen("dump", *flags, save(description)).stdout)
        assert len(listings) == len(values), name

    monkeypatch.setenv("OPGEN_NUM_THREADS", "2")
    inputs = [numpy.random.default_rng(0).normal(size=t["shape"]) for t in inputs_of(description)]
    extremes = [{name: values[end] for name, values in ALTERNATIVES.items()} for end in (0, -1)]
    builds = [kernel(description, "-O0", tuning={"all_kinds": choices}) for choices in [{}, *extremes]]
    assert len({b"".join(array.tobytes() for array in build(*inputs)) for build in builds}) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"negate": {"tiles": 128}}', "1:13: error: unknown choice 'tiles'; did you mean 'tile'?"),
        ('{"negate": {"tile": 100}}', "1:21: error: 'tile' must be 128, 256 or 1024, not '100'"),
        ('{"tile": 128}', "1:10: error: the entry of 'tile' must be a mapping, not '128'"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(opgen, save, tmp_path, text, message):
    (tmp_path / "tuning.json").write_text(text)
    arguments = [f"--tuning={tmp_path}/tuning.json", str(save(NEGATE))]
    assert message in opgen("check", "--target=fused-kernel", *arguments).stderr
    assert message in execute(tune.COMMAND, arguments).stderr
    assert (tmp_path / "tuning.json").read_text() == text


@pytest.mark.parametrize(
    ("times", "entry"),
    [([0.5], {"negate": {"tile": 1024}}), ([0.98], {}), ([0.5] * 3 + [1.1] * 3, {})],
    ids=["a clear gain", "a slight one", "noise"],
)
def test_the_search_keeps_only_a_clear_gain_and_other_kernels_entries(
    save, tmp_path, monkeypatch, times, entry
):
    """The clock is simulated: wide tiles take `times` in turn, and the others 1."""
    really_run, turns = Trial.seconds, iter(times * 200)

    def seconds(trial, library):
        really_run(trial, library)
        return next(turns) if "lane < 1024" in library.with_suffix(".cc").read_text() else 1

    monkeypatch.setattr(Trial, "seconds", seconds)
    monkeypatch.setenv("CXX", "c++ -DOPGEN_NO_CPU_DISPATCH")
    wide = json.loads(json.dumps(NEGATE).replace("1100", "1024"))
    (tmp_path / "tuning.json").write_text('{"other": {"block": 32}, "negate": {"tile": 128}}')
    result = execute(tune.COMMAND, [f"--tuning={tmp_path}/tuning.json", str(save(wide))])
    verdict = '2.00 times as fast with {"tile": 1024}' if entry else "the defaults stay"
    assert result.stdout == f"negate: {verdict}\n", result.stderr
    assert json.loads((tmp_path / "tuning.json").read_text()) == {"other": {"block": 32}, **entry}


def test_the_search_stops_at_a_schedule_that_changes_the_result(save, tmp_path):
    stage = (ROOT / "templates/fused-kernels/stage.j2").read_text()
    (tmp_path / "stage.j2").write_text(stage.replace("task = first;", "task = first + 1;"))
    flags = [f"--tuning={tmp_path}/tuning.json", f"--template={tmp_path}/stage.j2"]
    assert '{"tile": 128} changed the result' in execute(tune.COMMAND, [*flags, str(save(NEGATE))]).stderr
