"""Calls built-in ops on the CPU through the wheel's classes and through ours."""

import json
import os
import subprocess

import pytest

from harness.twins import SCRIPTS, SWAPPED, digest_kernels, has_generated_body, write_twins

pytestmark = pytest.mark.full

# The wheel has no kernel for these, and has come to customize them.
CUSTOMIZED_SINCE = ["divmods", "divs", "muls"]

# The wheel has no CPU kernel for these, or refuses the made-up arguments.
NOT_CALLABLE = (SCRIPTS / "not_callable_on_cpu.txt").read_text().split()

# The wheel has no CPU kernel for these, so both its classes and ours launch one of the test's.
GIVEN_A_KERNEL = """
    acos_ext add_scalar addcdiv_ext addcmul_ext argsort baddbmm batch_norm_elemt batch_norm_stats
    bitwise_and_scalar bitwise_not col2im_ext constant_pad_nd count_nonzero diag_ext dot gelu_ext hardtanh
    im2col_ext inplace_clamp_tensor inplace_div inplace_fill_scalar inplace_masked_fill_scalar inplace_mul
    inplace_relu inplace_scatter_add kthvalue leaky_relu_ext lerp_scalar logsumexp median_dim
    reflection_pad_2d repeat roll select_v2 stack_ext threshold zeros_like_ext
""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def call(checkout, mindspore_python, tmp_path_factory):
    """Gives the outcomes of calling `ops` with some of the packages imported."""
    folder = tmp_path_factory.mktemp("calls")

    def run(ops, *packages, **environment):
        (folder / "ops.json").write_text(json.dumps(ops))
        python(
            SCRIPTS / "call_ops.py", "CPU", folder / "ops.json", folder / "out.json", *packages, **environment
        )
        return json.loads((folder / "out.json").read_text())

    def python(*arguments, **environment):
        path = os.pathsep.join(
            str(checkout.root / "bazel-bin" / name) for name in ("cpu_kernels", "cpu_twins")
        )
        environment = {**os.environ, "PYTHONPATH": path, **environment}
        result = subprocess.run(
            [mindspore_python, "-B", *arguments], env=environment, capture_output=True, text=True, cwd=folder
        )
        assert result.returncode == 0, result.stderr[-3000:]
        return result.stdout

    run.python = python
    return run


@pytest.fixture(scope="module")
def theirs(checkout, call, replaceable_ops, corpus):
    """What the wheel's classes give, for each op that can be called. Builds our classes for those."""
    kernels = {name: replaceable_ops[name] for name in GIVEN_A_KERNEL}
    write_twins(checkout, "cpu_kernels", kernels, corpus, dispatch={"enable": "True", "CPU": "None"})
    checkout.run("build", "--output_groups=generated_sources", "//cpu_kernels")
    headers = (checkout.root / "bazel-bin/cpu_kernels/cpu_kernels.opgen/include/cpu_kernels").glob("*.h")
    checkout.write("cpu_kernels/kernels.cc", digest_kernels("cpu_kernels", sorted(headers)))
    checkout.run("build", "//cpu_kernels")

    ops = {
        name: op
        for name, op in replaceable_ops.items()
        if has_generated_body(op, "cpu") and name not in CUSTOMIZED_SINCE
    }
    found = {name: outcomes for name, outcomes in call(ops, "cpu_kernels").items() if outcomes}
    assert (len(found), sorted(ops.keys() - found.keys())) == (160, NOT_CALLABLE)
    twins = {name: ops[name] for name in found}
    write_twins(checkout, "cpu_twins", twins, corpus, backend="cpu", dispatch={"enable": "True"})
    checkout.run("build", "//cpu_twins")
    return found


def results(outcomes):
    return {case: outcome and outcome["results"] for case, outcome in outcomes.items()}


def test_our_classes_give_what_the_wheels_give(call, theirs, replaceable_ops):
    ours = call({name: replaceable_ops[name] for name in theirs}, "cpu_kernels", "cpu_twins")
    assert [name for name in theirs if results(ours[name]) != results(theirs[name])] == []
    assert set(GIVEN_A_KERNEL) <= theirs.keys()

    def counts(outcomes):
        return {outcome["calls_of_ours"] for outcome in outcomes.values() if outcome}

    assert all(counts(outcomes) == {0} for outcomes in theirs.values())
    assert all(0 not in counts(outcomes) for outcomes in ours.values())
    # The fallback calls the class again, on converted copies.
    fell_back = [name for name, outcomes in ours.items() if 2 in counts(outcomes)]
    assert len(fell_back) >= 20
    print(f"{len(theirs)} classes agree; {len(fell_back)} took the cast fallback")


def test_a_swap_of_two_arguments_shows(call, theirs, replaceable_ops):
    ours = call({SWAPPED: replaceable_ops[SWAPPED]}, "cpu_twins", TEST_SWAP="1")
    assert results(ours[SWAPPED]) != results(theirs[SWAPPED])


def test_a_network_learns_the_same(call, theirs, tmp_path):
    calls = tmp_path / "calls"
    expected = json.loads(call.python(SCRIPTS / "network.py").splitlines()[-1])
    found = json.loads(
        call.python(SCRIPTS / "network.py", "cpu_twins", TEST_CALLS=str(calls)).splitlines()[-1]
    )
    assert found == expected
    assert found["losses"][2] < found["losses"][0]
    assert len(found["hooked"]) == 4
    assert {"matmul", "relu_grad", "tanh", "tanh_grad", "mul"} <= set(calls.read_text().split())


def test_an_authors_kernel_serves_graphs_too(call, theirs):
    script = (
        "import mindspore as ms, cpu_kernels; ms.set_device('CPU'); x = ms.Tensor([0.5, 0.25])\n"
        "f = ms.ops.auto_generate.AcosExt()\n"
        "print(f(x).asnumpy().tobytes() == ms.jit(f)(x).asnumpy().tobytes())"
    )
    assert call.python("-c", script).splitlines()[-1] == "True"
