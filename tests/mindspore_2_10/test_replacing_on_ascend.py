"""Calls built-in ops on the Ascend stand-in, through the wheel's classes and both of our ways to launch."""

import json
import re

import pytest
import yaml

from harness.twins import SCRIPTS, SWAPPED, has_generated_body, write_twins

pytestmark = pytest.mark.full

# An extension launches its own ops from their tables. This lets each class do so too.
FROM_TABLES = """
{% block dispatch %}
  if (std::getenv("TEST_TABLES") != nullptr) {
    const auto values = opgen::internal::ToValues({{ op.arguments }});
    opgen::internal::LaunchAclnn(opgen::tables::k{{ op.class_name }}, *this, values);
  } else {
{{ super() }}
  }
{% endblock %}
"""

LEFT_OUT = [
    # Python has no way to call their classes.
    *("elu", "tensor_scatter_elements"),
    # Their infer functions refuse the made-up arguments.
    *("apply_rotary_pos_emb", "moe_finalize_routing", "paged_attention", "reshape_and_cache"),
]
HAND_WRITTEN = yaml.safe_load((SCRIPTS / "hand_written.yaml").read_text())


@pytest.fixture(scope="module")
def ops(checkout, replaceable_ops, corpus):
    generated = {name: op for name, op in replaceable_ops.items() if has_generated_body(op, "ascend")}
    chosen = {name: op for name, op in generated.items() if name not in LEFT_OUT}
    assert (len(chosen), sorted(generated.keys() - chosen.keys())) == (174, sorted(LEFT_OUT))
    assert not HAND_WRITTEN.keys() & generated.keys() and len(HAND_WRITTEN) >= 40
    chosen |= {name: replaceable_ops[name] for name in HAND_WRITTEN}
    write_twins(
        checkout, "ascend_twins", chosen, corpus, backend="ascend", blocks=FROM_TABLES, entries=HAND_WRITTEN
    )
    return chosen


@pytest.fixture(scope="module")
def call(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("calls")

    def run(ops, *packages, switch=None):
        (folder / "ops.json").write_text(json.dumps(ops))
        arguments = [
            "-B",
            SCRIPTS / "call_ops.py",
            "Ascend",
            folder / "ops.json",
            folder / "out.json",
            *packages,
        ]
        environment = [f"--run_under=env {switch}=1"] if switch else []
        checkout.run("run", *environment, "//ascend_twins:ascend_twins.host_ascend", "--", *arguments)
        return json.loads((folder / "out.json").read_text())

    return run


@pytest.fixture(scope="module")
def theirs(call, ops):
    return call(ops)


def traces(outcomes):
    found = {
        case: outcome and (outcome["launches"], outcome["results"]) for case, outcome in outcomes.items()
    }
    return json.dumps(found)


def with_single_scalars(trace):
    """A launch from a table keeps a Python float whole, where MindSpore's own rounds it."""
    trace = re.sub(r'"float\d+", "value"', '"float", "value"', trace)
    return re.sub(r"-?\d+(\.\d+)?e[-+]\d+|-?\d+\.\d+", lambda number: f"{float(number[0]):.6g}", trace)


def counts(outcomes):
    return {outcome["calls_of_ours"] for outcome in outcomes.values() if outcome}


@pytest.mark.parametrize("switch", [None, "TEST_TABLES"], ids=["classes", "tables"])
def test_we_launch_what_the_wheel_launches(call, ops, theirs, switch):
    ours = call(ops, "ascend_twins", switch=switch)
    view = with_single_scalars if switch else str
    pairs = {name: (view(traces(ours[name])), view(traces(theirs[name]))) for name in ops}
    different = {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
    assert not different, json.dumps(different, indent=1)
    for name in ops:
        assert (name, counts(theirs[name]), counts(ours[name])) == (name, {0}, {1})
        assert all(outcome["launches"] for outcome in ours[name].values() if outcome)


def test_a_swap_of_two_arguments_shows(call, ops, theirs):
    ours = call({SWAPPED: ops[SWAPPED]}, "ascend_twins", switch="TEST_SWAP")
    assert counts(ours[SWAPPED]) == {2}
    assert traces(ours[SWAPPED]) != traces(theirs[SWAPPED])
