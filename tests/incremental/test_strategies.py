"""However Bazel runs the generator, the same bytes come out."""

import re

import pytest

from harness.scratch import changed, write_small_package

NAMES = ["ceil", "cos", "floor", "sin"]
ARGUMENTS = ("//small:sources", "--output_groups=+python", "--disk_cache=", "--worker_verbose")


def workers_started(stderr):
    return re.findall(r"Created new ([\w -]+) Opgen ([\w-]*worker)", stderr)


@pytest.fixture(scope="module")
def expected(checkout):
    write_small_package(checkout, "small", NAMES)
    actions = checkout.misses_after_clean(*ARGUMENTS)
    assert {action.runner for action in actions} == {"worker"}
    return checkout.outputs(actions)


@pytest.mark.parametrize(
    ("flags", "runners"),
    [
        (["--config=sandboxed-worker"], {"worker"}),
        (["--worker_sandboxing", "--noworker_multiplex"], {"worker"}),
        (["--spawn_strategy=sandboxed"], {"linux-sandbox", "processwrapper-sandbox", "darwin-sandbox"}),
        (["--spawn_strategy=local"], {"local"}),
    ],
    ids=["sandboxed-multiplex", "sandboxed-singleplex", "sandboxed-one-shot", "one-shot"],
)
def test_gives_the_default_workers_bytes(checkout, expected, flags, runners):
    actions = checkout.misses_after_clean(*ARGUMENTS, *flags)
    assert {action.runner for action in actions} <= runners
    assert checkout.outputs(actions) == expected


@pytest.mark.usefixtures("expected")
def test_a_sandboxed_multiplex_worker_reports_bad_yaml_and_carries_on(checkout):
    arguments = ("build", *ARGUMENTS, "--config=sandboxed-worker")
    checkout.run("clean")
    with changed(checkout, {"small/cos_op.yaml": "cos: [\n"}):
        failure = checkout.run(*arguments, check=False)
    assert failure.returncode == 1
    assert re.search(r"^small/cos_op.yaml:\d+:\d+: error: ", failure.stderr, re.MULTILINE)

    success = checkout.run(*arguments)
    assert set(workers_started(failure.stderr + success.stderr)) == {("sandboxed", "multiplex-worker")}
    assert "Destroying" not in success.stderr
