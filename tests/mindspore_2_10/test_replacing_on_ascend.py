"""Calls built-in ops on the Ascend stand-in, through the wheel's classes and both of our ways to launch."""

import json

import pytest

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


@pytest.fixture(scope="module")
def ops(checkout, replaceable_ops, corpus):
    generated = {name: op for name, op in replaceable_ops.items() if has_generated_body(op, "ascend")}
    chosen = {name: op for name, op in generated.items() if name not in LEFT_OUT}
    write_twins(checkout, "ascend_twins", chosen, corpus, backend="ascend", blocks=FROM_TABLES)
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
    return {case: outcome and (outcome["launches"], outcome["results"]) for case, outcome in outcomes.items()}


def counts(outcomes):
    return {outcome["calls_of_ours"] for outcome in outcomes.values() if outcome}


@pytest.mark.parametrize("switch", [None, "TEST_TABLES"], ids=["classes", "tables"])
def test_we_launch_what_the_wheel_launches(call, ops, theirs, switch):
    ours = call(ops, "ascend_twins", switch=switch)
    assert [name for name in ops if traces(ours[name]) != traces(theirs[name])] == []
    for name in ops:
        assert (name, counts(theirs[name]), counts(ours[name])) == (name, {0}, {1})
        assert all(outcome["launches"] for outcome in ours[name].values() if outcome)
    assert len(ops) >= 130
    print(f"{len(ops)} ops launch the same")


def test_a_swap_of_two_arguments_shows(call, ops, theirs):
    ours = call({SWAPPED: ops[SWAPPED]}, "ascend_twins", switch="TEST_SWAP")
    assert counts(ours[SWAPPED]) == {2}
    assert traces(ours[SWAPPED]) != traces(theirs[SWAPPED])
